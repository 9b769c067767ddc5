
#include "rules/core/flow_fixes.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule bad_reconvergence{
    "bad-reconvergence", Severity::Error, "Paths that join where MaximallyReconvergesKHR does not let them.",
    "In every function that such an entry point reaches, a conditional branch has two different targets, and only loop "
    "headers, merge blocks, continue targets and switch targets have several predecessors.",
    R"(
         OpCapability Shader
         OpExtension "SPV_KHR_maximal_reconvergence"
         OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %main "main"
         OpExecutionMode %main LocalSize 1 1 1
         OpExecutionMode %main MaximallyReconvergesKHR
 %void = OpTypeVoid
   %fn = OpTypeFunction %void
 %bool = OpTypeBool
 %cond = OpSpecConstantTrue %bool
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %else
 %then = OpLabel
         OpBranch %else
 %else = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn
         OpFunctionEnd)"};

const DiagnosticCode reconverging_equal_targets{bad_reconvergence, "equal-targets"};
const DiagnosticCode reconverging_join{bad_reconvergence, "join"};

void check_reconvergence(const Context& context) {
  const Flow& flow = context.flow;
  if (context.facts.reconverging_entry_points.empty() || !context.is_well_formed()) return;

  for (const BlockId block : flow.blocks()) {
    const auto targets = flow.targets(block);
    const bool reported_for_version = context.version.value_or(0) >= 6;
    if (flow.node(block).exit == Exit::Conditional && targets[0] == targets[1] && !reported_for_version)
      context
          .report(reconverging_equal_targets, context.function.terminator(block).target(1),
                  "under MaximallyReconvergesKHR the two targets must differ; use OpBranch")
          .fix([block, target = targets[0]](Fixer& fixer) { offer_plain_branch(fixer, block, target, Safety::Safe); })
          .reached_from = context.facts.reconverging_entry_points;
    const auto sources = flow.predecessors(block);
    if (sources.size() < 2 || flow.node(block).is_loop_header() || flow.merge_owner(block) ||
        flow.continue_owner(block) ||
        std::ranges::any_of(sources, [&](BlockId source) { return flow.node(source).exit == Exit::Switch; }))
      continue;
    Finding& finding = context.report(
        reconverging_join, context.function.label_span(block),
        "paths join at {}; under MaximallyReconvergesKHR they may join only at a merge block, continue target, loop header or case",
        context.name(block));
    finding.blames(Cause::Kind::Structure).reached_from = context.facts.reconverging_entry_points;
    for (const BlockId source : sources)
      finding.note(context.function.edge_span({source, block}), "one arrives from here");
  }
}

}  // namespace

extern const Topic reconvergence_topic{.rules = {&bad_reconvergence},
                                       .section = {{check_reconvergence, SectionHook::Reads::Graph}}};

}  // namespace spvflow
