// The descriptors and push constants, which all stages of a pipeline share.

#include "analysis/vulkan/device.h"
#include "analysis/vulkan/resources.h"
#include "rules/core/type_words.h"
#include "rules/pipeline/stage.h"

namespace spvflow {
namespace {

const DiagnosticCode binding_of_two_kinds{rule::stage_mismatch, "descriptor"};
const DiagnosticCode push_constants_differ{rule::stage_mismatch, "push-constants"};

const char* descriptor_type_vuid(Stages of_stage) {
  if (of_stage == stage::compute) return "VUID-VkComputePipelineCreateInfo-layout-07990";
  return (of_stage & stage::rays) != 0 ? "VUID-VkRayTracingPipelineCreateInfoKHR-layout-07990"
                                       : "VUID-VkGraphicsPipelineCreateInfo-layout-07990";
}

void report_binding(const ModuleContext& context, const PipelineStage& stage, const vulkan::Resource& resource,
                    const PipelineStage& earlier_stage, const vulkan::Resource& earlier) {
  const bool may_mutate = context.asked.device && context.asked.device->has(vulkan::Member::mutableDescriptorType);
  Finding& finding = context.report(binding_of_two_kinds, head_span(resource.variable->inst),
                                    "{} is {}, but set {}, binding {} is {} in the {} stage{}",
                                    stage.model().name(resource.variable->id()), in_words(resource.descriptor),
                                    resource.set, resource.binding, in_words(earlier.descriptor), earlier_stage.name(),
                                    may_mutate ? "; only a mutable descriptor can be both" : "");
  earlier_stage.note(
      finding, head_span(earlier.variable->inst),
      fmt::format("{} has the same set and binding", earlier_stage.model().name(earlier.variable->id())));
  finding.cite(descriptor_type_vuid(stage.shader->stage)).presumes_vulkan = true;
  finding.once_for(
      {Cause::Kind::Decorations, resource.variable->id(), static_cast<uint32_t>(spv::Decoration::Binding)});
  if (may_mutate) finding.severity = Severity::Warning;
}

// Whether the bytes that both have mean the same. A vector may be read in part, and an integer with either sign.
bool are_pushed_alike(const vulkan::PushedValue& one, const vulkan::PushedValue& other) {
  const auto kind = [](const vulkan::PushedValue& value) {
    const bool is_matrix = value.type.op() == Op::TypeMatrix;
    const TypeInfo& numbers = (is_matrix ? value.type.inner() : value.type).info();
    return std::tuple(numbers.scalar == scalar::floats, numbers.width, is_matrix, value.matrix_stride, value.row_major);
  };
  return one.type.is_pointer() || other.type.is_pointer() || (one.offset == other.offset && kind(one) == kind(other));
}

std::string pushed_value_in_words(const PipelineStage& stage, const vulkan::PushedValue& value) {
  const std::string layout =
      value.matrix_stride == 0
          ? ""
          : fmt::format(", {} with a stride of {},", value.row_major ? "RowMajor" : "ColMajor", value.matrix_stride);
  return fmt::format("{}{} at byte {}", type_in_words(stage.model(), value.type.id()), layout, value.offset);
}

std::string pushed_member_in_words(const PipelineStage& stage, const vulkan::PushedValue& value) {
  return stage.name_of({value.variable, stage.reflection->data_of(*value.variable).id(), value.member});
}

// False if it reported something.
bool check_pushed_values(const ModuleContext& context, const PipelineStage& stage,
                         std::span<const vulkan::PushedValue> own, const PipelineStage& earlier_stage,
                         std::span<const vulkan::PushedValue> earlier) {
  while (!own.empty() && !earlier.empty()) {
    const vulkan::PushedValue& value = own.front();
    const vulkan::PushedValue& other = earlier.front();
    const bool overlap = value.offset < other.offset + other.size && other.offset < value.offset + value.size;
    if (overlap && !are_pushed_alike(value, other)) {
      Finding& finding = context.report(push_constants_differ, head_span(value.variable->inst),
                                        "the push constant {} has {}, but the {} stage has {}",
                                        pushed_member_in_words(stage, value), pushed_value_in_words(stage, value),
                                        earlier_stage.name(), pushed_value_in_words(earlier_stage, other));
      earlier_stage.note(finding, head_span(other.variable->inst),
                         pushed_member_in_words(earlier_stage, other) + " has those bytes");
      finding.once_for(
          {Cause::Kind::Decorations, value.variable->id(), static_cast<uint32_t>(spv::Decoration::Offset)});
      // Vulkan makes such a pipeline, and each stage reads the bytes in its own way.
      finding.severity = Severity::Warning;
      return false;
    }
    auto& ended = value.offset + value.size <= other.offset + other.size ? own : earlier;
    ended = ended.subspan(1);
  }
  return true;
}

}  // namespace

void check_shared_bindings(const ModuleContext& context, std::span<const PipelineStage> stages) {
  std::map<std::pair<uint32_t, uint32_t>, std::pair<const PipelineStage*, vulkan::Resource>> first_users;
  for (const PipelineStage& stage : stages)
    for (const vulkan::Resource& resource : resources_of(*stage.reflection, *stage.shader)) {
      const auto& [earlier_stage, earlier] =
          first_users.try_emplace({resource.set, resource.binding}, &stage, resource).first->second;
      if (stage.is_in(context) && !may_share_binding(earlier.descriptor, resource.descriptor))
        report_binding(context, stage, resource, *earlier_stage, earlier);
    }
}

void check_shared_push_constants(const ModuleContext& context, std::span<const PipelineStage> stages) {
  std::vector<std::vector<vulkan::PushedValue>> values;
  for (const PipelineStage& stage : stages) {
    values.push_back(pushed_values_of(*stage.reflection, *stage.shader));
    for (size_t earlier = 0; stage.is_in(context) && earlier + 1 < values.size(); ++earlier)
      if (!check_pushed_values(context, stage, values.back(), stages[earlier], values[earlier])) break;
  }
}

}  // namespace spvflow
