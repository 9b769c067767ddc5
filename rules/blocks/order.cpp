#include <map>

#include "analysis/rewrite/block_order.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule block_before_dominator{"block-before-dominator", Severity::Error,
                                  "A block written above a block that always runs before it.",
                                  "Blocks are ordered so that a reader meets every definition before its uses.", R"(
 %entry = OpLabel
          OpBranch %work
%finish = OpLabel
          OpReturn
  %work = OpLabel
          OpBranch %finish)"};

void offer_move_below_dominator(Fixer& fixer, BlockId dominator) {
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  fixer.spend(dominator.value);
  std::vector<BlockId> moved;
  for (BlockId block(0); block < dominator; ++block.value)
    if (flow.dominators().dominates(dominator, block)) moved.push_back(block);
  if (moved.empty()) return;
  // Best below the blocks that branch to it, as long as that is above all that it dominates.
  BlockId wanted = dominator;
  for (const BlockId parent : flow.predecessors(moved[0]))
    if (!flow.is_back_edge({parent, moved[0]})) wanted = std::max(wanted, parent);
  const auto depends_on_moved = [&](BlockId block) {
    return std::ranges::any_of(moved,
                               [&](BlockId above) { return flow.structural_dominators().dominates(above, block); });
  };
  BlockId anchor = dominator;
  while (anchor < wanted && moved.size() < 16 && !depends_on_moved(BlockId(anchor.value + 1))) ++anchor.value;
  Patch& patch =
      fixer.offer(fmt::format("Move {} below {}", function.names(moved, ", ", 4), function.name(anchor)), Safety::Safe);
  for (const BlockId block : moved) move_block_below(patch, anchor, block);
}

void check_block_order(const Context& context) {
  const Flow& flow = context.structure.mended_flow();
  // A branch that cannot be read may be another way in.
  if (std::ranges::any_of(flow.graph().nodes, [](const Node& node) { return node.exit == Exit::Unknown; }) ||
      context.function.is_opaque())
    return;
  std::map<BlockId, Finding*> reported;
  Finding* topmost = nullptr;
  for (const BlockId block : flow.blocks()) {
    const BlockId dominator = flow.dominators().parent(block);
    if (!dominator || dominator < block) continue;
    const auto may_bypass = [&](BlockId holed) { return !flow.dominators().dominates(dominator, holed); };
    if (std::ranges::any_of(context.structure.holes().blocks(), may_bypass)) continue;
    Finding*& first = reported[dominator];
    if (first) {
      first->note(context.function.label_span(block), "this block must come below it too");
      continue;
    }
    Finding& finding = context.report(block_before_dominator, context.function.label_span(block),
                                      "{} must come below {}, which always runs before it", context.name(block),
                                      context.name(dominator));
    first = &finding.note(context.function.label_span(dominator), "its immediate dominator");
    if (flow.branches(dominator, block))
      finding.note(context.function.edge_span({dominator, block}), "it is entered from here");
    finding.fix([dominator](Fixer& fixer) { offer_move_below_dominator(fixer, dominator); })
        .blames(Cause::Kind::Structure);
    if (!topmost) topmost = &finding;
  }
  // Moves that each mend one would get in each other's way.
  constexpr size_t most_moved_one_by_one = 3;
  if (reported.size() <= most_moved_one_by_one) return;
  for (const auto& [dominator, finding] : reported) finding->fix({});
  topmost->fix([](Fixer& fixer) {
    put_blocks_in_order(fixer.offer("Move each block below its immediate dominator", Safety::Safe));
  });
}

}  // namespace

extern const Topic block_order_topic{.rules = {&block_before_dominator},
                                     .section = {{check_block_order, SectionHook::Reads::Graph}}};

}  // namespace spvflow
