#include <set>

#include "rules/core/call_chains.h"
#include "rules/core/stage_rules.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const DiagnosticCode stage_lacks_opcode{rule::wrong_stage, "opcode"};
const DiagnosticCode stage_lacks_mode{rule::wrong_stage, "needs-mode"};
const DiagnosticCode stage_lacks_storage{rule::wrong_stage, "storage-class"};
const DiagnosticCode stage_reads_output{rule::wrong_stage, "reads-output", "VUID-StandaloneSpirv-MeshEXT-07107"};

Stages stages_holding(spv::StorageClass storage, const Target& target) {
  using enum spv::StorageClass;
  switch (storage) {
    case Output: return target.is_vulkan() ? stage::all & ~(stage::compute | stage::rays) : stage::all;
    case Workgroup: return target.is_vulkan() ? stage::workgroups : stage::all;
    case TileImageEXT: return target.is_vulkan() ? stage::fragment : stage::all;
    case CallableDataKHR: return stage::ray_generation | stage::closest_hit | stage::miss | stage::callable;
    case IncomingCallableDataKHR: return stage::callable;
    case RayPayloadKHR: return stage::ray_generation | stage::closest_hit | stage::miss;
    case HitAttributeKHR: return stage::intersection | stage::any_hit | stage::closest_hit;
    case IncomingRayPayloadKHR: return stage::any_hit | stage::closest_hit | stage::miss;
    case ShaderRecordBufferKHR: return stage::rays;
    case TaskPayloadWorkgroupEXT: return stage::task | stage::mesh;
    case HitObjectAttributeNV:
    case HitObjectAttributeEXT: return stage::ray_generation | stage::closest_hit | stage::miss;
    default: return stage::all;
  }
}

constexpr Stages with_derivatives = stage::fragment | stage::compute | stage::mesh | stage::task;

// spirv-val asks a derivative for its mode only once a capability for that mode is declared.
bool is_derivative_let_through(const Facts& facts, Op op) {
  return op >= Op::DPdx && op <= Op::FwidthCoarse && !facts.declares(spv::Capability::ComputeDerivativeGroupQuadsKHR) &&
         !facts.declares(spv::Capability::ComputeDerivativeGroupLinearKHR);
}

std::string_view vuid_of_stages(spv::StorageClass storage) {
  using enum spv::StorageClass;
  switch (storage) {
    case Output: return "VUID-StandaloneSpirv-None-04644";
    case Workgroup: return "VUID-StandaloneSpirv-None-04645";
    case TileImageEXT: return "VUID-StandaloneSpirv-None-08720";
    case CallableDataKHR: return "VUID-StandaloneSpirv-CallableDataKHR-04704";
    case IncomingCallableDataKHR: return "VUID-StandaloneSpirv-IncomingCallableDataKHR-04705";
    case RayPayloadKHR: return "VUID-StandaloneSpirv-RayPayloadKHR-04698";
    case HitAttributeKHR: return "VUID-StandaloneSpirv-HitAttributeKHR-04701";
    case IncomingRayPayloadKHR: return "VUID-StandaloneSpirv-IncomingRayPayloadKHR-04699";
    case ShaderRecordBufferKHR: return "VUID-StandaloneSpirv-ShaderRecordBufferKHR-07119";
    default: return "";
  }
}

// What a function may demand of its entry points.
constexpr Demand::Kind runs_opcode{"a stage that has the opcode"};
constexpr Demand::Kind reads_outputs{"outputs that can be read"};

bool is_for_some_stages(const Entry& opcode) { return stages_running(opcode) != stage::all; }

bool loads_output(const Model& model, Inst inst) {
  const Type pointer = inst.op() == Op::Load ? model.type_of(Load{inst}.pointer().id()) : Type();
  return pointer.is_pointer() && pointer.storage_class() == spv::StorageClass::Output;
}

void demand_stage(const Context& context, Inst inst) { context.demand({&runs_opcode, inst.op()}); }

void demand_readable_outputs(const Context& context, Inst inst) {
  if (loads_output(context.model, inst)) context.demand({&reads_outputs, Op::Load});
}

class StageCheck {
 public:
  explicit StageCheck(const DeclarationsContext& context) : context_(context) {}

