#include "analysis/flow/divergence/transfer_functions.h"

namespace spvflow::divergence {
namespace {

// An extension's instruction that has no description may do anything.
Uniformity uniformity_of(const Entry& opcode) {
  if (opcode.description) return opcode.description->uniformity;
  return opcode.is(trait::vendor_tagged) ? Uniformity::Unknown : Uniformity::Pure;
}

TransferFunction source(Questions differs) { return {.source = {differs, Reason::Instruction}, .is_pure = false}; }

TransferFunction shared(Questions passes) { return {.passes = passes, .is_pure = false}; }

// Groups that are not full give other results than the rest.
TransferFunction counted_in(Questions passes) {
  return {.source = {static_cast<Questions>(passes & differs::possibly), Reason::Instruction},
          .passes = passes,
          .is_pure = false};
}

TransferFunction picked(Questions passes, Inst inst, Id moved) {
  return {.passes = passes, .lane = inst.id(inst.operand_count() - 1), .moved = moved, .is_pure = false};
}

TransferFunction of_group_operation(const Model& model, Inst inst, Uniformity uniformity) {
  const Questions passes = beyond_scope(model, inst.id(1));
  if (uniformity == Uniformity::SameInGroup) return shared(passes);
  if (uniformity == Uniformity::GroupBallot) return counted_in(passes);
  if (uniformity == Uniformity::GroupPick) return picked(passes, inst, inst.id(2));
  if (uniformity == Uniformity::GroupExchange) return {.moved = inst.id(2), .is_pure = false};
  if (names({inst, 2}, spv::GroupOperation::ClusteredReduce)) return source(differs::possibly);
  if (!names({inst, 2}, spv::GroupOperation::Reduce)) return source(differs::certainly);
  if (uniformity == Uniformity::BitCount) return {};
  return uniformity == Uniformity::GroupSum ? counted_in(passes) : shared(passes);
}

TransferFunction of_extended(const Model& model, Extended extended) {
  if (!is_one_of(model.set_of(extended).name, SetName::Glsl, SetName::OpenCl, SetName::AmdTrinaryMinMax))
    return source(differs::for_all_we_know);
  return {};
}

}  // namespace

TransferFunction transfer_function_of(const Model& model, Inst inst) {
  if (inst.is(trait::extended)) return of_extended(model, {inst});
  switch (const Uniformity uniformity = uniformity_of(inst.opcode())) {
    case Uniformity::Pure: return {};
    case Uniformity::Unknown: return source(differs::for_all_we_know);
    case Uniformity::PerInvocation: return source(differs::certainly);
    case Uniformity::ReadsMemory: return source(differs::possibly);
    case Uniformity::ReadsImage: {
      const Type image = model.type_of(inst.id(1));
      const bool is_pixel = image.op() == Op::TypeImage && image.image().dimension == spv::Dim::SubpassData;
      return source(is_pixel ? differs::certainly : differs::possibly);
    }
    case Uniformity::SameInQuad: return shared(differs::between_quads);
    case Uniformity::SameInSubgroup: return shared(differs::between_subgroups);
    case Uniformity::SubgroupBallot: return counted_in(differs::between_subgroups);
    case Uniformity::SubgroupPick: return picked(differs::between_subgroups, inst, inst.id(1));
    default: return of_group_operation(model, inst, uniformity);
  }
}

bool is_componentwise(const Model& model, Inst inst) {
  if (inst.is(trait::extended) && !model.set_of({inst}).known()) return false;
  const Description* description = operation_of(inst).description;
  return description && description->componentwise;
}

}  // namespace spvflow::divergence
