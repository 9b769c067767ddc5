#include "rules/core/scopes.h"

namespace spvflow {
namespace {

const DiagnosticCode scope_not_constant{rule::bad_memory_operand, "scope-or-semantics-not-constant"};
const DiagnosticCode no_such_scope{rule::bad_memory_operand, "no-such-scope"};
const DiagnosticCode scope_without_capability{rule::bad_memory_operand, "scope-without-capability"};
const DiagnosticCode cross_device_scope{rule::bad_memory_operand, "cross-device-scope",
                                        "VUID-StandaloneSpirv-None-04638"};
const DiagnosticCode subgroup_scope_too_early{rule::bad_memory_operand, "subgroup-scope-in-vulkan-1-0",
                                              "VUID-StandaloneSpirv-SubgroupVoteKHR-07951"};

void check_memory_scope_capability(Typing& typing, Operand operand, spv::Scope scope) {
  using enum spv::Capability;
  const Facts& facts = typing.facts;
  if (scope == spv::Scope::Device && facts.declares(VulkanMemoryModel) && !facts.declares(VulkanMemoryModelDeviceScope))
    typing.refuse(scope_without_capability, operand,
                  "under the Vulkan memory model, the scope Device needs the capability VulkanMemoryModelDeviceScope");
  if (scope == spv::Scope::QueueFamily && !facts.declares(VulkanMemoryModel))
    typing.refuse(scope_without_capability, operand, "the scope QueueFamily needs the capability VulkanMemoryModel");
  if (scope == spv::Scope::Subgroup && typing.target.is_vulkan() && typing.target.environment->highest == 0 &&
      !facts.declares(SubgroupBallotKHR) && !facts.declares(SubgroupVoteKHR))
    typing.refuse(subgroup_scope_too_early, operand,
                  "{} is Subgroup, which Vulkan 1.0 has only with the capability SubgroupBallotKHR or SubgroupVoteKHR",
                  typing.name(operand));
}

}  // namespace

std::optional<uint32_t> checked_scope_or_semantics(Typing& typing, Operand operand) {
  if (!typing.need(typing.value(operand), {scalar::integers, 1, 32})) return std::nullopt;
  if (const std::optional<uint64_t> bits = typing.model.constant(operand.id()).bits())
    return static_cast<uint32_t>(*bits);
  const Defined definition = typing.model.definition(operand.id());
  const Facts& facts = typing.facts;
  if (facts.shader && facts.is_whole() && !is_one_of(definition.op(), Op::Constant, Op::ConstantNull) &&
      !(definition.is(trait::constant) && facts.declares(spv::Capability::CooperativeMatrixNV)))
    typing.refuse(scope_not_constant, operand, "in a shader {} must be an OpConstant, but {} is an {}",
                  operand.kind() == WordKind::MemorySemantics ? "memory semantics" : "a scope", typing.name(operand),
                  name_of(definition));
  return std::nullopt;
}

std::optional<spv::Scope> checked_scope(Typing& typing, Operand scope) {
  const std::optional<uint32_t> number = checked_scope_or_semantics(typing, scope);
  if (!number) return std::nullopt;
  if (*number <= static_cast<uint32_t>(spv::Scope::ShaderCallKHR)) return static_cast<spv::Scope>(*number);
  if (typing.facts.is_whole())
    typing.refuse(no_such_scope, scope, "{} is {}, which is no scope", typing.name(scope), *number);
  return std::nullopt;
}

std::optional<spv::Scope> check_memory_scope(Typing& typing, Operand scope) {
  const std::optional<spv::Scope> named = checked_scope(typing, scope);
  if (named && typing.facts.is_whole()) check_memory_scope_capability(typing, scope, *named);
  if (named == spv::Scope::CrossDevice && typing.target.is_vulkan())
    typing.refuse(cross_device_scope, scope, "{} is CrossDevice, a scope that Vulkan does not have",
                  typing.name(scope));
  return named;
}

}  // namespace spvflow