  void check(const Shader& shader) {
    using enum spv::ExecutionMode;
    const bool lacks_interlock = shader.stage == stage::fragment && context_.declarations.complete &&
                                 shader
                                     .modes_among({PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT,
                                                   SampleInterlockOrderedEXT, SampleInterlockUnorderedEXT,
                                                   ShadingRateInterlockOrderedEXT, ShadingRateInterlockUnorderedEXT})
                                     .empty();
    // Outside a fragment shader, derivatives need a mode that groups the invocations.
    const bool lacks_groups = (shader.stage & stage::workgroups) && context_.declarations.complete &&
                              shader.modes_among({DerivativeGroupQuadsKHR, DerivativeGroupLinearKHR}).empty();
    // An earlier entry point of the same kind has judged the functions that it reached.
    const CallGraph::Functions reached = context_.calls.called_from(
        std::array{shader.entry.function().id()}, visited_[{shader.stage, lacks_interlock, lacks_groups}]);
    for (const Summary* summary : reached)
      for (const Demand& demand : summary->demands) {
        if (demand.kind == &reads_outputs && shader.stage == stage::mesh) report_output_read(shader, summary->function);
        if (demand.kind != &runs_opcode) continue;
        if (const Stages stages = stages_running(context_.module.grammar().opcode(demand.op));
            !(stages & shader.stage)) {
          report_opcode(stage_lacks_opcode, shader, summary->function, demand.op, stages,
                        fmt::format("is only for {}", either_of(stage_names(stages))));
        } else if (lacks_groups && stages == with_derivatives) {
          Finding* finding =
              report_opcode(stage_lacks_mode, shader, summary->function, demand.op, shader.stage,
                            "needs DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR outside a fragment shader");
          if (finding && is_derivative_let_through(context_.facts, demand.op)) finding->tolerate();
        } else if (lacks_interlock &&
                   is_one_of(demand.op, Op::BeginInvocationInterlockEXT, Op::EndInvocationInterlockEXT)) {
          report_opcode(stage_lacks_mode, shader, summary->function, demand.op, shader.stage,
                        "needs an interlock execution mode");
        }
      }
  }

  void check_storage(const Shader& shader) {
    for (const auto& [id, user] : shader.used) {
      const Global& global = *context_.declarations.global(id);
      const Stages stages = stages_holding(global.storage, context_.target);
      if ((stages & shader.stage) || !reported_globals_.insert(id).second ||
          !context_.module.definition(user).reliable())
        continue;
      Finding& finding =
          context_.report(stage_lacks_storage, chains_.first_use(user, id), "{} is in {}, which {} does not have",
                          context_.model.name(id), global.storage_name(), shader.describe(context_.model));
      finding.cite(std::string(vuid_of_stages(global.storage)));
      chains_.note(finding, shader, user);
      finding.note_definition(id, "declared here");
    }
  }

 private:
  void report_output_read(const Shader& shader, Id function) {
    if (!reported_opcodes_.emplace(function, Op::Load).second || !context_.module.definition(function).reliable())
      return;
    const Inst load =
        find_in_function(context_.module, function, [&](Inst some) { return loads_output(context_.model, some); });
    chains_.note(context_.report(stage_reads_output, load, "this loads an output, which {} may only write",
                                 shader.describe(context_.model)),
                 shader, function);
  }

  // One error serves all that want the same stages of one entry point. Null if there is no new finding.
  Finding* report_opcode(const DiagnosticCode& code, const Shader& shader, Id function, Op op, Stages wanted,
                         const std::string& demand) {
    if (!reported_opcodes_.emplace(function, op).second || !context_.module.definition(function).reliable())
      return nullptr;
    const Inst inst = find_in_function(context_.module, function, [&](Inst some) { return some.op() == op; });
    Finding& finding = context_.report(code, opcode_span(inst), "{} {}, but {} reaches it", name_of(inst), demand,
                                       shader.describe(context_.model));
    finding.once_for({Cause::Kind::Stage, shader.entry.function().id(), wanted});
    chains_.note(finding, shader, function);
    return &finding;
  }

  const DeclarationsContext& context_;
  CallChains chains_{context_};
  std::set<std::pair<Id, Op>> reported_opcodes_;
  std::set<Id> reported_globals_;
  std::map<std::tuple<Stages, bool, bool>, CallGraph::Visited> visited_;
};

void check_stages(const DeclarationsContext& context) {
  StageCheck check(context);
  const bool has_demands = context.calls.has_demands();
  for (const Shader& shader : context.declarations.plain_and_conditional_shaders()) {
    if (shader.stage == 0) continue;
    if (has_demands) check.check(shader);
    check.check_storage(shader);
  }
}

}  // namespace

extern const Topic stages_topic{.rules = {&rule::wrong_stage},
                                .instruction = {on(is_for_some_stages, demand_stage, Needs::SoundText),
                                                on({Op::Load}, demand_readable_outputs, Needs::SoundText)
                                                    .only(with_capability<spv::Capability::MeshShadingEXT>)},
                                .module = {check_stages},
                                .leaves_demands = true};

}  // namespace spvflow
