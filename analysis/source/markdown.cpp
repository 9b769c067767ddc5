// Finds the modules among the blocks of a page: in its code, and in listings that were pasted into its prose.

#include <ranges>
#include <utility>

#include "analysis/source/lines.h"
#include "analysis/source/log.h"
#include "analysis/source/log_line.h"
#include "analysis/source/markdown_blocks.h"
#include "analysis/source/readers.h"
#include "analysis/source/written_words.h"

namespace spvflow {
namespace {

std::string language_of(std::string_view info) {
  info = trimmed(info);
  std::string language = in_lower_case(info.substr(0, info.find_first_of(" \t,{")));
  std::erase(language, '-');
  return language;
}

bool names_spirv(std::string_view language) {
  return language == "spirv" || language == "spvasm" || language == "spv" || language == "spirvasm";
}

bool names_diff(std::string_view language) { return language.starts_with("diff") || language == "patch"; }

bool may_be_of_listing(std::string_view line) { return is_instruction_line(line) || trimmed(line).starts_with(';'); }

// Whether the first line that is not blank may be a part of one.
template <class Lines>
bool starts_with_listing(Lines&& lines) {
  const auto first = std::ranges::find_if(lines, [](const auto& line) { return !trimmed(line.text).empty(); });
  return first != lines.end() && may_be_of_listing(first->text);
}

Excerpt excerpt_of(const MarkdownBlock& block) {
  Excerpt code;
  code.start_editable({.line_start = block.margin});
  bool in_string = false;
  bool is_verbatim = true;
  for (const MarkdownBlock::Line& line : block.lines) {
    if (!in_string && is_elision(line.text)) {
      code.hole(std::string(unknown_text) + "\n", line.text);
      code.start_editable({.line_start = block.margin});
    } else if (!in_string && contains(line.text, no_break_space)) {
      LogLine(line.text, Markup::None).copy_from(0, code);
      is_verbatim = false;
    } else if (line.has_margin || in_string) {
      code.copy(line.text);
    }
    in_string = leaves_string_open(line.text, in_string);
  }
  if (!is_verbatim) code.forbid_edits();
  return code;
}

class MarkdownReader {
 public:
  explicit MarkdownReader(const Reading& reading)
      : reading_(reading), source_(reading.file), blocks_(split_markdown(without_byte_order_mark(reading.file))) {}

  Source read() {
    for (size_t i = 0; i < blocks_.size(); ++i) {
      const MarkdownBlock& block = blocks_[i];
      if (block.kind == Kind::Prose || is_part_of_listing(i)) {
        for (const MarkdownBlock::Line& line : block.lines) prose_.push_back(line.whole);
        continue;
      }
      read_pasted(std::exchange(prose_, {}), Surroundings::Paste);
      if (block.kind != Kind::Comment) {
        read_code(block);
      } else {
        for (const MarkdownBlock::Line& line : block.lines) source_.add_comment(line.text);
      }
    }
    read_pasted(prose_, Surroundings::Paste);
    return source_.finish();
  }

 private:
  using Kind = MarkdownBlock::Kind;

  // A listing without a fence is indented unevenly, so that only some of its lines count as code.
  bool is_part_of_listing(size_t index) const {
    const auto is_prose = [&](size_t other) { return other < blocks_.size() && blocks_[other].kind == Kind::Prose; };
    return blocks_[index].kind == Kind::IndentedCode &&
           ((is_prose(index + 1) && starts_with_listing(blocks_[index + 1].lines)) ||
            (is_prose(index - 1) && starts_with_listing(blocks_[index - 1].lines | std::views::reverse)));
  }

  void read_code(const MarkdownBlock& block) {
    std::vector<std::string_view> lines;
    // People start a listing directly after the backticks.
    const bool starts_in_info = may_be_of_listing(block.info);
    if (starts_in_info) lines.push_back(block.info);
    for (const MarkdownBlock::Line& line : block.lines) lines.push_back(line.text);
    const std::string language = language_of(block.info);
    Excerpt code = excerpt_of(block);
    if (names_diff(language) || has_diff_lines(code.text())) return read_pasted(lines, Surroundings::Diff);
    const TextScan found = scan_text(code.text());
    const bool has_title = found.starts_with_other && found.has_capability && found.has_memory_model;
    const bool is_assembly = names_spirv(language) ? found.instructions > 0 && !has_title
                                                   : found.is_assembly() && !found.has_text_after_function;
    if (!is_assembly || starts_in_info || trimmed(code.text()).ends_with('`'))
      return read_pasted(lines, Surroundings::Paste);
    if (!found.is_whole()) code.origin.fidelity = Fidelity::Partial;
    code.origin.presumed_shader = reading_.hint.expects_shaders && !found.has_capability;
    code.origin.stands_alone = !found.has_named_holes;
    source_.add(std::move(code), found);
  }

  void read_pasted(std::span<const std::string_view> lines, Surroundings surroundings) {
    if (lines.empty()) return;
    find_listings(lines, surroundings, source_);
    if (surroundings == Surroundings::Paste) find_written_words(lines, {.stands_alone = true}, reading_, source_);
  }

  const Reading& reading_;
  HostSource source_;
  std::vector<MarkdownBlock> blocks_;
  std::vector<std::string_view> prose_;  // since the last code or comment
};

}  // namespace

Source read_markdown(const Reading& reading) { return MarkdownReader(reading).read(); }

}  // namespace spvflow
