#include <set>

#include "rules/core/call_chains.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const Rule wrong_stage{"wrong-stage", Severity::Error,
                       "An instruction or a storage class in a stage that does not have it.",
                       "It counts for each entry point whose calls lead to it. The notes show those calls.", R"(
  %main = OpFunction %void None %fn
 %entry = OpLabel
  %done = OpFunctionCall %void %helper
          OpReturn
          OpFunctionEnd
%helper = OpFunction %void None %fn
 %start = OpLabel
          OpKill
          OpFunctionEnd)"};

Stages stages_holding(spv::StorageClass storage, const Target& target) {
  using enum spv::StorageClass;
  switch (storage) {
    case Output: return target.is_vulkan() ? stage::all & ~(stage::compute | stage::rays) : stage::all;
    case Workgroup: return target.is_vulkan() ? stage::workgroups : stage::all;
    case CallableDataKHR: return stage::ray_generation | stage::closest_hit | stage::miss | stage::callable;
    case IncomingCallableDataKHR: return stage::callable;
    case RayPayloadKHR: return stage::ray_generation | stage::closest_hit | stage::miss;
    case HitAttributeKHR: return stage::intersection | stage::any_hit | stage::closest_hit;
    case IncomingRayPayloadKHR: return stage::any_hit | stage::closest_hit | stage::miss;
    case ShaderRecordBufferKHR: return stage::rays;
    case TaskPayloadWorkgroupEXT: return stage::task | stage::mesh;
    default: return stage::all;
  }
}

constexpr Stages with_workgroups = stage::workgroups | stage::tessellation_control;

std::string_view vuid_of_stages(spv::StorageClass storage) {
  using enum spv::StorageClass;
  switch (storage) {
    case Output: return "None-04644";
    case Workgroup: return "None-04645";
    case CallableDataKHR: return "CallableDataKHR-04704";
    case IncomingCallableDataKHR: return "IncomingCallableDataKHR-04705";
    case RayPayloadKHR: return "RayPayloadKHR-04698";
    case HitAttributeKHR: return "HitAttributeKHR-04701";
    case IncomingRayPayloadKHR: return "IncomingRayPayloadKHR-04699";
    case ShaderRecordBufferKHR: return "ShaderRecordBufferKHR-07119";
    default: return "";
  }
}

class StageCheck {
 public:
  explicit StageCheck(const DeclarationsContext& context) : context_(context) {}

  void check(const Shader& shader) {
    const bool lacks_interlock =
        shader.stage == stage::fragment && context_.declarations.complete &&
        shader
            .modes_among(
                "PixelInterlockOrderedEXT PixelInterlockUnorderedEXT SampleInterlockOrderedEXT SampleInterlockUnorderedEXT ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT")
            .empty();
    // Outside a fragment shader, derivatives need a mode that groups the invocations.
    const bool lacks_groups = shader.stage == stage::compute && context_.declarations.complete &&
                              shader.modes_among("DerivativeGroupQuadsNV DerivativeGroupLinearNV").empty();
    // An earlier entry point of the same kind has judged the functions that it reached.
    const std::vector<const Summary*> reached = context_.calls.called_from(
        std::array{shader.entry.function().id()}, visited_[{shader.stage, lacks_interlock, lacks_groups}]);
    for (const Summary* summary : reached)
      for (const Op op : summary->limited_opcodes) {
        const Stages stages = stages_running(op);
        if (!(stages & shader.stage)) {
          report_opcode(shader, summary->function, op, fmt::format("is only for {}", either_of(stage_names(stages))));
        } else if (lacks_groups) {
          report_opcode(shader, summary->function, op,
                        "needs DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR in a compute shader");
        }
      }
    for (const Summary* summary : reached) {
      if (shader.stage == stage::mesh && summary->reads_mesh_output) report_output_read(shader, summary->function);
      if (summary->has_workgroup_barrier && context_.target.is_vulkan() && !(shader.stage & with_workgroups))
        report_workgroup_barrier(shader, summary->function);
      if (lacks_interlock && std::ranges::count(summary->limited_opcodes, Op::BeginInvocationInterlockEXT) > 0)
        report_opcode(shader, summary->function, Op::BeginInvocationInterlockEXT, "needs an interlock execution mode");
    }
    for (const auto& [id, user] : shader.used) {
      const Global& global = *context_.declarations.global(id);
      const Stages stages = stages_holding(global.storage, context_.target);
      if ((stages & shader.stage) || !reported_globals_.insert(id).second ||
          !context_.module.definition(user).reliable())
        continue;
      Finding& finding = context_.report(
          wrong_stage, chains_.first_use(user, id), "{} is in {}, which {} does not have{}", context_.model.name(id),
          global.storage_name(), shader.describe(context_.model), cited(vuid_of_stages(global.storage)));
      chains_.note(finding, shader, user);
      finding.note_definition(id, "declared here");
    }
  }

 private:
  std::string cited(std::string_view vuid) const {
    return context_.target.is_vulkan() && !vuid.empty() ? fmt::format(" (VUID-StandaloneSpirv-{})", vuid) : "";
  }

  void report_workgroup_barrier(const Shader& shader, Id function) {
    if (!reported_opcodes_.emplace(function, Op::ControlBarrier).second ||
        !context_.module.definition(function).reliable())
      return;
    const Inst barrier = find_in_function(context_.module, function,
                                          [&](Inst some) { return is_workgroup_barrier(context_.model, some); });
    const bool waits = barrier.op() == Op::ControlBarrier &&
                       context_.model.constant(BarrierScopes{barrier}.all().front().id()).bits() ==
                           static_cast<uint32_t>(spv::Scope::Workgroup);
    chains_.note(
        context_.report(wrong_stage, barrier.span(), "this barrier is for a workgroup, which {} does not have{}",
                        shader.describe(context_.model), cited(waits ? "None-04637" : "None-07321")),
        shader, function);
  }

  void report_output_read(const Shader& shader, Id function) {
    if (!reported_opcodes_.emplace(function, Op::Load).second || !context_.module.definition(function).reliable())
      return;
    const Inst load =
        find_in_function(context_.module, function, [&](Inst some) { return loads_output(context_.model, some); });
    chains_.note(context_.report(wrong_stage, load.span(), "this loads an output, which {} may only write{}",
                                 shader.describe(context_.model), cited("MeshEXT-07107")),
                 shader, function);
  }

  void report_opcode(const Shader& shader, Id function, Op op, const std::string& demand) {
    if (!reported_opcodes_.emplace(function, op).second || !context_.module.definition(function).reliable()) return;
    const Inst inst = find_in_function(context_.module, function, [&](Inst some) { return some.op() == op; });
    Finding& finding = context_.report(wrong_stage, inst.opcode_span(), "{} {}, but {} reaches it", name_of(op), demand,
                                       shader.describe(context_.model));
    finding.echoes = finding.causes = {fmt::format("{} in {}", demand, shader.describe(context_.model))};
    chains_.note(finding, shader, function);
  }

  const DeclarationsContext& context_;
  CallChains chains_{context_};
  std::set<std::pair<Id, Op>> reported_opcodes_;
  std::set<Id> reported_globals_;
  std::map<std::tuple<Stages, bool, bool>, CallGraph::Visited> visited_;
};

void check_stages(const DeclarationsContext& context) {
  StageCheck check(context);
  for (const Shader& shader : context.declarations.shaders)
    if (shader.stage != 0) check.check(shader);
}

}  // namespace

extern const Topic stages_topic{.rules = {&wrong_stage}, .check_declarations = check_stages};

}  // namespace spvflow
