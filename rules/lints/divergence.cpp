// Instructions that invocations must run together, in places that only some of them reach.

#include <map>

#include "analysis/flow/divergence/explanation.h"
#include "rules/core/left_unchecked.h"
#include "rules/core/topic.h"
#include "rules/lints/divergence_fixes.h"

namespace spvflow {
namespace {

using divergence::Evidence;
using divergence::Fact;
using divergence::FactKind;
using divergence::Question;
using divergence::Scope;

const Rule divergent_barrier{
    "divergent-barrier", Severity::Warning, "A workgroup barrier that not all invocations reach together.",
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
    "A derivative or implicit-lod sample that not all invocations of a quad reach together.",
    "It takes its neighbours' values, so the result is undefined if they went another way or were killed; spirv-val lets "
    "it through. It is only a hint where the branch rests on memory that invocations can write, which may well be the "
    "same for all.",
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
 %slope = OpDPdx %float %h
          OpReturn
          OpFunctionEnd)"};

const DiagnosticCode derivative_after_kill{divergent_derivative, "after-kill"};
const DiagnosticCode derivative_in_branch{divergent_derivative, "in-branch"};
const DiagnosticCode divergence_unchecked{rule::left_unchecked, "divergence"};

// The best evidence that invocations of the scope do not come together. What is merely unknown is not reported.
std::optional<Question> best_case(Divergence& divergence, divergence::Subject active_set, Scope scope) {
  if (!divergence.differs(active_set, {scope, Evidence::Possible})) return std::nullopt;
  return Question{scope,
                  divergence.differs(active_set, {scope, Evidence::Certain}) ? Evidence::Certain : Evidence::Possible};
}

Finding& explained(Finding& finding, const Module& module, divergence::Chain chain, Question question) {
  if (question.evidence != Evidence::Certain) finding.severity = Severity::Hint;
  for (divergence::Step& step : describe_steps(module, chain, Finding::most_notes))
    finding.note(step.span, std::move(step.text));
  return finding;
}

// One branch or kill is one mistake, however many instructions of a function it keeps invocations from.
class Reported {
 public:
  void add(const Fact& cause, Inst inst, Question question, Finding& finding) {
    findings_[key(cause, inst, question)] = &finding;
  }

  // True if the cause has a finding, which then gets a note here.
  bool adds_to_earlier(const Fact& cause, Inst inst, Question question) {
    const auto earlier = findings_.find(key(cause, inst, question));
    if (earlier == findings_.end()) return false;
    if (std::vector<Note>& notes = earlier->second->notes; notes.size() < 2 * Finding::most_notes)
      notes.push_back({opcode_span(inst), {}, "the same holds here"});
    return true;
  }

 private:
  using Key = std::tuple<const Fact*, const Section*, size_t>;

  static Key key(const Fact& cause, Inst inst, Question question) {
    return {&cause, inst.code().section, question.index()};
  }

  std::map<Key, Finding*> findings_;
};

void check_barrier(const ModuleContext& context, Divergence& divergence, Inst barrier, divergence::Subject active_set,
                   Reported& reported) {
  const Model model(context.module, *active_set.section);
  if (divergence::beyond_scope(model, barrier.id(0)) != divergence::differs::never) return;
  const std::optional<Question> question = best_case(divergence, active_set, Scope::Workgroup);
  if (!question) return;
  const std::vector<const Fact*> chain = divergence.chain(active_set, *question);
  const Fact* branch = first_of(chain, FactKind::Branch);
  if (branch && reported.adds_to_earlier(*branch, barrier, *question)) return;
  Finding& finding =
      context.report(divergent_barrier, opcode_span(barrier), "{} this barrier together: that depends on {}",
                     question->evidence == Evidence::Certain ? "not all invocations of the workgroup reach"
                                                             : "the invocations of the workgroup may not all reach",
                     describe_source(context.module, chain));
  if (branch) reported.add(*branch, barrier, *question, finding);
  explained(finding, context.module, chain, *question).fix([=, &divergence](Fixer& fixer) {
    offer_sinking(fixer, barrier, divergence, *question);
    offer_hoisting(fixer, barrier, divergence, *question);
  });
}

void check_derivative(const ModuleContext& context, Divergence& divergence, Inst inst, divergence::Subject active_set,
                      Reported& reported) {
  const std::optional<Question> question = best_case(divergence, active_set, Scope::Quad);
  if (!question) return;
  const std::vector<const Fact*> chain = divergence.chain(active_set, *question);
  // Only a kill that comes before the first branch in the chain is why invocations are missing here.
  const auto cause = std::ranges::find_if(
      chain, [](const Fact* fact) { return fact && (fact->kind == FactKind::Kill || fact->kind == FactKind::Branch); });
  const Inst kill = cause != chain.end() && (*cause)->kind == FactKind::Kill ? (*cause)->inst : Inst();
  if (kill && reported.adds_to_earlier(**cause, inst, *question)) return;
  Finding& finding =
      context.report(kill ? derivative_after_kill : derivative_in_branch, opcode_span(inst),
                     "{} needs its whole quad, but some of it {} {}: that depends on {}",
                     Model(context.module, *active_set.section).name(inst.result()),
                     question->evidence == Evidence::Certain ? "can" : "may",
                     kill ? "be killed first" : "go another way", describe_source(context.module, chain));
  if (kill) reported.add(**cause, inst, *question, finding);
  explained(finding, context.module, chain, *question).fix([=, &divergence](Fixer& fixer) {
    if (kill) offer_demotion(fixer, kill, inst);
    offer_hoisting(fixer, inst, divergence, *question);
    offer_explicit_lod(fixer, inst);
  });
}

void check_convergent_ops(const ModuleContext& context) {
  Divergence* const known = context.divergence();
  if (!known) return;
  Divergence& divergence = *known;
  for (const Section* function : divergence.functions_past_bound())
    context
        .report(
            divergence_unchecked, head_span(function->first()),
            "{} is not checked for divergent barriers and derivatives: too many of its values cross too many branches",
            context.module.ids().name(function->function_id()))
        .severity = Severity::Hint;
  Reported reported;
  for (const auto& [inst, active_set] : divergence.convergent_ops())
    (inst.op() == Op::ControlBarrier ? check_barrier : check_derivative)(context, divergence, inst, active_set,
                                                                         reported);
}

}  // namespace

extern const Topic divergence_topic{.rules = {&divergent_barrier, &divergent_derivative},
                                    .module = {check_convergent_ops}};

}  // namespace spvflow
