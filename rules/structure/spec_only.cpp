// Control flow that the specification forbids and spirv-val lets through.

#include "rules/core/topic.h"
#include "rules/structure/case_order.h"

namespace spvflow {
namespace {

const Rule duplicate_case_literal{
    "duplicate-case-literal", Severity::Warning, "An OpSwitch that lists one value twice.",
    "The specification forbids it and spirv-val lets it through, so drivers differ on which case runs.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpSwitch %n %merge 1 %a 1 %b
    %a = OpLabel
         OpBranch %merge
    %b = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule scattered_case_target{
    "scattered-case-target", Severity::Warning, "An OpSwitch that lists one case at places that are not consecutive.",
    "The specification wants all the literals of a case together. spirv-val lets this through.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpSwitch %n %merge 1 %a 2 %b 3 %a
    %a = OpLabel
         OpBranch %merge
    %b = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule zero_branch_weights{
    "zero-branch-weights", Severity::Warning, "A conditional branch whose weights are both zero.",
    "A probability is a weight divided by their sum, so the specification forbids this. spirv-val lets it through.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge 0 0
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule unstructured_branch{
    "unstructured-branch", Severity::Warning,
    "A two-way branch with no merge, where neither target is a break, continue or back edge.",
    "The specification wants an OpSelectionMerge here. spirv-val is content if another branch has named one of the targets.",
    R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %else
 %then = OpLabel
         OpBranchConditional %cond %else %tail
 %tail = OpLabel
         OpBranch %merge
 %else = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule loop_merge_outside_header{
    "loop-merge-outside-header", Severity::Warning,
    "A kernel's OpLoopMerge outside the block that the back edge goes to.",
    "The specification puts it in the loop's header. spirv-val does not check a kernel's structure, and the loop's controls may be lost.",
    R"(
         OpCapability Kernel
         OpCapability Addresses
         OpMemoryModel Physical64 OpenCL
         OpEntryPoint Kernel %main "main"
 %void = OpTypeVoid
   %fn = OpTypeFunction %void
 %bool = OpTypeBool
 %cond = OpSpecConstantTrue %bool
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpBranch %test
 %test = OpLabel
         OpLoopMerge %done %latch None
         OpBranchConditional %cond %latch %done
%latch = OpLabel
         OpBranch %loop
 %done = OpLabel
         OpReturn
         OpFunctionEnd)"};

constexpr std::string_view tolerated = "the specification forbids this, though spirv-val lets it through";

void check_case_literals(const Context& context, Terminator branch) {
  const std::optional<NumberType> type = context.model.type_of(branch.subject().id()).number();
  if (!type) return;
  std::vector<std::pair<uint64_t, size_t>> values;
  for (size_t slot = 1; slot < branch.target_count(); ++slot)
    if (const auto bits = literal_bits(branch.literal(slot), *type)) values.emplace_back(*bits, slot);
  std::ranges::sort(values);
  for (size_t i = 1; i < values.size(); ++i)
    if (const Operand again = branch.literal(values[i].second); values[i].first == values[i - 1].first)
      context.report(duplicate_case_literal, again, "the value {} is listed twice; {}", text_of(again), tolerated)
          .note(branch.literal(values[i - 1].second), "also listed here");
}

void check_case_targets(const Context& context, BlockId block, Terminator branch) {
  const auto targets = context.flow.targets(block);
  std::vector<std::pair<BlockId, size_t>> slots;
  for (size_t slot = 1; slot < targets.size(); ++slot)
    if (context.flow.is_case(targets[slot]) && targets[slot] != targets[slot - 1])
      slots.emplace_back(targets[slot], slot);
  if (targets.size() > 1 && targets[0] == targets[1] && context.flow.is_case(targets[1]))
    slots.emplace_back(targets[1], 1);
  std::ranges::sort(slots);
  const auto repeat = std::ranges::adjacent_find(slots, {}, &std::pair<BlockId, size_t>::first);
  if (repeat == slots.end()) return;
  context
      .report(scattered_case_target, branch.target(repeat[1].second),
              "other cases stand between the literals of {}; {}", context.name(repeat->first), tolerated)
      .note(branch.target(repeat->second), "first listed here")
      .fix([block](Fixer& fixer) { offer_case_order(fixer, block); });
}

void check_two_way_branch(const Context& context, BlockId block, Terminator branch) {
  const Flow& flow = context.flow;
  if (const auto weights = branch.weights();
      weights.size() >= 2 && weights[0].number() == 0U && weights[1].number() == 0U)
    context.report(zero_branch_weights, Span(weights[0]).through(weights[1]), "both weights are zero; {}", tolerated)
        .fix([branch](Fixer& fixer) {
          fixer.offer("Remove the weights", Safety::Safe).remove(branch.weights()[0]).remove(branch.weights()[1]);
        });
  const auto targets = flow.targets(block);
  const bool has_selection = flow.node(block).is_header() && !flow.node(block).is_loop_header();
  if (!context.facts.shader || has_selection || targets[0] == targets[1] || !flow.structurally_reachable(block)) return;
  const auto is_structured = [&](BlockId target) {
    return flow.merge_owner(target) || flow.continue_owner(target) || flow.is_back_edge({block, target});
  };
  if (std::ranges::none_of(targets, is_structured))
    context.report(unstructured_branch, opcode_span(branch.inst),
                   "this branch has no OpSelectionMerge, and neither {} nor {} is a break, continue or back edge; {}",
                   context.name(targets[0]), context.name(targets[1]), tolerated);
}

void check_kernel_loop(const Context& context, BlockId block) {
  const Flow& flow = context.flow;
  const auto closes_cycle = [&](BlockId from, BlockId to) { return flow.dominators().dominates(to, from); };
  const BlockId continue_target = flow.node(block).continue_target;
  if (!flow.reachable(continue_target) ||
      std::ranges::any_of(flow.predecessors(block), [&](BlockId from) { return closes_cycle(from, block); }))
    return;
  const Inst merge = context.function.block(block).merge;
  Finding& finding = context.report(loop_merge_outside_header, opcode_span(merge),
                                    "no back edge goes to {}, so this OpLoopMerge is not in the loop's header; {}",
                                    context.name(block), tolerated);
  for (const BlockId header : flow.targets(continue_target))
    if (closes_cycle(continue_target, header) && !flow.node(header).is_header())
      finding
          .note(context.function.edge_span({continue_target, header}), "the back edge goes to " + context.name(header))
          .fix([merge, header](Fixer& fixer) {
            const Function& function = fixer.function();
            fixer.offer("Move the OpLoopMerge to " + function.name(header), Safety::Unsafe)
                .move_after(function.section().previous(function.block(header).terminator), merge, merge);
          });
}

void check_spec_only_flow(const Context& context, BlockId block) {
  if (!context.is_well_formed()) return;
  const Node& node = context.flow.node(block);
  const Terminator branch = context.function.terminator(block);
  if (node.exit == Exit::Conditional) check_two_way_branch(context, block, branch);
  if (node.exit == Exit::Switch) {
    check_case_literals(context, branch);
    if (context.facts.shader) check_case_targets(context, block, branch);
  }
  if (node.is_loop_header() && !context.facts.shader) check_kernel_loop(context, block);
}

}  // namespace

extern const Topic spec_only_topic{.rules = {&duplicate_case_literal, &scattered_case_target, &zero_branch_weights,
                                             &unstructured_branch, &loop_merge_outside_header},
                                   .instruction = {on_blocks<check_spec_only_flow>()}};

}  // namespace spvflow
