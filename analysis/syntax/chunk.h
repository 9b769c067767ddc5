#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/base/index.h"
#include "analysis/grammar/grammar.h"

namespace spvflow {

struct Section;

// Token offsets have 28 bits.
inline constexpr size_t max_document_size = size_t{256} << 20;

enum class TokenKind : uint8_t {
  Result,
  Type,
  Id,
  Number,
  String,
  Enumerant,
  Word,       // a name that only an extended instruction set can judge
  Immediate,  // `!word`
  Invalid,
};

struct Token {
  Token() = default;
  Token(uint32_t at, TokenKind of_kind, uint32_t with_value) : offset(at), kind(of_kind), value(with_value) {}

  uint32_t offset : 28;
  TokenKind kind : 4;
  uint32_t value;  // an id's index, an enumerant's number, or a plain integer

  bool is_use() const { return kind == TokenKind::Id || kind == TokenKind::Type; }
  bool is_numeric() const {
    return kind == TokenKind::Number || kind == TokenKind::Enumerant || kind == TokenKind::Immediate;
  }
  Id id() const { return kind <= TokenKind::Id ? Id(value) : Id(); }
};

struct Instruction {
  uint32_t opcode_offset;
  uint32_t first_token;  // the result id, if there is one, then the operands
  Op op;
  bool has_result : 1;
  bool damaged : 1;  // has a syntax fault, so its operands prove nothing
  bool raw : 1;      // holds words that the grammar cannot place
};

enum class FaultKind : uint8_t {
  NotAnInstruction,
  UnknownOpcode,
  UnknownEnumerant,
  MissingOperand,
  ExtraOperand,
  MalformedOperand,
  BadLiteral,
  UnclosedString,
  MissingResult,
  UnexpectedResult,
  TooLong,
};

struct SyntaxFault {
  FaultKind kind;
  uint32_t instruction;
  uint32_t begin;
  uint32_t end;
  std::string message;
  std::string replacement;  // what was probably meant, or empty
};

// A few hundred instructions with their text. It holds at most one function's start, as its first instruction, and
// at most one function's end, as its last. Offsets are relative to `text`.
struct Chunk {
  std::shared_ptr<const std::string> storage;
  std::string_view text;
  std::vector<Instruction> instructions;  // ends with a sentinel, which closes the last token run
  std::vector<Token> tokens;
  std::vector<SyntaxFault> faults;
  std::vector<uint32_t> comments;  // those that speak to tools: `; Version:`, `; Bound:`, `; spvflow:`
  Traits traits = 0;               // of all its instructions together
  uint16_t labels = 0;
  uint32_t lookahead = 0;  // how far past its end the parser read; an edit there parses it again
  bool starts_module = false;
  bool precedes_module = false;

  // Where the chunk stands now. Its document keeps these true; the rest never changes.
  uint32_t index = 0;
  const Section* section = nullptr;
  const Chunk* next_in_section = nullptr;
  uint32_t offset_in_section = 0;
  uint32_t labels_above = 0;                  // in its section
  mutable std::vector<uint32_t> line_starts;  // after each line break; filled when a position is first asked for
  std::vector<uint16_t> distinct;             // see forms.h

  size_t size() const { return instructions.size() - 1; }
  bool opens_function() const { return size() > 0 && instructions.front().op == Op::Function; }
  bool closes_function() const { return size() > 0 && instructions[size() - 1].op == Op::FunctionEnd; }
};

// Bytes counted from the start of a chunk. `end` may lie in a later chunk of the same section.
struct Span {
  const Chunk* chunk = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  std::string_view text() const { return chunk->text.substr(begin, end - begin); }
  Span through(const Span& last) const {
    return {chunk, begin, last.chunk->offset_in_section + last.end - chunk->offset_in_section};
  }
};

// The comment that starts at `offset`, without its line ending.
Span comment_at(const Chunk& chunk, uint32_t offset);

}  // namespace spvflow
