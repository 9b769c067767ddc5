#pragma once

#include "analysis/syntax/chunk.h"

// What the parser has read of the chunk in hand. Offsets are into the whole text.
namespace spvflow {

// A result id or an operand.
struct ParsedToken {
  ParsedToken() = default;
  ParsedToken(uint32_t at, WordKind of_kind, uint32_t with_word) : offset(at), word(with_word), kind(of_kind) {}

  uint32_t offset;
  uint32_t word;  // of a string, its length as it is written
  WordKind kind;
};

struct ParsedInstruction {
  uint32_t opcode_offset = 0;
  uint32_t first_token = 0;  // the result id, if there is one, then the operands
  const Entry* opcode = &Grammar::no_entry;
  Op op = Op::Unrecognized;
  bool has_result = false;
  bool damaged = false;
  bool raw = false;
};

// Of the bytes that a quoted string stands for.
size_t unquoted_length(std::string_view quoted);

// Fills the words, the index and the offsets of a chunk that has its text, which starts at `begin` in the whole.
void lay_out(std::span<const ParsedInstruction> instructions, std::span<const ParsedToken> tokens, uint32_t begin,
             Chunk& chunk);

}  // namespace spvflow
