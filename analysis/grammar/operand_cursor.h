#pragma once

#include <array>

#include "analysis/grammar/grammar.h"

namespace spvflow {

// Walks the operands that an instruction expects. An enumerant's parameters go in front of what remains.
class OperandCursor {
 public:
  explicit OperandCursor(std::span<const OperandSpec> operands) { push(operands); }

  // Null once nothing more may follow.
  const OperandSpec* expected() const { return depth_ == 0 ? nullptr : frames_[depth_ - 1].next; }

  bool needs_more() const {
    const OperandSpec* spec = expected();
    return spec && (spec->quantifier == Quantifier::One || spec->quantifier == Quantifier::PairSecond);
  }

  void advance() {
    Frame& top = frames_[depth_ - 1];
    if (top.next->quantifier == Quantifier::PairSecond) {
      --top.next;
    } else if (top.next->quantifier != Quantifier::Many && ++top.next == top.end) {
      --depth_;
    }
  }

  void push(std::span<const OperandSpec> operands) {
    if (!operands.empty() && depth_ < frames_.size())
      frames_[depth_++] = {operands.data(), operands.data() + operands.size()};
  }

  struct Named {
    bool known = true;
    uint32_t value = 0;
    std::string_view unknown_part;
  };
  // Steps over an enumerant, a mask or the opcode of OpSpecConstantOp, and expects the operands that it brings.
  Named take_name(std::string_view word);
  // The same for one that has been parsed.
  void take_number(uint32_t value);

 private:
  struct Frame {
    const OperandSpec* next;
    const OperandSpec* end;
  };
  std::array<Frame, 40> frames_;  // a frame for each bit of a mask, and a few to spare
  size_t depth_ = 0;
};

}  // namespace spvflow
