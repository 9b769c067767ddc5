#include "analysis/ir/views.h"

namespace spvflow {

bool is_label_operand(Operand operand) {
  const uint32_t position = operand.position;
  switch (operand.inst.op()) {
    case Op::Branch:
    case Op::SelectionMerge: return position == 0;
    case Op::LoopMerge: return position < 2;
    case Op::BranchConditional: return position == 1 || position == 2;
    case Op::Switch: return position % 2 == 1;
    case Op::Phi: return position > 0 && position % 2 == 0;
    default: return false;
  }
}

size_t Terminator::target_count() const {
  const size_t operands = inst.operand_count();
  switch (inst.op()) {
    case Op::Branch: return std::min<size_t>(operands, 1);
    case Op::BranchConditional: return std::clamp<size_t>(operands, 1, 3) - 1;
    case Op::Switch: return operands / 2;
    default: return 0;
  }
}

Operand Terminator::target(size_t slot) const {
  if (inst.op() == Op::Branch) return {inst, 0};
  return {inst, static_cast<uint32_t>(inst.op() == Op::Switch ? 2 * slot + 1 : slot + 1)};
}

Operand Merge::iteration_multiple() const {
  using enum spv::LoopControlMask;
  if (!has(IterationMultiple)) return {};
  Operand parameter{inst, controls().position + 1};
  for (const spv::LoopControlMask earlier : {DependencyLength, MinIterations, MaxIterations})
    parameter.position += has(earlier) ? 1 : 0;
  return parameter;
}

std::optional<NumberType> number_declared_by(std::span<const uint32_t> words) {
  const auto op = static_cast<Op>(words[0] & spv::OpCodeMask);
  if (op == Op::TypeInt && words.size() == 4)
    return NumberType{words[3] == 0 ? NumberType::Kind::Unsigned : NumberType::Kind::Signed, words[2]};
  if (op != Op::TypeFloat || (words.size() != 3 && words.size() != 4)) return std::nullopt;
  return NumberType{NumberType::Kind::Float, words[2],
                    words.size() == 4 ? std::optional(static_cast<spv::FPEncoding>(words[3])) : std::nullopt};
}

}  // namespace spvflow
