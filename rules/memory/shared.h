#pragma once

#include "analysis/model/declarations.h"
#include "rules/core/logical_pointers.h"
#include "rules/core/topic.h"
#include "rules/core/typing.h"

// What the files of this family share.
namespace spvflow {

inline bool is_physical_pointer(const Value& pointer) {
  return pointer.id && pointer.type.storage_class() == spv::StorageClass::PhysicalStorageBuffer;
}

// A struct with Block or BufferBlock.
bool is_block_struct(const Model& model, Type type);
bool is_array_of_blocks(const Model& model, Type type);
// What a variable holds. Unknown for an untyped one that does not say.
Type data_type_of(const Model& model, Inst variable);

// The capability that lets this storage class hold numbers of 8 or 16 bits, if there is one.
std::optional<spv::Capability> capability_to_store(spv::StorageClass storage, uint32_t width);

// A view of any of the eight access chains.
struct AnyAccessChain {
  Inst inst;

  bool is_untyped() const {
    return is_one_of(inst.op(), Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR,
                     Op::UntypedPtrAccessChainKHR, Op::UntypedInBoundsPtrAccessChainKHR);
  }
  bool has_element() const {
    return is_one_of(inst.op(), Op::PtrAccessChain, Op::InBoundsPtrAccessChain, Op::UntypedPtrAccessChainKHR,
                     Op::UntypedInBoundsPtrAccessChainKHR);
  }
  bool is_one() const {
    return is_one_of(inst.op(), Op::AccessChain, Op::InBoundsAccessChain) || is_untyped() || has_element();
  }
  Operand base_type() const { return {inst, 1}; }  // of an untyped one
  Operand base() const { return {inst, is_untyped() ? 2U : 1U}; }
  Operand element() const { return {inst, base().position + 1}; }
  auto indexes() const { return operands_from(inst, base().position + (has_element() ? 2 : 1)); }
};

constexpr int most_access_chains_followed = 256;
// Where a pointer comes from, through access chains and copies. Empty if there are too many on the way.
std::optional<Id> start_of_chain(const Model& model, Id pointer);

// Those of every function, whether an entry point reaches it or not.
std::vector<Demand> demands_of(const Module& module, const CallGraph& calls);

// False unless it is known to be a pointer, typed or not.
inline bool need_any_pointer(Typing& typing, const Value& given) {
  return given.type.is_pointer() || (given.id && typing.want(given, "a pointer"));
}

// For the type that an untyped pointer is said to lead to.
inline void need_data_type(Typing& typing, Operand named) {
  if (typing.named_type(named).type.op() == Op::TypeFunction) typing.refuse_function_type(named);
}

// The capabilities for variable pointers are for these two storage classes alone.
inline bool may_vary(const Facts& facts, spv::StorageClass storage) {
  return (storage == spv::StorageClass::StorageBuffer && facts.variable_pointers) ||
         (storage == spv::StorageClass::Workgroup && facts.declares(spv::Capability::VariablePointers));
}
// What keeps a pointer of this type from varying: "a pointer to Workgroup, which needs the capability …".
std::string why_pointer_is_fixed(Type pointer);
// For a pointer that is chosen, stepped, loaded or returned.
void check_varying_pointer(Typing& typing, const Value& pointer);

// The memory operands from `access` on, which may be absent. A copy has both pointers, and anything else only one.
void check_memory_operands(Typing& typing, Operand access, const Value& written, const Value& read, Type accessed);

inline bool is_heap(const Model& model, Id variable, spv::BuiltIn heap) {
  return model.decoration_value(variable, spv::Decoration::BuiltIn) == static_cast<uint32_t>(heap);
}
inline bool is_any_heap(const Model& model, Id variable) {
  return is_heap(model, variable, spv::BuiltIn::ResourceHeapEXT) ||
         is_heap(model, variable, spv::BuiltIn::SamplerHeapEXT);
}

}  // namespace spvflow
