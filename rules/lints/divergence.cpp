// Instructions that invocations must run together, in places that only some of them reach.

#include <map>

#include "analysis/flow/divergence/explanation.h"
#include "rules/core/topic.h"
#include "rules/lints/attendance.h"
#include "rules/lints/concerns.h"
#include "rules/lints/divergence_fixes.h"
#include "rules/lints/neighbours.h"

namespace spvflow {
namespace {

using divergence::Evidence;
using divergence::Fact;
using divergence::FactKind;
using divergence::Question;
using divergence::Scope;

const Rule divergent_barrier{
    "divergent-barrier", Severity::Warning,
    "A barrier, a group operation or OpSetMeshOutputsEXT that not all invocations of its scope reach together.",
    "Those that reach it wait for the rest, which can hang the device; spirv-val lets it through. It is only a hint where "
    "the branch rests on memory that invocations can write, which may well be the same for all.",
    R"(
             OpCapability Shader
             OpMemoryModel Logical GLSL450
             OpEntryPoint GLCompute %main "main" %index
             OpExecutionMode %main LocalSize 64 1 1
             OpDecorate %index BuiltIn LocalInvocationIndex
     %void = OpTypeVoid
       %fn = OpTypeFunction %void
     %bool = OpTypeBool
     %uint = OpTypeInt 32 0
    %input = OpTypePointer Input %uint
    %index = OpVariable %input Input
    %count = OpConstant %uint 20
%workgroup = OpConstant %uint 2
   %shared = OpConstant %uint 264
     %main = OpFunction %void None %fn
    %entry = OpLabel
     %lane = OpLoad %uint %index
     %busy = OpULessThan %bool %lane %count
             OpSelectionMerge %done None
             OpBranchConditional %busy %work %done
     %work = OpLabel
             OpControlBarrier %workgroup %workgroup %shared
             OpBranch %done
     %done = OpLabel
             OpReturn
             OpFunctionEnd)"};

const Rule divergent_derivative{
    "divergent-derivative", Severity::Warning,
    "A derivative, implicit-lod sample or quad operation that not all invocations of a quad reach together.",
    "It takes its neighbours' values, so the result is undefined if they went another way or were killed; spirv-val lets "
    "it through. It is only a hint where the neighbours computed the operand before they parted, where the branch rests "
    "on memory that invocations can write, or where whole quads of a primitive part.",
    R"(
          OpCapability Shader
          OpMemoryModel Logical GLSL450
          OpEntryPoint Fragment %main "main" %height
          OpExecutionMode %main OriginUpperLeft
          OpDecorate %height Location 0
  %void = OpTypeVoid
    %fn = OpTypeFunction %void
  %bool = OpTypeBool
 %float = OpTypeFloat 32
 %input = OpTypePointer Input %float
%height = OpVariable %input Input
   %sea = OpConstant %float 0
  %main = OpFunction %void None %fn
 %entry = OpLabel
     %h = OpLoad %float %height
   %wet = OpFOrdLessThan %bool %h %sea
          OpSelectionMerge %land None
          OpBranchConditional %wet %water %land
 %water = OpLabel
          OpKill
  %land = OpLabel
  %area = OpFMul %float %h %h
 %slope = OpDPdx %float %area
          OpReturn
          OpFunctionEnd)"};

const DiagnosticCode derivative_after_kill{divergent_derivative, "after-kill"};
const DiagnosticCode derivative_in_branch{divergent_derivative, "in-branch"};
const DiagnosticCode derivative_in_primitive{divergent_derivative, "in-primitive"};

// The best evidence that invocations of the scope do not come together. What is merely unknown is not reported.
std::optional<Question> best_case(Divergence& divergence, divergence::Subject active_set, Scope scope) {
  if (!divergence.differs(active_set, {scope, Evidence::Possible})) return std::nullopt;
  return Question{scope,
                  divergence.differs(active_set, {scope, Evidence::Certain}) ? Evidence::Certain : Evidence::Possible};
}

Finding& explained(Finding& finding, const Module& module, divergence::Chain chain, Severity severity) {
  finding.severity = severity;
  for (divergence::Step& step : describe_steps(module, chain, Finding::most_notes - finding.notes.size()))
    finding.note(step.span, std::move(step.text));
  return finding;
}

// One branch or kill is one mistake, however many instructions of a function it keeps invocations from.
class Reported {
 public:
  void add(const Fact& cause, Inst inst, Severity severity, Finding& finding) {
    findings_[{&cause, &inst.section(), severity}] = &finding;
  }

  // True if the cause has a finding, which then gets a note here.
  bool adds_to_earlier(const Fact& cause, Inst inst, Severity severity) {
    const auto earlier = findings_.find({&cause, &inst.section(), severity});
    if (earlier == findings_.end()) return false;
    if (std::vector<Note>& notes = earlier->second->notes; notes.size() < 2 * Finding::most_notes)
      notes.push_back({opcode_span(inst), {}, "the same holds here"});
    return true;
  }

