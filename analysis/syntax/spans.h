#pragma once

#include "analysis/ir/inst.h"
#include "analysis/syntax/chunk.h"

// Where instructions and operands are written. Of a binary, each of these needs its disassembly: a check should ask for
// one only once it has something to report.
namespace spvflow {

// Bytes counted from the start of a chunk. `end` may lie in a later chunk of the same section.
struct Span {
  Span() = default;
  Span(const Chunk* in, uint32_t from, uint32_t to) : chunk(in), begin(from), end(to) {}
  Span(Inst inst);        // NOLINT(google-explicit-constructor): a place is an instruction or an operand
  Span(Operand operand);  // NOLINT(google-explicit-constructor)

  const Chunk* chunk = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  std::string_view text() const { return chunk->text.substr(begin, end - begin); }
  Span through(const Span& last) const {
    return {chunk, begin, last.chunk->offset_in_section + last.end - chunk->offset_in_section};
  }
};

const Chunk& chunk_with_text(const Code& code);

Span opcode_span(Inst inst);
// The result id, or else the opcode.
Span head_span(Inst inst);
inline std::string_view text_of(Operand operand) { return Span(operand).text(); }
// The comment that starts at `offset`, without its line ending.
Span comment_at(const Chunk& chunk, uint32_t offset);

// The result id or an operand.
struct Token {
  Inst inst;
  std::optional<uint32_t> position;  // of an operand

  Operand operand() const { return {inst, position.value_or(UINT32_MAX)}; }
  WordKind kind() const { return position ? operand().kind() : WordKind::Result; }
  Id id() const { return position ? operand().id() : inst.result(); }
  Span span() const { return position ? Span(operand()) : head_span(inst); }
  // In its chunk.
  uint32_t offset() const {
    return chunk_with_text(inst.code()).offsets[position ? inst.word_of(*position) : inst.result_word()];
  }
};

// In the order that they are written.
inline auto tokens_of(Inst inst) {
  return std::views::iota(inst.result() ? 0U : 1U, inst.operand_count() + 1) |
         std::views::transform(
             [inst](uint32_t i) { return Token{inst, i == 0 ? std::nullopt : std::optional(i - 1)}; });
}

}  // namespace spvflow
