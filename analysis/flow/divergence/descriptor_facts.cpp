#include "analysis/flow/divergence/descriptor_facts.h"

namespace spvflow::divergence {

FactId DescriptorFacts::descriptor_of(Id pointer) {
  const FactId* found = descriptors_.find(pointer);
  return found ? values_.seen_here(*found) : FactId();
}

void DescriptorFacts::derive(Inst chain) {
  const Id base = AccessChain{chain}.base().id();
  const Address* address = storage_.address(base);
  const Globals::Memory* memory = address ? globals_.find(address->root) : nullptr;
  if (!memory || memory->descriptor_dimensions == 0) return;
  std::vector<FactId> causes{descriptor_of(base)};
  for (uint32_t depth = address->depth; const Operand index : operands_from(chain, 2)) {
    if (depth++ >= memory->descriptor_dimensions || model_.constant(index.id())) continue;
    causes.push_back(values_.fact_of(index.id()));
    if (model_.has_decoration(chain.result(), spv::Decoration::NonUniform))
      causes.push_back(
          values_.add({FactKind::Value, chain, {}, values_.loop(), {differs::possibly, Reason::Decorated}}));
  }
  descriptors_.set(chain.result(), values_.add({FactKind::Value, chain}, causes));
}

void DescriptorFacts::note_access(Operand operand, FactId descriptor) {
  if (descriptor && !model_.has_decoration(operand.id(), spv::Decoration::NonUniform))
    graph_.undecorated_resources.push_back({operand, descriptor});
}

// Loading an image or a sampler touches no memory of the resource.
void DescriptorFacts::note_pointer(Operand pointer) {
  if (descriptors_.find(pointer.id()) &&
      values_.type_of(pointer.id()).storage_class() != spv::StorageClass::UniformConstant)
    note_access(pointer, descriptor_of(pointer.id()));
}

void DescriptorFacts::visit(Inst inst) {
  if (inst.is(trait::computes) || is_non_semantic(model_, inst)) return;
  switch (inst.op()) {
    case Op::AccessChain:
    case Op::InBoundsAccessChain: return derive(inst);
    case Op::CopyObject:
    case Op::PtrAccessChain: return descriptors_.set(inst.result(), descriptor_of(inst.id(1)));
    case Op::ImageTexelPointer: return descriptors_.set(inst.result(), values_.fact_of(inst.id(1)));
    case Op::Load:
    case Op::ArrayLength: return note_pointer({inst, 1});
    case Op::Store: return note_pointer({inst, 0});
    // These only hand a resource on.
    case Op::Image:
    case Op::SampledImage:
    case Op::Phi:
    case Op::Select:
    case Op::FunctionCall:
    case Op::CompositeConstruct:
    case Op::CompositeInsert: return;
    default: break;
  }
  for (const Operand operand : operands_from(inst, first_argument_of(inst))) {
    const Type type = operand.id() ? values_.type_of(operand.id()) : Type();
    if (type.is_pointer()) {
      note_pointer(operand);
    } else if (type.is_image_or_sampler() || type.op() == Op::TypeAccelerationStructureKHR) {
      note_access(operand, values_.fact_of(operand.id()));
    }
  }
}

}  // namespace spvflow::divergence
