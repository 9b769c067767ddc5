// Scopes, barriers and interpolation that only some stages have.

#include <set>

#include "rules/core/call_chains.h"
#include "rules/core/stage_rules.h"
#include "rules/core/type_words.h"
#include "rules/operations/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode split_barrier_stage{rule::wrong_stage, "split-barrier",
                                         "VUID-StandaloneSpirv-SplitBarrierEXT-13552"};
const DiagnosticCode early_barrier_stage{rule::wrong_stage, "barrier-before-1-3"};
const DiagnosticCode workgroup_wait_stage{rule::wrong_stage, "workgroup-execution-scope",
                                          "VUID-StandaloneSpirv-OpControlBarrier-04682"};
const DiagnosticCode workgroup_memory_stage{rule::wrong_stage, "workgroup-memory-scope",
                                            "VUID-StandaloneSpirv-None-07321"};
const DiagnosticCode patch_memory_scope{rule::wrong_stage, "workgroup-memory-scope-of-patch",
                                        "VUID-StandaloneSpirv-ExecutionModel-07320"};
const DiagnosticCode shader_call_stage{rule::wrong_stage, "shader-call-scope", "VUID-StandaloneSpirv-None-04640"};
const DiagnosticCode interpolation_stage{rule::wrong_stage, "interpolation"};

// The scope just before the memory semantics. Absent if there are none.
Operand memory_scope_of(Inst inst) {
  for (const Operand operand : operands_of(inst))
    if (operand.kind() == WordKind::MemorySemantics) return {inst, operand.position - 1};
  return {};
}

bool is_scope(const Model& model, Operand operand, spv::Scope scope) {
  return operand && model.constant(operand.id()).bits() == static_cast<uint32_t>(scope);
}

bool is_split_barrier(const Model& /*model*/, Inst inst) {
  return is_one_of(inst.op(), Op::ControlBarrierArriveEXT, Op::ControlBarrierWaitEXT);
}
bool is_control_barrier(const Model& /*model*/, Inst inst) { return inst.op() == Op::ControlBarrier; }
bool waits_for_workgroup(const Model& model, Inst inst) {
  return inst.op() == Op::ControlBarrier && is_scope(model, {inst, 0}, spv::Scope::Workgroup);
}
template <spv::Scope Wanted>
bool has_memory_scope(const Model& model, Inst inst) {
  return is_scope(model, memory_scope_of(inst), Wanted);
}
bool interpolates(const Model& /*model*/, Inst inst) {
  return inst.op() == Op::ExtInst && is_one_of(Extended{inst}.as_glsl(), GLSLstd450InterpolateAtCentroid,
                                               GLSLstd450InterpolateAtSample, GLSLstd450InterpolateAtOffset);
}

struct OperationLimit {
  Demand::Kind demand;  // its name follows that of the instruction in the message
  const DiagnosticCode* code;
  bool (*applies)(const Model&, Inst);
  Stages stages;
  bool only_in_vulkan = false;
  Versions versions = every_version;
};

constexpr Stages stages_with_barriers = stage::workgroups | stage::tessellation_control;

// An instruction that breaks several is reported for the first.
constexpr std::array operation_limits = {
    OperationLimit{{"is only for"}, &interpolation_stage, interpolates, stage::fragment},
    OperationLimit{{"is only for"}, &split_barrier_stage, is_split_barrier, stage::compute | stage::kernel},
    OperationLimit{{"waits for a workgroup, so it is only for"},
                   &workgroup_wait_stage,
                   waits_for_workgroup,
                   stages_with_barriers,
                   true},
    OperationLimit{{"with the memory scope Workgroup is only for"},
                   &workgroup_memory_stage,
                   has_memory_scope<spv::Scope::Workgroup>,
                   stages_with_barriers,
                   true},
    OperationLimit{{"with the memory scope Workgroup, under the memory model GLSL450, is only for"},
                   &patch_memory_scope,
                   has_memory_scope<spv::Scope::Workgroup>,
                   stage::workgroups,
                   true},
    OperationLimit{{"with the memory scope ShaderCallKHR is only for"},
                   &shader_call_stage,
                   has_memory_scope<spv::Scope::ShaderCallKHR>,
                   stage::rays,
                   true},
    OperationLimit{{"before SPIR-V 1.3 is only for"},
                   &early_barrier_stage,
                   is_control_barrier,
                   stages_with_barriers | stage::kernel,
                   false,
                   before_version(3)}};