 private:
  std::map<std::tuple<const Fact*, const Section*, Severity>, Finding*> findings_;
};

// Whose invocations must all come. In a shader, an operation of a subgroup works among those that do.
std::optional<Scope> scope_awaited(const Model& model, Inst inst) {
  if (convergence_of(inst.opcode()) == Convergence::Workgroup) return Scope::Workgroup;
  const divergence::Questions beyond = divergence::beyond_scope(model, inst.id(first_argument_of(inst)));
  if (beyond == divergence::differs::never) return Scope::Workgroup;
  return beyond == divergence::differs::between_subgroups && !model.facts().shader ? std::optional(Scope::Subgroup)
                                                                                   : std::nullopt;
}

void check_collective(const ModuleContext& context, Divergence& divergence, Inst inst, divergence::Subject active_set,
                      Attendance& attendance, Reported& reported) {
  const std::optional<Scope> scope = scope_awaited(Model(context.module, *active_set.section), inst);
  const std::optional<Question> question = scope ? best_case(divergence, active_set, *scope) : std::nullopt;
  const bool shows_hints = context.shows_hints_of(divergent_barrier);
  if (!question || (question->evidence != Evidence::Certain && !shows_hints)) return;
  Attendance::Seen seen = attendance.at(inst, shows_hints ? Attendance::Effort::Full : Attendance::Effort::FirstRun);
  if (seen.who == Attendance::Who::All || (seen.who == Attendance::Who::AllIfAssumed && !shows_hints)) return;
  const bool is_certain = question->evidence == Evidence::Certain && seen.who == Attendance::Who::NotKnown;
  const Severity severity = is_certain ? Severity::Warning : Severity::Hint;
  const std::vector<const Fact*> chain = divergence.chain(active_set, *question);
  const Fact* branch = first_of(chain, FactKind::Branch);
  if (branch && reported.adds_to_earlier(*branch, inst, severity)) return;
  const std::string_view group = scope == Scope::Workgroup ? "the workgroup" : "a subgroup";
  Finding& finding =
      context.report(divergent_barrier, opcode_span(inst), "{} this {} together: that depends on {}",
                     is_certain ? fmt::format("not all invocations of {} reach", group)
                                : fmt::format("the invocations of {} may not all reach", group),
                     is_control_barrier(inst) ? "barrier" : name_of(inst), describe_source(context.module, chain));
  if (!seen.note.empty()) finding.note(opcode_span(inst), std::move(seen.note));
  if (branch) reported.add(*branch, inst, severity, finding);
  explained(finding, context.module, chain, severity).fix([=, &divergence](Fixer& fixer) {
    if (is_control_barrier(inst)) offer_sinking(fixer, inst, divergence, *question);
    offer_hoisting(fixer, inst, divergence, *question);
  });
}

void check_derivative(const ModuleContext& context, Divergence& divergence, Inst inst, divergence::Subject active_set,
                      Reported& reported) {
  std::optional<Question> question = best_case(divergence, active_set, Scope::Quad);
  const bool is_by_primitive =
      !question && divergence.derives_by_primitive() && convergence_of(inst.opcode()) == Convergence::Derivative;
  if (is_by_primitive) question = best_case(divergence, active_set, Scope::Primitive);
  if (!question) return;
  const std::vector<const Fact*> chain = divergence.chain(active_set, *question);
  // Only a kill that comes before the first branch in the chain is why invocations are missing here.
  const auto cause = std::ranges::find_if(
      chain, [](const Fact* fact) { return fact && (fact->kind == FactKind::Kill || fact->kind == FactKind::Branch); });
  const Inst kill = cause != chain.end() && (*cause)->kind == FactKind::Kill ? (*cause)->inst : Inst();
  const bool is_certain = question->evidence == Evidence::Certain;
  const bool is_apart = !is_by_primitive && is_computed_apart(context.module, divergence, inst, kill, *question);
  const Severity severity = is_certain && is_apart ? Severity::Warning : Severity::Hint;
  if (severity == Severity::Hint && !context.shows_hints_of(divergent_derivative)) return;
  if (kill && reported.adds_to_earlier(**cause, inst, severity)) return;
  const Model model(context.module, *active_set.section);
  const DiagnosticCode& in_quad = kill ? derivative_after_kill : derivative_in_branch;
  Finding& finding =
      context.report(is_by_primitive ? derivative_in_primitive : in_quad, opcode_span(inst),
                     "{} needs its whole {}, but some of it {} {}: that depends on {}", model.name(inst.result()),
                     is_by_primitive ? "primitive without QuadDerivativesKHR" : "quad", is_certain ? "can" : "may",
                     kill ? "be killed first" : "go another way", describe_source(context.module, chain));
  if (const Operand operand = operand_from_neighbours(inst); operand && !is_by_primitive && !is_apart)
    finding.note(operand, fmt::format("the neighbours had {} before they parted, so many devices still get it right",
                                      model.name(operand.id())));
  if (kill) reported.add(**cause, inst, severity, finding);
  explained(finding, context.module, chain, severity).fix([=, &divergence](Fixer& fixer) {
    if (kill) offer_demotion(fixer, kill, inst);
    offer_hoisting(fixer, inst, divergence, *question);
    offer_explicit_lod(fixer, inst);
  });
}

void check_convergent_ops(const ModuleContext& context) {
  Divergence* const known = context.divergence();
  if (!known) return;
  Divergence& divergence = *known;
  report_untraced_functions(context, divergence);
  Attendance attendance(context);
  Reported reported;
  for (const auto& [inst, active_set] : divergence.convergent_ops())
    if (is_one_of(convergence_of(inst.opcode()), Convergence::Scoped, Convergence::Workgroup)) {
      check_collective(context, divergence, inst, active_set, attendance, reported);
    } else {
      check_derivative(context, divergence, inst, active_set, reported);
    }
}

}  // namespace

extern const Topic divergence_topic{.rules = {&divergent_barrier, &divergent_derivative},
                                    .module = {check_convergent_ops}};

}  // namespace spvflow
