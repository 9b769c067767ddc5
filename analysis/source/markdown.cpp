#include <array>
#include <cctype>

#include "analysis/source/excerpt.h"
#include "analysis/source/lines.h"
#include "analysis/source/readers.h"

namespace spvflow {
namespace {

struct Fence {
  std::string_view margin;  // what its quote or list item puts before each line
  std::string_view marks;
  std::string_view info;
};

std::optional<Fence> fence_in(std::string_view line) {
  const size_t start = line.find_first_not_of(" \t>-*+.0123456789");
  if (start == std::string_view::npos || (line[start] != '`' && line[start] != '~')) return std::nullopt;
  const size_t end = std::min(line.size(), line.find_first_not_of(line[start], start));
  const Fence fence{line.substr(0, start), line.substr(start, end - start), trimmed(line.substr(end))};
  return fence.marks.size() < 3 || contains(fence.info, "`") ? std::nullopt : std::optional(fence);
}

std::string language_of(std::string_view info) {
  std::string language(info.substr(0, info.find_first_of(" \t,{")));
  for (char& c : language) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::erase(language, '-');
  return language;
}

bool names_spirv(std::string_view language) {
  return language == "spirv" || language == "spvasm" || language == "spv" || language == "spirvasm";
}

bool names_diff(std::string_view language) { return language.starts_with("diff") || language == "patch"; }

bool is_elision(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with(';') && !line.starts_with("//")) return false;
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(";/ ([")));
  return line.starts_with("...") || line.starts_with("…");
}

void add_code_line(Excerpt& code, std::string_view text, const std::string& margin) {
  if (!is_elision(text)) return code.copy(text);
  code.hole(std::string(unknown_text) + "\n", text);
  code.start_editable({.line_start = margin});
}

// The indentation that makes a line code, after a blank one. Empty unless the line may start assembly.
std::string_view code_margin(std::string_view line) {
  if (!is_instruction_line(line) && !without_indent(line).starts_with(';')) return "";
  return line.starts_with('\t') ? "\t" : line.starts_with("    ") ? "    " : "";
}

// `rest` starts with such a line.
Excerpt take_indented(std::string_view& rest, const std::string& margin) {
  Excerpt code;
  code.start_editable({.line_start = margin});
  for (std::string_view ahead = rest; !ahead.empty();) {
    const std::string_view line = take_line(ahead);
    if (trimmed(line).empty()) continue;
    if (!line.starts_with(margin) || fence_in(line)) break;
    add_code_line(code, line.substr(margin.size()), margin);
    rest = ahead;
  }
  return code;
}

// Within a list the margin is wider than it seems, and an edit could move a line out of the block.
bool may_be_in_list(std::string_view line) { return line.find_first_not_of(" \t-*+0123456789") != 0; }

// Reads up to the closing fence.
Excerpt take_fenced(const Fence& opening, std::string_view& rest) {
  std::string margin(opening.margin);
  std::ranges::replace_if(margin, [](char c) { return c != '>' && c != '\t'; }, ' ');
  Excerpt code;
  code.start_editable({.line_start = margin});
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    if (const auto closing = fence_in(line);
        closing && closing->marks.starts_with(opening.marks) && closing->info.empty())
      break;
    const auto shared = static_cast<size_t>(std::ranges::mismatch(line, margin).in1 - line.begin());
    if (contains(std::string_view(margin).substr(shared), ">")) break;
    const std::string_view text = line.substr(shared);
    if (shared < margin.size() && trimmed(text).empty()) continue;
    add_code_line(code, text, margin);
  }
  return code;
}

}  // namespace

Source read_markdown(std::string_view file, const FileHint& hint) {
  HostSource source(file);
  const auto add = [&](Excerpt code, std::string_view language) {
    const TextScan found = scan_text(code.text());
    if (names_spirv(language) ? found.instructions == 0 : !found.is_assembly()) return;
    if (names_diff(language) || has_diff_lines(code.text())) code.editable_ranges.clear();
    if (!found.is_whole()) code.origin.fidelity = Fidelity::Partial;
    code.origin.presumed_shader = hint.expects_shaders && !found.has_capability;
    code.origin.stands_alone = !found.has_named_holes;
    source.add(std::move(code), found);
  };
  bool in_list = false;
  for (std::string_view rest = without_byte_order_mark(file); !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (without_indent(line).starts_with("<!--")) source.add_comment(line);
    if (const std::optional<Fence> fence = fence_in(line)) add(take_fenced(*fence, rest), language_of(fence->info));
    if (!trimmed(line).empty()) {
      in_list = may_be_in_list(line);
    } else if (const std::string_view margin = code_margin(rest.substr(0, rest.find('\n'))); !margin.empty()) {
      Excerpt code = take_indented(rest, std::string(margin));
      if (in_list) code.editable_ranges.clear();
      add(std::move(code), "");
    }
  }
  return source.finish();
}

}  // namespace spvflow
