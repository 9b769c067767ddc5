// Memory semantics: how an atomic or a barrier orders other accesses, and to which memory.

#include <bit>

#include "rules/operations/shared.h"

namespace spvflow {
namespace {

// One operand's bits.
struct MemorySemantics {
  using Mask = spv::MemorySemanticsMask;

  static constexpr Mask orders = Mask::Acquire | Mask::Release | Mask::AcquireRelease | Mask::SequentiallyConsistent;
  static constexpr Mask vulkan_memory =
      Mask::UniformMemory | Mask::WorkgroupMemory | Mask::ImageMemory | Mask::OutputMemory;

  Typing& typing;
  Operand operand;
  uint32_t bits;

  uint32_t among(Mask mask) const { return bits & static_cast<uint32_t>(mask); }
  bool has(Mask any) const { return among(any) != 0; }
  bool acquires() const { return has(Mask::Acquire | Mask::AcquireRelease); }
  bool releases() const { return has(Mask::Release | Mask::AcquireRelease); }
  void refuse(const DiagnosticCode& code, std::string_view why) const {
    typing.refuse(code, operand, "{} {}", typing.name(operand), why);
  }
};

const DiagnosticCode semantics_without_capability{rule::bad_memory_operand, "semantics-without-capability"};

void check_semantics_capabilities(const MemorySemantics& semantics) {
  using enum spv::MemorySemanticsMask;
  const Facts& facts = semantics.typing.facts;
  if (!facts.is_whole()) return;
  if (semantics.has(UniformMemory) && !facts.shader)
    semantics.refuse(semantics_without_capability, "names UniformMemory, which only a shader has");
  if (const uint32_t bits = semantics.among(MakeAvailable | MakeVisible | OutputMemory | Volatile);
      bits != 0 && !facts.declares(spv::Capability::VulkanMemoryModel))
    semantics.refuse(semantics_without_capability,
                     fmt::format("names {}, which needs the capability VulkanMemoryModel",
                                 enumerant_name(static_cast<spv::MemorySemanticsMask>(std::bit_floor(bits)))));
}

const DiagnosticCode several_memory_orders{rule::bad_memory_operand, "several-orders",
                                           "VUID-StandaloneSpirv-MemorySemantics-10865"};
const DiagnosticCode store_acquires{rule::bad_memory_operand, "store-acquires",
                                    "VUID-StandaloneSpirv-MemorySemantics-10867"};
const DiagnosticCode load_releases{rule::bad_memory_operand, "load-releases",
                                   "VUID-StandaloneSpirv-MemorySemantics-10868"};

void check_memory_order(const MemorySemantics& semantics) {
  const Op op = semantics.typing.op;
  if (std::popcount(semantics.among(MemorySemantics::orders)) > 1)
    semantics.refuse(several_memory_orders,
                     "names more than one of Acquire, Release, AcquireRelease and SequentiallyConsistent");
  if (is_one_of(op, Op::AtomicStore, Op::AtomicFlagClear) && semantics.acquires())
    semantics.refuse(store_acquires, "acquires, which a store cannot");
  if (op == Op::AtomicLoad && semantics.releases()) semantics.refuse(load_releases, "releases, which a load cannot");
}

const DiagnosticCode sequentially_consistent{rule::bad_memory_operand, "sequentially-consistent",
                                             "VUID-StandaloneSpirv-MemorySemantics-10866"};
const DiagnosticCode relaxed_memory_barrier{rule::bad_memory_operand, "relaxed-memory-barrier",
                                            "VUID-StandaloneSpirv-MemorySemantics-10869"};
const DiagnosticCode order_without_memory{rule::bad_memory_operand, "order-without-memory",
                                          "VUID-StandaloneSpirv-MemorySemantics-10870"};
const DiagnosticCode memory_without_order{rule::bad_memory_operand, "memory-without-order",
                                          "VUID-StandaloneSpirv-MemorySemantics-10871"};

// The Vulkan memory model brings these rules to any environment.
bool has_vulkan_semantics(const Typing& typing) {
  return typing.target.is_vulkan() || typing.facts.vulkan_memory_model;
}

void check_vulkan_memory_order(const MemorySemantics& semantics) {
  const bool orders = semantics.has(MemorySemantics::orders);
  const bool names_memory = semantics.has(MemorySemantics::vulkan_memory);
  if (semantics.has(spv::MemorySemanticsMask::SequentiallyConsistent))
    semantics.refuse(sequentially_consistent, "is SequentiallyConsistent, which Vulkan does not have");
  if (!orders && semantics.typing.op == Op::MemoryBarrier)
    semantics.refuse(relaxed_memory_barrier, "neither acquires nor releases, so the barrier does nothing");
  if (orders && !names_memory)
    semantics.refuse(order_without_memory,
                     "orders no memory: add UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory");
  if (!orders && names_memory)
    semantics.refuse(memory_without_order, "names memory, so it needs Acquire, Release or AcquireRelease");
}

const DiagnosticCode available_without_release{rule::bad_memory_operand, "available-without-release",
                                               "VUID-StandaloneSpirv-MemorySemantics-10872"};
const DiagnosticCode visible_without_acquire{rule::bad_memory_operand, "visible-without-acquire",
                                             "VUID-StandaloneSpirv-MemorySemantics-10873"};
const DiagnosticCode volatile_barrier{rule::bad_memory_operand, "volatile-barrier",
                                      "VUID-StandaloneSpirv-MemorySemantics-13551"};

void check_semantics_flags(const MemorySemantics& semantics) {
  using enum spv::MemorySemanticsMask;
  if (semantics.has(MakeAvailable) && !semantics.releases())
    semantics.refuse(available_without_release, "names MakeAvailable, so it needs Release or AcquireRelease");
  if (semantics.has(MakeVisible) && !semantics.acquires())
    semantics.refuse(visible_without_acquire, "names MakeVisible, so it needs Acquire or AcquireRelease");
  if (semantics.has(Volatile) &&
      is_one_of(semantics.typing.op, Op::ControlBarrier, Op::MemoryBarrier, Op::MemoryNamedBarrier,
                Op::ControlBarrierArriveEXT, Op::ControlBarrierWaitEXT))
    semantics.refuse(volatile_barrier, "names Volatile, which is for atomics and not for barriers");
}

const DiagnosticCode ordered_invocation{rule::bad_memory_operand, "order-within-invocation",
                                        "VUID-StandaloneSpirv-None-04641"};
const DiagnosticCode arrival_acquires{rule::bad_memory_operand, "arrival-acquires",
                                      "VUID-StandaloneSpirv-MemorySemantics-13556"};
const DiagnosticCode wait_releases{rule::bad_memory_operand, "wait-releases",
                                   "VUID-StandaloneSpirv-MemorySemantics-13557"};

void check_order_in_scope(const MemorySemantics& semantics, std::optional<spv::Scope> scope) {
  const Op op = semantics.typing.op;
  if (scope == spv::Scope::Invocation && semantics.has(MemorySemantics::orders))
    semantics.refuse(ordered_invocation, "orders memory, but with the scope Invocation the semantics must be Relaxed");
  if (op == Op::ControlBarrierArriveEXT && semantics.acquires())
    semantics.refuse(arrival_acquires, "acquires, but a split barrier releases on arrival and acquires in its wait");
  if (op == Op::ControlBarrierWaitEXT && semantics.releases())
    semantics.refuse(wait_releases, "releases, but a split barrier releases on arrival and acquires in its wait");
}

const DiagnosticCode unequal_releases{rule::bad_memory_operand, "unequal-releases",
                                      "VUID-StandaloneSpirv-UnequalMemorySemantics-10875"};
const DiagnosticCode unequal_stronger{rule::bad_memory_operand, "unequal-stronger",
                                      "VUID-StandaloneSpirv-UnequalMemorySemantics-10876"};
const DiagnosticCode unequal_more_memory{rule::bad_memory_operand, "unequal-more-memory",
                                         "VUID-StandaloneSpirv-UnequalMemorySemantics-10877"};
const DiagnosticCode unequal_visible{rule::bad_memory_operand, "unequal-visible",
                                     "VUID-StandaloneSpirv-UnequalMemorySemantics-10878"};
const DiagnosticCode unequal_volatile{rule::bad_memory_operand, "unequal-volatile",
                                      "VUID-StandaloneSpirv-UnequalMemorySemantics-10879"};

// A comparison that fails only loads, and may ask for no more than one that succeeds.
void check_unequal_semantics(const MemorySemantics& unequal, const MemorySemantics& equal) {
  using enum spv::MemorySemanticsMask;
  const MemorySemantics extra{unequal.typing, unequal.operand, unequal.bits & ~equal.bits};
  const auto refuse = [&](const DiagnosticCode& code, std::string_view why) {
    unequal.refuse(code, fmt::format("is for a comparison that fails, so it {} {}, which is for one that succeeds", why,
                                     unequal.typing.name(equal.operand)));
  };
  if (extra.has(SequentiallyConsistent) || (extra.has(Acquire) && !equal.has(MemorySemantics::orders)))
    refuse(unequal_stronger, "cannot have a stronger order than");
  if (extra.has(MemorySemantics::vulkan_memory) && has_vulkan_semantics(unequal.typing))
    refuse(unequal_more_memory, "cannot name more kinds of memory than");
  if (extra.has(MakeVisible)) refuse(unequal_visible, "can name MakeVisible only along with");
  if (unequal.has(Volatile) != equal.has(Volatile)) refuse(unequal_volatile, "must agree on Volatile with");
}

// None if its value is not known.
std::optional<MemorySemantics> checked_semantics(Typing& typing, Operand operand, std::optional<spv::Scope> scope) {
  const std::optional<uint32_t> bits = checked_scope_or_semantics(typing, operand);
  if (!bits) return std::nullopt;
  const MemorySemantics semantics{typing, operand, *bits};
  check_semantics_capabilities(semantics);
  check_memory_order(semantics);
  if (has_vulkan_semantics(typing)) check_vulkan_memory_order(semantics);
  check_semantics_flags(semantics);
  if (has_vulkan_semantics(typing)) check_order_in_scope(semantics, scope);
  return semantics;
}

}  // namespace

void check_scope_and_semantics(Typing& typing, Operand scope) {
  const std::optional<spv::Scope> named = check_memory_scope(typing, scope);
  const auto first = checked_semantics(typing, {scope.inst, scope.position + 1}, named);
  if (!is_one_of(typing.op, Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak)) return;
  const auto unequal = checked_semantics(typing, {scope.inst, scope.position + 2}, named);
  if (unequal && unequal->releases())
    unequal->refuse(unequal_releases, "is for a comparison that fails, which stores nothing and so cannot release");
  if (unequal && first) check_unequal_semantics(*unequal, *first);
}

}  // namespace spvflow
