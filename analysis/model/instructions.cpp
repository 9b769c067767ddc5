#include "analysis/model/instructions.h"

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
  const size_t operands = inst.operands().size();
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

const Entry* Extended::entry_in(const ExtendedSet& of) const {
  if (!instruction()) return nullptr;
  if (const std::optional<uint32_t> number = instruction().number()) return grammar::find(of.instructions, *number);
  return grammar::find(of.instructions, instruction().text());
}

bool Decorate::is_one(Inst inst) {
  return inst.op() == Op::Decorate || inst.op() == Op::DecorateId || inst.op() == Op::DecorateString ||
         Decorate{inst}.is_for_member();
}

bool Decorate::is_for_member() const { return name_of(inst.op()).starts_with("OpMemberDecorate"); }

Op RawWords::opcode() const {
  const std::optional<uint32_t> first = word(0).number();
  return first ? grammar::opcode_numbered(*first & spv::OpCodeMask) : Op::Unrecognized;
}

bool RawWords::is_one_instruction() const {
  return inst.operands().size() == word(0).number().value_or(0) >> spv::WordCountShift;
}

}  // namespace spvflow
