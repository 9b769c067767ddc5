#include "analysis/source/excerpt.h"

#include <fmt/format.h>

#include <cctype>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

// `text` starts with a `%`.
size_t conversion_length(std::string_view text) {
  const size_t letter = text.find_first_not_of("0123456789$.-+#*hljzt", 1);
  return letter != std::string_view::npos && std::isalpha(static_cast<unsigned char>(text[letter])) != 0 ? letter + 1
                                                                                                         : 1;
}

}  // namespace

void Excerpt::write(std::string_view assembly, std::string_view source) {
  if (assembly.empty()) return;
  text_ += assembly;
  if (in_editable_) editable_ranges.back().range.end = static_cast<uint32_t>(text_.size());
  pieces_.push_back({static_cast<uint32_t>(assembly.size()), source});
}

void Excerpt::start_editable(EditableRange style) {
  const auto here = static_cast<uint32_t>(text_.size());
  style.range = {here, here};
  editable_ranges.push_back(std::move(style));
  in_editable_ = true;
}

void Excerpt::hole(std::string_view assembly, std::string_view source) {
  end_editable();
  origin.fidelity = Fidelity::Partial;
  write(assembly, source);
}

void Excerpt::truncate(size_t size) {
  for (; text_.size() > size; pieces_.pop_back()) text_.resize(text_.size() - pieces_.back().size);
}

Excerpt Excerpt::as_format() const {
  Excerpt made;
  made.origin = origin;
  std::string_view rest = text_;
  for (const Piece& piece : pieces_) {
    const std::string_view text = rest.substr(0, piece.size);
    rest.remove_prefix(piece.size);
    if (text != piece.source) {
      made.write(text, piece.source);
      continue;
    }
    for (std::string_view source = piece.source; !source.empty();) {
      size_t length = std::min(source.size(), source.find('%'));
      if (length > 0) {
        made.copy(source.substr(0, length));
      } else if (source.starts_with("%%")) {
        made.write("%", source.substr(0, length = 2));
      } else {
        made.hole(unknown_text, source.substr(0, length = conversion_length(source)));
      }
      source.remove_prefix(length);
    }
  }
  return made;
}

std::vector<std::string_view> Excerpt::sources() const {
  std::vector<std::string_view> lines;
  for (const Piece& piece : pieces_)
    for (std::string_view rest = piece.source; !rest.empty();) lines.push_back(take_line(rest));
  return lines;
}

bool Excerpt::at_line_start() const {
  const size_t last = text_.find_last_not_of(" \t");
  return last == std::string::npos || text_[last] == '\n';
}

void HostSource::add(Excerpt excerpt, const TextScan& found) {
  if (excerpt.pieces_.empty()) return;
  excerpt.end_editable();
  Origin& origin = excerpt.origin;
  origin.begin = static_cast<uint32_t>(out_.text.size());
  // A fragment gets a hole at each end, so that code which the program may add there is not reported missing.
  if (origin.fidelity == Fidelity::Partial) {
    origin.presumed_shader = (origin.presumed_shader || found.has_merges) && !found.has_kernel_words;
    out_.write(fmt::format("{}\n", unknown_text));
    if (found.last != Op::FunctionEnd)
      excerpt.write(fmt::format("{0}\n{1}", excerpt.at_line_start() ? "" : unknown_text, unknown_text), excerpt.end());
  }
  if (!excerpt.text_.ends_with('\n')) excerpt.write("\n", excerpt.end());

  const auto shift = static_cast<uint32_t>(out_.text.size());
  const size_t first_extent = extents_.size();
  std::string_view rest = excerpt.text_;
  excerpt.start_part();
  for (size_t start = 0; const size_t stop : excerpt.part_starts_) {
    if (start < stop) write_part(std::span(excerpt.pieces_).subspan(start, stop - start), rest);
    start = stop;
  }
  for (Extent& extent : std::span(extents_).subspan(first_extent))
    extent.module = {origin.begin, static_cast<uint32_t>(out_.text.size() - 1)};
  uint32_t previous_end = UINT32_MAX;
  for (EditableRange& editable : excerpt.editable_ranges) {
    if (editable.range.begin == editable.range.end) continue;
    editable.follows_comment = editable.follows_comment && previous_end == editable.range.begin;
    previous_end = editable.range.end;
    editable.range = {editable.range.begin + shift, editable.range.end + shift};
    source_.editable_ranges.push_back(std::move(editable));
  }
  source_.origins.push_back(std::move(origin));
}

