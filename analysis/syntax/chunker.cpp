#include "analysis/syntax/chunker.h"

#include <algorithm>

#include "analysis/syntax/forms.h"

namespace spvflow {

Chunker::Chunker(std::shared_ptr<const std::string> text, uint32_t chunk_bytes, uint32_t line_start)
    : text_(std::move(text)), parser_(*text_, line_start), chunk_bytes_(chunk_bytes), begin_(line_start) {}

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
  if (parser_.instructions.empty()) return std::nullopt;
  if (parser_.instructions.back().op == Op::FunctionEnd) return boundary_before_upcoming();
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
    if (parser_.instructions.back().op == Op::Function && parser_.instructions.size() > 1) {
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
  for (Instruction& instruction : parser_.instructions) {
    instruction.opcode_offset -= begin_;
    chunk->labels += instruction.op == Op::Label ? 1 : 0;
    chunk->traits |= grammar::traits[static_cast<uint16_t>(instruction.op)];
  }
  for (Token& token : parser_.tokens) token.offset -= begin_;
  for (SyntaxFault& fault : parser_.faults) {
    fault.begin -= begin_;
    fault.end -= begin_;
  }
  parser_.instructions.push_back({.first_token = static_cast<uint32_t>(parser_.tokens.size())});
  // Copying leaves the chunk no spare capacity, and the parser its buffers.
  chunk->instructions = parser_.instructions;
  chunk->tokens = parser_.tokens;
  chunk->distinct = distinct_instructions(*chunk);
  chunk->faults.swap(parser_.faults);
  parser_.instructions.clear();
  parser_.tokens.clear();

  std::vector<uint32_t>& comments = parser_.comments();
  const auto later = std::ranges::lower_bound(comments, end);
  for (const uint32_t offset : std::span(comments.begin(), later)) chunk->comments.push_back(offset - begin_);
  comments.erase(comments.begin(), later);
  begin_ = end;
  produced_any_ = true;
  return chunk;
}

}  // namespace spvflow
