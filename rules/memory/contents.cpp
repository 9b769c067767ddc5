// What types hold, and where pointers come from.

#include "rules/memory/shared.h"

namespace spvflow {

bool is_block_struct(const Model& model, Type type) {
  return type.op() == Op::TypeStruct && type.holds(holding::block) &&
         (model.has_decoration(type.id(), spv::Decoration::Block) ||
          model.has_decoration(type.id(), spv::Decoration::BufferBlock));
}

bool is_array_of_blocks(const Model& model, Type type) {
  return type.is_array() && is_block_struct(model, type.inner());
}

Type data_type_of(const Model& model, Inst variable) {
  if (variable.op() == Op::UntypedVariableKHR) return model.type(variable.id(2));
  const Type pointer = model.type(variable.type());
  return pointer.op() == Op::TypePointer ? pointer.inner() : Type();
}

std::optional<spv::Capability> capability_to_store(spv::StorageClass storage, uint32_t width) {
  using enum spv::Capability;
  using Storage = spv::StorageClass;
  const bool is_byte = width == 8;
  switch (storage) {
    case Storage::StorageBuffer:
    case Storage::PhysicalStorageBuffer: return is_byte ? StorageBuffer8BitAccess : StorageBuffer16BitAccess;
    case Storage::Uniform: return is_byte ? UniformAndStorageBuffer8BitAccess : UniformAndStorageBuffer16BitAccess;
    case Storage::PushConstant: return is_byte ? StoragePushConstant8 : StoragePushConstant16;
    case Storage::Workgroup:
      return is_byte ? WorkgroupMemoryExplicitLayout8BitAccessKHR : WorkgroupMemoryExplicitLayout16BitAccessKHR;
    case Storage::Input:
    case Storage::Output: return is_byte ? std::nullopt : std::optional(StorageInputOutput16);
    default: return std::nullopt;
  }
}

std::optional<Id> start_of_chain(const Model& model, Id pointer) {
  for (int length = 0; length <= most_access_chains_followed; ++length) {
    const Defined link = model.definition(pointer);
    if (!link.sound() || !link.is_here()) return pointer;
    const AnyAccessChain chain{link.inst()};
    if (!chain.is_one() && link.op() != Op::CopyObject) return pointer;
    pointer = chain.base().id();
  }
  return std::nullopt;
}

std::vector<Demand> demands_of(const Module& module, const CallGraph& calls) {
  std::vector<Demand> demands;
  for (const auto& section : module.sections())
    if (const Summary* summary = section->is_function() ? calls.summary_of(section->function_id()) : nullptr)
      demands.insert(demands.end(), summary->demands.begin(), summary->demands.end());
  return demands;
}

}  // namespace spvflow
