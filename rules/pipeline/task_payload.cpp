// What a task shader hands to its mesh shader.

#include "rules/core/type_words.h"
#include "rules/pipeline/stage.h"

namespace spvflow {
namespace {

const DiagnosticCode payload_not_sent{rule::stage_mismatch, "no-payload", "VUID-RuntimeSpirv-MeshEXT-10883"};
const DiagnosticCode payloads_differ{rule::stage_mismatch, "payload", "VUID-RuntimeSpirv-MeshEXT-10883"};

const Global* task_payload_of(const PipelineStage& stage) {
  for (const Operand listed : stage.shader->entry.interface())
    if (const Global* global = stage.reflection->declarations.global(listed.id());
        global && global->storage == spv::StorageClass::TaskPayloadWorkgroupEXT)
      return global;
  return nullptr;
}

struct PayloadDifference {
  Type sent;
  Type taken;
  bool is_certain;
};

// Of the types of two modules. None if they are alike, as far as they are known.
std::optional<PayloadDifference> payload_difference(const PipelineStage& task, Type sent, const PipelineStage& mesh,
                                                    Type taken) {
  std::set<std::pair<Id, Id>> seen;
  for (std::vector<std::pair<Type, Type>> stack{{sent, taken}}; !stack.empty();) {
    const auto [one, other] = stack.back();
    stack.pop_back();
    if (!one || !other || !seen.emplace(one.id(), other.id()).second) continue;
    const bool is_repeated = is_one_of(one.op(), Op::TypeVector, Op::TypeMatrix);
    if (one.op() != other.op() || one.number() != other.number() || (is_repeated && one.count() != other.count()) ||
        (one.op() == Op::TypeStruct && one.member_count() != other.member_count()))
      return PayloadDifference{one, other, true};
    if (one.is_array()) {
      const vulkan::Amount length = task.reflection->length_of(one);
      const vulkan::Amount wanted = mesh.reflection->length_of(other);
      const vulkan::Certainty certainty = std::max(length.certainty, wanted.certainty);
      if (length.value != wanted.value && certainty != vulkan::Certainty::Unknown)
        return PayloadDifference{one, other, certainty == vulkan::Certainty::Fixed};
    }
    if (one.is_array() || is_repeated) stack.emplace_back(one.inner(), other.inner());
    for (size_t i = one.op() == Op::TypeStruct ? one.member_count() : 0; i-- > 0;)
      stack.emplace_back(task.model().type(one.member_id(i)), mesh.model().type(other.member_id(i)));
  }
  return std::nullopt;
}

std::string payload_part_in_words(const PipelineStage& stage, Type type) {
  return type_in_words(stage.model(), type.id()) +
         (type.is_array() ? fmt::format(" of length {}", stage.reflection->length_of(type).value) : "");
}

}  // namespace

void check_task_payload(const ModuleContext& context, const PipelineStage* task, const PipelineStage& mesh) {
  const Global* taken = task_payload_of(mesh);
  if (!taken || (task && !task->reflection->declarations.complete)) return;
  const Global* sent = task ? task_payload_of(*task) : nullptr;
  const std::string name = mesh.model().name(taken->id());
  if (!sent) {
    Finding& finding = context.report(payload_not_sent, head_span(taken->inst), "{} takes a payload, but {}", name,
                                      task ? "the task shader sends none" : "the pipeline has no task shader");
    if (task) task->note(finding, task->shader->entry.execution_model(), "this is the task shader");
    finding.presumes_vulkan = true;
  } else if (const std::optional<PayloadDifference> difference =
                 payload_difference(*task, sent->held, mesh, taken->held)) {
    Finding& finding = context.report(
        payloads_differ, head_span(taken->inst), "the payload {} has {} where the task shader sends {}{}", name,
        payload_part_in_words(mesh, difference->taken), payload_part_in_words(*task, difference->sent),
        difference->is_certain ? "" : ", unless that is specialized");
    task->note(finding, head_span(sent->inst), "this is the payload that it sends");
    finding.presumes_vulkan = true;
    if (!difference->is_certain) finding.severity = Severity::Warning;
  }
}

}  // namespace spvflow
