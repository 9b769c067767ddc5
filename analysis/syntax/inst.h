#pragma once

#include "analysis/syntax/chunk.h"

namespace spvflow {

// A handle on one instruction, and an iterator over its section. The default is "none", which also ends a section.
class Inst {
 public:
  Inst() = default;
  Inst(const Chunk* chunk, size_t index) : chunk_(chunk), data_(&chunk->instructions[index]) {}

  explicit operator bool() const { return data_ != nullptr; }
  bool operator==(const Inst& other) const { return data_ == other.data_; }
  bool comes_before(const Inst& other) const {
    return chunk_ == other.chunk_ ? data_ < other.data_ : chunk_->index < other.chunk_->index;
  }
  Inst operator*() const { return *this; }
  void operator++() {
    if (++data_ == &chunk_->instructions.back())
      *this = chunk_->next_in_section ? Inst(chunk_->next_in_section, 0) : Inst();
  }
  Inst next() const {
    Inst following = *this;
    ++following;
    return following;
  }

  const Chunk& chunk() const { return *chunk_; }
  uint32_t index() const { return static_cast<uint32_t>(data_ - chunk_->instructions.data()); }
  Op op() const { return data_->op; }
  bool is(Traits traits) const { return has(op(), traits); }
  // Whether it has an opcode of the grammar, unlike raw words and lines of text.
  bool known() const { return is(trait::known); }
  bool damaged() const { return data_->damaged; }
  bool raw() const { return data_->raw; }
  // Whether the operands are just what the grammar asks for.
  bool sound() const { return !data_->damaged && !data_->raw; }

  [[gnu::always_inline]] std::span<const Token> tokens() const {
    return {chunk_->tokens.data() + data_->first_token, chunk_->tokens.data() + data_[1].first_token};
  }
  // As written after the opcode, so the result type is operand 0.
  [[gnu::always_inline]] std::span<const Token> operands() const { return tokens().subspan(data_->has_result ? 1 : 0); }
  Id result() const { return data_->has_result ? Id(chunk_->tokens[data_->first_token].value) : Id(); }
  [[gnu::always_inline]] Id type() const { return is(trait::has_type) ? id(0) : Id(); }
  // None where the operand is absent or no id.
  [[gnu::always_inline]] Id id(size_t operand) const {
    return operand < operands().size() ? operands()[operand].id() : Id();
  }
  std::optional<uint32_t> number(size_t operand) const {
    return operand < operands().size() && operands()[operand].is_numeric() ? std::optional(operands()[operand].value)
                                                                           : std::nullopt;
  }
  // A string operand's contents, escapes undone.
  std::string string(size_t operand) const;

  Span span() const;
  Span span(const Token& token) const;
  Span opcode_span() const;
  Span operand_span(size_t operand) const { return span(operands()[operand]); }
  // The result id, or else the opcode.
  Span head_span() const { return data_->has_result ? span(tokens()[0]) : opcode_span(); }

 private:
  const Chunk* chunk_ = nullptr;
  const Instruction* data_ = nullptr;
};

// One operand of an instruction, which may be absent.
struct Operand {
  Inst inst;
  uint32_t position = 0;

  explicit operator bool() const { return inst && position < inst.operands().size(); }
  bool operator==(const Operand&) const = default;
  [[gnu::always_inline]] Id id() const { return inst.id(position); }
  std::optional<uint32_t> number() const { return inst.number(position); }
  std::string string() const { return inst.string(position); }
  TokenKind kind() const { return inst.operands()[position].kind; }
  Span span() const { return inst.operand_span(position); }
  std::string_view text() const { return span().text(); }
};

struct InstRange {
  Inst first;
  Inst stop;
  Inst begin() const { return first; }
  Inst end() const { return stop; }
  bool empty() const { return first == stop; }
};

}  // namespace spvflow