bool has_memory_semantics(const Entry& opcode) {
  return std::ranges::count(opcode.operands, WordKind::MemorySemantics, &OperandSpec::kind) > 0;
}

void demand_stages_of_scopes(const Context& context, Inst inst) {
  for (const OperationLimit& limit : operation_limits)
    if ((!limit.only_in_vulkan || context.target.is_vulkan()) && context.target.may_be(limit.versions) &&
        limit.applies(context.model, inst))
      context.demand({&limit.demand, Op::Nop});
}

void demand_stage_of_interpolation(const Context& context, Inst inst) {
  if (interpolates(context.model, inst)) context.demand({&operation_limits.front().demand, Op::Nop});
}

class OperationStageCheck {
 public:
  explicit OperationStageCheck(const DeclarationsContext& context) : context_(context) {}

  void check(const Shader& shader) {
    // An earlier entry point of the same stage has judged the functions that it reached.
    for (const Summary* summary :
         context_.calls.called_from(std::array{shader.entry.function().id()}, visited_[shader.stage]))
      for (const OperationLimit& limit : operation_limits)
        if ((limit.stages & shader.stage) == 0 &&
            std::ranges::count(summary->demands, &limit.demand, &Demand::kind) > 0 &&
            (limit.code != &patch_memory_scope || has_glsl_memory_model()))
          report(shader, summary->function, limit);
  }

 private:
  bool has_glsl_memory_model() {
    if (has_glsl_memory_model_) return *has_glsl_memory_model_;
    for (const Inst inst : context_.declarations.section.code)
      if (inst.op() == Op::MemoryModel)
        return has_glsl_memory_model_.emplace(names(MemoryModel{inst}.model(), spv::MemoryModel::GLSL450));
    return has_glsl_memory_model_.emplace(false);
  }

  void report(const Shader& shader, Id function, const OperationLimit& limit) {
    if (!context_.module.definition(function).reliable()) return;
    const Inst inst =
        find_in_function(context_.module, function, [&](Inst some) { return limit.applies(context_.model, some); });
    // What holds only in some versions does not stand in for what holds in all.
    const bool is_certain = context_.target.version || limit.versions == every_version;
    if (!reported_.emplace(function, inst.first_word(), is_certain).second) return;
    Finding& finding =
        context_.report(*limit.code, opcode_span(inst), "{} {} {}, but {} reaches it", operation_of(inst).name,
                        limit.demand.name, either_of(stage_names(limit.stages)), shader.describe(context_.model));
    finding.versions = limit.versions;
    // The sentence on barriers leaves this one stage out.
    if (limit.code == &workgroup_wait_stage && shader.stage == stage::callable)
      finding.cite("VUID-StandaloneSpirv-None-04637");
    if (is_certain) finding.once_for({Cause::Kind::Stage, shader.entry.function().id(), limit.stages});
    chains_.note(finding, shader, function);
  }

  const DeclarationsContext& context_;
  CallChains chains_{context_};
  std::map<Stages, CallGraph::Visited> visited_;
  std::set<std::tuple<Id, size_t, bool>> reported_;
  std::optional<bool> has_glsl_memory_model_;
};

void check_operation_stages(const DeclarationsContext& context) {
  if (!context.calls.has_demands()) return;
  OperationStageCheck check(context);
  for (const Shader& shader : context.declarations.plain_and_conditional_shaders())
    if (shader.stage != 0) check.check(shader);
}

}  // namespace

extern const Topic operation_stages_topic{
    .instruction = {on(has_memory_semantics, demand_stages_of_scopes, Needs::SoundText),
                    on({Op::ExtInst}, demand_stage_of_interpolation, Needs::SoundText)},
    .module = {check_operation_stages},
    .leaves_demands = true};

}  // namespace spvflow
