// The scopes of barriers, and of the clock.

#include "rules/operations/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode barrier_execution_scope{rule::bad_memory_operand, "barrier-scope",
                                             "VUID-StandaloneSpirv-None-04636"};
const DiagnosticCode split_barrier_scope{rule::bad_memory_operand, "split-barrier-scope",
                                         "VUID-StandaloneSpirv-OpControlBarrierArriveEXT-13553"};

void check_control_barrier(Typing& typing) {
  const std::optional<spv::Scope> scope = checked_scope(typing, typing.operand(0));
  if (scope && typing.target.is_vulkan() && !is_one_of(*scope, spv::Scope::Workgroup, spv::Scope::Subgroup))
    refuse_scope(typing, typing.op == Op::ControlBarrier ? barrier_execution_scope : split_barrier_scope,
                 typing.operand(0), *scope, "Workgroup (2) or Subgroup (3) in Vulkan");
  check_scope_and_semantics(typing, typing.operand(1));
}

void check_memory_barrier(Typing& typing) {
  check_scope_and_semantics(typing, typing.operand(typing.op == Op::MemoryNamedBarrier ? 1 : 0));
}

const DiagnosticCode clock_scope{rule::bad_memory_operand, "clock-scope", "VUID-StandaloneSpirv-OpReadClockKHR-04652"};

void check_clock(Typing& typing) {
  using enum spv::Scope;
  if (const std::optional<spv::Scope> scope = checked_scope(typing, typing.operand(0));
      scope && !is_one_of(*scope, Subgroup, Device)) {
    if (typing.target.is_vulkan())
      refuse_scope(typing, clock_scope, typing.operand(0), *scope, "Device (1) or Subgroup (3) in Vulkan");
    if (typing.target.is_opencl() && scope != Workgroup)
      refuse_scope(typing, clock_scope, typing.operand(0), *scope,
                   "Device (1), Workgroup (2) or Subgroup (3) in OpenCL");
  }
  if (const Value& time = typing.result; time.modelled && !TypeForm{scalar::unsigned_integers, 1, 64}.admits(time) &&
                                         !TypeForm{scalar::unsigned_integers, 2, 32}.admits(time))
    typing.want(time, "a 64-bit unsigned integer, or a vector of 2 32-bit ones");
}

}  // namespace

void refuse_scope(Typing& typing, const DiagnosticCode& code, Operand scope, spv::Scope given,
                  std::string_view wanted) {
  typing.refuse(code, scope, "the scope of {} is {}, but {} is {} ({})", typing.operation(), wanted, typing.name(scope),
                enumerant_name(given), static_cast<uint32_t>(given));
}

extern const Topic barriers_topic{
    .types = {{{Op::ControlBarrier, Op::ControlBarrierArriveEXT, Op::ControlBarrierWaitEXT}, check_control_barrier},
              {{Op::MemoryBarrier, Op::MemoryNamedBarrier}, check_memory_barrier},
              {{Op::ReadClockKHR}, check_clock}}};

}  // namespace spvflow
