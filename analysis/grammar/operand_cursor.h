#pragma once

#include "analysis/grammar/grammar.h"

namespace spvflow {

// The number that a word stands for as an enumerant, a mask or the opcode of OpSpecConstantOp.
struct Named {
  std::optional<uint32_t> number;
  std::string_view unknown_part;  // where there is no number
};

Named number_named(const Grammar& grammar, WordKind kind, std::string_view word);

// The other way round. Empty where the number, or one of its bits, has no name.
std::string name_of_number(const Grammar& grammar, WordKind kind, uint32_t number);

// Walks the operands that an instruction expects. An enumerant's parameters go in front of what remains.
class OperandCursor {
 public:
  OperandCursor(const Grammar& grammar, std::span<const OperandSpec> operands) : grammar_(&grammar) { push(operands); }

  // Null once nothing more may follow.
  const OperandSpec* expected() const { return depth_ == 0 ? nullptr : frames_[depth_ - 1].next; }
  bool needs_more() const {
    const OperandSpec* spec = expected();
    return spec && (spec->quantifier == Quantifier::One || spec->quantifier == Quantifier::PairSecond);
  }

  // Steps over an operand that brings no others.
  void advance() {
    Frame& top = frames_[depth_ - 1];
    if (top.next->quantifier == Quantifier::PairSecond) {
      --top.next;
    } else if (top.next->quantifier != Quantifier::Many && ++top.next == top.end) {
      --depth_;
    }
  }
  // Steps over an enumerant, a mask or the opcode of OpSpecConstantOp, and expects the operands that it brings. False
  // if the grammar has no name for the number.
  bool take(uint32_t number);
  // Likewise, for an enumerant that is no mask of several.
  void take(const Entry& enumerant) {
    advance();
    push(enumerant.operands);
  }
  // Steps over the name of an extended instruction, and expects its operands. `entry` may be null in a non-semantic
  // set.
  void take_extended(const ExtendedSet& set, const Entry* entry);
  // Expects nothing more.
  void stop() { depth_ = 0; }

 private:
  struct Frame {
    const OperandSpec* next;
    const OperandSpec* end;
  };

  void push(std::span<const OperandSpec> operands) {
    if (!operands.empty() && depth_ < frames_.size())
      frames_[depth_++] = {operands.data(), operands.data() + operands.size()};
  }

  const Grammar* grammar_;
  std::array<Frame, 40> frames_;  // a frame for each bit of a mask, and a few to spare
  size_t depth_ = 0;
};

}  // namespace spvflow
