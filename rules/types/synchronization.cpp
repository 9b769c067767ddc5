// Atomics, barriers and subgroup operations.

#include <bit>

#include "rules/types/shared.h"

namespace spvflow {
namespace {

void check_memory_order(Typing& typing, Operand semantics, uint64_t bits) {
  using enum spv::MemorySemanticsMask;
  const auto has = [&](spv::MemorySemanticsMask mask) { return bits & static_cast<uint32_t>(mask); };
  const bool is_vulkan = typing.target.is_vulkan();
  const auto refuse = [&](std::string_view why, std::string_view vuid) {
    typing.refuse(rule::bad_memory_operand, semantics, "{} {}{}", typing.name(semantics), why,
                  is_vulkan ? fmt::format(" (VUID-StandaloneSpirv-MemorySemantics-{})", vuid) : "");
  };
  if (std::popcount(has(Acquire | Release | AcquireRelease | SequentiallyConsistent)) > 1)
    refuse("names more than one of Acquire, Release, AcquireRelease and SequentiallyConsistent", "10865");
  if (has(MakeAvailable | MakeVisible | OutputMemory | Volatile) != 0 && typing.facts.is_whole() &&
      !typing.facts.declares(spv::Capability::VulkanMemoryModel))
    typing.refuse(rule::bad_memory_operand, semantics, "{} names semantics that need the capability VulkanMemoryModel",
                  typing.name(semantics));
  if (typing.op == Op::AtomicStore && has(Acquire | AcquireRelease) != 0)
    refuse("acquires, which a store cannot", "10867");
  if (typing.op == Op::AtomicLoad && has(Release | AcquireRelease) != 0)
    refuse("releases, which a load cannot", "10868");
  if (!is_vulkan) return;
  const bool orders = has(Acquire | Release | AcquireRelease | SequentiallyConsistent) != 0;
  const bool names_memory = has(UniformMemory | WorkgroupMemory | ImageMemory | OutputMemory) != 0;
  if (has(SequentiallyConsistent) != 0) refuse("is SequentiallyConsistent, which Vulkan does not have", "10866");
  if (!orders && typing.op == Op::MemoryBarrier)
    refuse("neither acquires nor releases, so the barrier does nothing", "10869");
  if (orders && !names_memory)
    refuse("orders no memory: add UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory", "10870");
  if (!orders && names_memory) refuse("names memory, so it needs Acquire, Release or AcquireRelease", "10871");
}

void check_execution_scope(Typing& typing, Operand scope, uint64_t bits) {
  if (!typing.target.is_vulkan() || bits == static_cast<uint32_t>(spv::Scope::Subgroup)) return;
  if (typing.op != Op::ControlBarrier) {
    typing.refuse(rule::bad_memory_operand, scope,
                  "the scope of {} is Subgroup, 3, but {} is {} (VUID-StandaloneSpirv-None-04642)", typing.operation(),
                  typing.name(scope), bits);
  } else if (bits != static_cast<uint32_t>(spv::Scope::Workgroup)) {
    typing.refuse(
        rule::bad_memory_operand, scope,
        "a barrier waits for a Workgroup, 2, or a Subgroup, 3, but {} is {} (VUID-StandaloneSpirv-None-04636)",
        typing.name(scope), bits);
  }
}

// The grammar says which operands these are.
void check_scopes_and_semantics(Typing& typing) {
  const auto specs = typing.entry().operands;
  for (uint32_t i = 0; i < specs.size(); ++i) {
    const bool is_scope = specs[i].kind == WordKind::Scope;
    if (!is_scope && specs[i].kind != WordKind::MemorySemantics) continue;
    const Value given = typing.value({typing.inst, i});
    if (!typing.need(given, {scalar::integers, 1, 32})) continue;
    const Defined definition = typing.model.definition(given.operand.id());
    const Facts& facts = typing.facts;
    if (definition.op() != Op::Constant && definition.op() != Op::ConstantNull && facts.shader && facts.is_whole() &&
        !(definition.is(trait::constant) && (facts.declares(spv::Capability::CooperativeMatrixNV) ||
                                             facts.declares(spv::Capability::CooperativeMatrixKHR))))
      typing.refuse(rule::bad_memory_operand, given.operand, "in a shader {} must be an OpConstant, but {} is an {}",
                    is_scope ? "a scope" : "memory semantics", typing.name(given.operand), name_of(definition));
    const std::optional<uint64_t> bits = typing.model.constant(given.operand.id()).bits();
    if (!bits) continue;
    if (!is_scope) check_memory_order(typing, given.operand, *bits);
    if (is_scope && *bits > static_cast<uint32_t>(spv::Scope::ShaderCallKHR) && facts.is_whole())
      typing.refuse(rule::bad_memory_operand, given.operand, "{} is {}, which is no scope", typing.name(given.operand),
                    *bits);
    if (is_scope && specs[i].name != "Execution") check_memory_scope(typing, given.operand);
    if (is_scope && specs[i].name == "Execution") check_execution_scope(typing, given.operand, *bits);
  }
}

void check_atomic_storage(Typing& typing, const Value& pointer) {
  using enum spv::StorageClass;
  const spv::StorageClass storage = pointer.type.storage_class();
  if (storage == Private || storage == Input || storage == Output || storage == PushConstant ||
      storage == UniformConstant || (storage == Function && typing.facts.shader))
    typing.refuse(rule::bad_storage_class, pointer.operand, "{} points to {}, which has no atomics",
                  typing.name(pointer.operand), pointer.type.storage_class_name());
}

void check_atomic(Typing& typing) {
  const auto [pointer] = typing.arguments<1>();
  const bool moves = typing.op == Op::AtomicLoad || typing.op == Op::AtomicStore || typing.op == Op::AtomicExchange;
  if (typing.need(pointer, Op::TypePointer, "a pointer")) {
    check_atomic_storage(typing, pointer);
    const TypeShape held = typing.shape(pointer.type.inner_id());

    const TypeForm form = moves ? TypeForm{scalar::numbers}
                                : (is_one_of(typing.op, Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT)
                                       ? TypeForm{scalar::floats}
                                       : TypeForm{scalar::integers, 1});
    if (held.modelled && !form.admits(held)) typing.want(pointer, "a pointer to " + form.words());
    typing.need_type(typing.result, held.id, "the pointee of", pointer.operand.id());
    const bool compares = is_one_of(typing.op, Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak);
    for (const Operand operand : typing.operands_after(compares ? 4 : 3))
      typing.need_type(typing.value(operand), held.id, "the pointee of", pointer.operand.id());
  }
  check_scopes_and_semantics(typing);
}

void check_subgroup_vote(Typing& typing) {
  check_scopes_and_semantics(typing);
  typing.need(typing.result, typing.op == Op::GroupNonUniformBallot ? TypeForm{scalar::unsigned_integers, 4}
                                                                    : TypeForm{scalar::bools, 1});
  if (typing.op != Op::GroupNonUniformAllEqual) typing.need(typing.value(typing.operand(1)), {scalar::bools, 1});
}

// The value follows the scope, and the group operation if there is one.
void check_subgroup_value(Typing& typing) {
  check_scopes_and_semantics(typing);
  const Value given = typing.value(typing.operand(typing.operand(1).id() ? 1 : 2));
  typing.need_type(typing.result, given.id, "the type of", given.operand.id());
}

}  // namespace

void check_memory_scope(Typing& typing, Operand scope) {
  const Facts& facts = typing.facts;
  const std::optional<uint64_t> bits = typing.model.constant(scope.id()).bits();
  if (bits == static_cast<uint32_t>(spv::Scope::Device) && facts.is_whole() &&
      facts.declares(spv::Capability::VulkanMemoryModel) &&
      !facts.declares(spv::Capability::VulkanMemoryModelDeviceScope))
    typing.refuse(rule::bad_memory_operand, scope,
                  "under the Vulkan memory model, the scope Device needs the capability VulkanMemoryModelDeviceScope");
  if (bits == static_cast<uint32_t>(spv::Scope::QueueFamily) && facts.is_whole() &&
      !facts.declares(spv::Capability::VulkanMemoryModel))
    typing.refuse(rule::bad_memory_operand, scope, "the scope QueueFamily needs the capability VulkanMemoryModel");
  if (bits == static_cast<uint32_t>(spv::Scope::CrossDevice) && typing.target.is_vulkan())
    typing.refuse(rule::bad_memory_operand, scope,
                  "{} is CrossDevice, a scope that Vulkan does not have (VUID-StandaloneSpirv-None-04638)",
                  typing.name(scope));
}

extern const Topic synchronization_topic{
    .types = {{{Op::AtomicLoad, Op::AtomicStore, Op::AtomicExchange, Op::AtomicCompareExchange,
                Op::AtomicCompareExchangeWeak, Op::AtomicIIncrement, Op::AtomicIDecrement, Op::AtomicIAdd,
                Op::AtomicISub, Op::AtomicSMin, Op::AtomicUMin, Op::AtomicSMax, Op::AtomicUMax, Op::AtomicAnd,
                Op::AtomicOr, Op::AtomicXor, Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT},
               check_atomic},
              {{Op::ControlBarrier, Op::MemoryBarrier}, check_scopes_and_semantics},
              {{Op::GroupNonUniformElect, Op::GroupNonUniformAll, Op::GroupNonUniformAny, Op::GroupNonUniformAllEqual,
                Op::GroupNonUniformBallot},
               check_subgroup_vote},
              {{Op::GroupNonUniformBroadcast,     Op::GroupNonUniformBroadcastFirst, Op::GroupNonUniformShuffle,
                Op::GroupNonUniformShuffleXor,    Op::GroupNonUniformShuffleUp,      Op::GroupNonUniformShuffleDown,
                Op::GroupNonUniformQuadBroadcast, Op::GroupNonUniformQuadSwap,       Op::GroupNonUniformIAdd,
                Op::GroupNonUniformFAdd,          Op::GroupNonUniformIMul,           Op::GroupNonUniformFMul,
                Op::GroupNonUniformSMin,          Op::GroupNonUniformUMin,           Op::GroupNonUniformFMin,
                Op::GroupNonUniformSMax,          Op::GroupNonUniformUMax,           Op::GroupNonUniformFMax,
                Op::GroupNonUniformBitwiseAnd,    Op::GroupNonUniformBitwiseOr,      Op::GroupNonUniformBitwiseXor,
                Op::GroupNonUniformLogicalAnd,    Op::GroupNonUniformLogicalOr,      Op::GroupNonUniformLogicalXor},
               check_subgroup_value}}};

}  // namespace spvflow
