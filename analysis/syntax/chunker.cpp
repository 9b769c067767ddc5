#include "analysis/syntax/chunker.h"

#include <algorithm>

namespace spvflow {

Chunker::Chunker(const Grammar& grammar, std::shared_ptr<const std::string> text, uint32_t chunk_bytes,
                 uint32_t line_start)
    : grammar_(grammar),
      text_(std::move(text)),
      parser_(grammar, *text_, line_start),
      chunk_bytes_(chunk_bytes),
      begin_(line_start) {}

// Comment lines go with the instruction below them, and a trailing comment with the one beside it.
uint32_t Chunker::boundary_before_upcoming() const {
  const Lexeme& upcoming = parser_.upcoming();
  const std::string_view before(text_->data(), upcoming.begin);
  if (upcoming.shape == Shape::End || !upcoming.starts_line) return upcoming.begin;
  const size_t line_break =
      upcoming.shape == Shape::Header ? before.rfind('\n') : before.find('\n', parser_.consumed());
  return static_cast<uint32_t>(line_break + 1);
}

uint32_t Chunker::preferred_cut() {
  while (next_cut_ < preferred_cuts_.size() && preferred_cuts_[next_cut_] < std::max(parser_.consumed(), begin_ + 1))
    ++next_cut_;
  return next_cut_ < preferred_cuts_.size() ? preferred_cuts_[next_cut_] : UINT32_MAX;
}

std::optional<uint32_t> Chunker::cut_before_upcoming() {
  const Lexeme& upcoming = parser_.upcoming();
  if (upcoming.shape >= Shape::Header) return boundary_before_upcoming();
  if (parser_.code.instructions().empty()) return std::nullopt;
  if (parser_.code.instructions().back().op == Op::FunctionEnd) return boundary_before_upcoming();
  const uint32_t preferred = preferred_cut();
  if (preferred <= upcoming.begin && boundary_before_upcoming() == preferred) return preferred;
  // Running on to a nearby old cut keeps repeated edits from leaving crumbs.
  if (upcoming.begin - begin_ >= chunk_bytes_ && preferred - upcoming.begin >= chunk_bytes_ / 2)
    return boundary_before_upcoming();
  return std::nullopt;
}

std::unique_ptr<Chunk> Chunker::next(IdTable& ids) {
  const bool starts_module = at_module_header();
  if (starts_module) parser_.skip_header();
  std::optional<uint32_t> cut;
  while (!(cut = cut_before_upcoming())) {
    if (parser_.parse_plain(ids, std::min(begin_ + chunk_bytes_, preferred_cut())) && (cut = cut_before_upcoming()))
      break;
    const uint32_t before = parser_.consumed();
    parser_.parse(ids);
    if (parser_.code.instructions().back().op == Op::Function && parser_.code.instructions().size() > 1) {
      parser_.give_back(before);
      cut = boundary_before_upcoming();
      break;
    }
  }
  auto chunk = finish(*cut);
  chunk->starts_module = starts_module;
  chunk->precedes_module = at_module_header();
  return chunk;
}

std::unique_ptr<Chunk> Chunker::finish(uint32_t end) {
  auto chunk = std::make_unique<Chunk>();
  chunk->storage = text_;
  chunk->text = std::string_view(*text_).substr(begin_, end - begin_);
  chunk->lookahead = horizon() - end;
  chunk->grammar = &grammar_;
  parser_.code.move_to(*chunk, begin_);
  for (SyntaxFault& fault : parser_.faults) {
    fault.begin -= begin_;
    fault.end -= begin_;
  }
  chunk->faults.swap(parser_.faults);

  std::vector<uint32_t>& comments = parser_.comments();
  const auto later = std::ranges::lower_bound(comments, end);
  for (const uint32_t offset : std::span(comments.begin(), later)) chunk->comments.push_back(offset - begin_);
  comments.erase(comments.begin(), later);
  begin_ = end;
  produced_any_ = true;
  return chunk;
}

}  // namespace spvflow
