#pragma once

#include <unordered_set>

#include "analysis/model/declarations.h"
#include "rules/core/topic.h"
#include "rules/core/typing.h"

// What the files of this family share.
namespace spvflow {

// The first type that passes the test among `whole` and its parts at any depth, or unknown. It does not follow
// pointers, and gives up on a huge type.
template <class Test>
Type find_part(const Model& model, Type whole, Test test) {
  constexpr int most_steps = 4096;
  std::vector<Id> waiting;
  std::unordered_set<uint32_t> opened;
  Type type = whole;
  for (int steps = 0; steps < most_steps; ++steps) {
    if (type && test(type)) return type;
    if (type.is_array() || is_one_of(type.op(), Op::TypeVector, Op::TypeVectorIdEXT, Op::TypeMatrix)) {
      type = type.inner();
      continue;
    }
    if (type.op() == Op::TypeStruct && opened.insert(type.id().value).second)
      for (size_t i = std::min<size_t>(type.member_count(), most_steps); i > 0; --i)
        waiting.push_back(type.member_id(i - 1));
    if (waiting.empty()) break;
    type = model.type(waiting.back());
    waiting.pop_back();
  }
  return {};
}

// A struct with Block or BufferBlock.
bool is_block_struct(const Model& model, Type type);
bool is_array_of_blocks(const Model& model, Type type);
// Whether two types differ in nothing but their ids and decorations.
bool have_same_parts(const Model& model, Type left, Type right);
// What a variable holds. Unknown for an untyped one that does not say.
Type data_type_of(const Model& model, Inst variable);

// A number of this width within the type, which the module may store but has no capability to compute with.
Type find_storage_only_number(const Typing& typing, Type type, uint32_t width);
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

// Whether pointers other than those to PhysicalStorageBuffer have no address.
inline bool has_logical_pointers(const Facts& facts) {
  return facts.is_whole() &&
         (facts.logical_addressing || (facts.declares(spv::Capability::PhysicalStorageBufferAddresses) &&
                                       !facts.declares(spv::Capability::Addresses)));
}
inline bool has_no_address(const Facts& facts, Type type) {
  return type.is_pointer() && type.storage_class() != spv::StorageClass::PhysicalStorageBuffer &&
         has_logical_pointers(facts);
}
inline bool relaxes_pointers(const ValidatorOptions& options) {
  return options.relax_logical_pointer || options.before_hlsl_legalization;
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

}  // namespace spvflow