// Takes their assembly off the start of `text`.
void HostSource::write_part(std::span<const Excerpt::Piece> pieces, std::string_view& text) {
  Extent extent{.file = {UINT32_MAX, 0}, .assembly = {static_cast<uint32_t>(out_.text.size()), 0}};
  for (const Excerpt::Piece& piece : pieces) {
    out_.write(text.substr(0, piece.size), piece.source);
    text.remove_prefix(piece.size);
    const auto begin = static_cast<uint32_t>(piece.source.data() - file_.data());
    extent.file = {std::min(extent.file.begin, begin),
                   std::max(extent.file.end, begin + static_cast<uint32_t>(piece.source.size()))};
  }
  extent.assembly.end = static_cast<uint32_t>(out_.text.size());
  extents_.push_back(extent);
}

void HostSource::add_comment(std::string_view comment) {
  while (!comment.empty()) {
    const std::string_view line = take_line(comment);
    const size_t start = line.find_first_not_of(" \t/*#<!-");
    if (start != std::string_view::npos && line.substr(start).starts_with("spvflow:"))
      comments_.push_back(trimmed(line.substr(start)));
  }
}

// Outside a module, a comment is about the whole of the next one. Within it, about the line beside it or below. Where
// that text is a part of several modules, it has a scope in each.
std::vector<Range> HostSource::scopes_of(std::string_view comment) const {
  constexpr uint32_t longest_line = 4096;  // so that many comments on one line cost no more than on many
  const auto at = static_cast<uint32_t>(comment.data() - file_.data());
  const std::string_view above = file_.substr(at - std::min(at, longest_line), std::min(at, longest_line));
  const auto line_start = static_cast<uint32_t>(at - above.size() + above.rfind('\n') + 1);
  const auto end_in_file = [](const Extent& extent) { return extent.file.end; };
  const auto next = std::ranges::lower_bound(extents_, line_start, {}, end_in_file);
  if (next == extents_.end()) return {{UINT32_MAX, UINT32_MAX}};
  std::span copies(next, std::ranges::upper_bound(extents_, next->file.end, {}, end_in_file));
  // The copies of comments must not outgrow the assembly.
  if (out_.text.size() / 2 > source_.origins.back().begin + file_.size()) copies = copies.last(1);
  // The map leads to the last copy.
  const std::optional<Range> line = line_within(copies.back(), line_start, at);
  std::vector<Range> scopes;
  for (const Extent& copy : copies) {
    const uint32_t shift = copies.back().assembly.begin - copy.assembly.begin;
    scopes.push_back(line ? Range{line->begin - shift, line->end - shift} : copy.module);
  }
  return scopes;
}

std::optional<Range> HostSource::line_within(const Extent& extent, uint32_t line_start, uint32_t comment) const {
  if (comment < extent.file.begin) return std::nullopt;
  const uint32_t begin = line_start <= extent.file.begin ? extent.assembly.begin : out_.map.in_assembly(line_start);
  const uint32_t end = comment >= extent.file.end ? extent.assembly.end : out_.map.in_assembly(comment);
  if (begin < end) return Range{begin, end - 1};
  // After the closing delimiter, on a line of its own.
  if (comment >= extent.file.end) return std::nullopt;
  return Range{end, static_cast<uint32_t>(out_.text.find('\n', end))};
}

Source HostSource::finish() {
  if (source_.origins.empty()) return {.assembly = "", .form = source_.form};
  out_.map.settle();
  std::ranges::stable_sort(extents_, {}, [](const Extent& extent) { return extent.file.end; });
  if (!comments_.empty()) source_.origins.push_back({.begin = static_cast<uint32_t>(out_.text.size())});
  for (const std::string_view comment : comments_)
    for (const Range scope : scopes_of(comment)) {
      source_.host_comments.push_back({static_cast<uint32_t>(out_.text.size()), scope});
      out_.write("; ");
      out_.write(comment, comment);
      out_.write("\n");
    }
  source_.assembly = std::move(out_.text);
  source_.map = std::move(out_.map);
  return std::move(source_);
}

}  // namespace spvflow
