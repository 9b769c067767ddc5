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
  std::string_view rest = excerpt.text_;
  for (const Excerpt::Piece& piece : excerpt.pieces_) {
    out_.write(rest.substr(0, piece.size), piece.source);
    rest.remove_prefix(piece.size);
  }
  uint32_t previous_end = UINT32_MAX;
  for (EditableRange& editable : excerpt.editable_ranges) {
    if (editable.range.begin == editable.range.end) continue;
    editable.follows_comment = editable.follows_comment && previous_end == editable.range.begin;
    previous_end = editable.range.end;
    editable.range = {editable.range.begin + shift, editable.range.end + shift};
    source_.editable_ranges.push_back(std::move(editable));
  }
  extents_.push_back({static_cast<uint32_t>(excerpt.pieces_.front().source.data() - file_.data()),
                      static_cast<uint32_t>(excerpt.end().data() - file_.data())});
  source_.origins.push_back(std::move(origin));
}

void HostSource::add_comment(std::string_view comment) {
  while (!comment.empty()) {
    const std::string_view line = take_line(comment);
    const size_t start = line.find_first_not_of(" \t/*#<!-");
    if (start != std::string_view::npos && line.substr(start).starts_with("spvflow:"))
      comments_.push_back(trimmed(line.substr(start)));
  }
}

// Outside a module, a comment is about the whole of the next one. Within it, about the line beside it or below.
Range HostSource::scope_of(std::string_view comment) const {
  constexpr uint32_t longest_line = 4096;  // so that many comments on one line cost no more than on many
  const std::string& text = out_.text;
  const auto at = static_cast<uint32_t>(comment.data() - file_.data());
  const std::string_view above = file_.substr(at - std::min(at, longest_line), std::min(at, longest_line));
  const auto line_start = static_cast<uint32_t>(at - above.size() + above.rfind('\n') + 1);
  const auto module = std::ranges::lower_bound(extents_, line_start, {}, &Range::end);
  if (module == extents_.end()) return {UINT32_MAX, UINT32_MAX};
  const auto index = static_cast<size_t>(module - extents_.begin());
  const Range whole{source_.origins[index].begin, index + 1 < extents_.size() ? source_.origins[index + 1].begin - 1
                                                                              : static_cast<uint32_t>(text.size())};
  if (at < module->begin) return whole;
  const uint32_t begin = std::max(whole.begin, out_.map.in_assembly(line_start));
  const uint32_t end = out_.map.in_assembly(at);
  if (begin < end) return {begin, end - 1};
  // After the closing delimiter, on a line of its own.
  if (at >= module->end) return whole;
  return {end, static_cast<uint32_t>(text.find('\n', end))};
}

Source HostSource::finish() {
  if (source_.origins.empty()) return {.assembly = "", .form = source_.form};
  out_.map.settle();
  std::vector<Range> scopes;
  scopes.reserve(comments_.size());
  for (const std::string_view comment : comments_) scopes.push_back(scope_of(comment));
  if (!comments_.empty()) source_.origins.push_back({.begin = static_cast<uint32_t>(out_.text.size())});
  for (size_t i = 0; i < comments_.size(); ++i) {
    source_.host_comments.push_back({static_cast<uint32_t>(out_.text.size()), scopes[i]});
    out_.write("; ");
    out_.write(comments_[i], comments_[i]);
    out_.write("\n");
  }
  source_.assembly = std::move(out_.text);
  source_.map = std::move(out_.map);
  return std::move(source_);
}

}  // namespace spvflow
