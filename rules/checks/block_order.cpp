#include <algorithm>
#include <map>

#include "rules/checks/checks.h"
#include "rules/fixes/blocks.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::block_before_dominator{
    "block-before-dominator", Severity::Error, "A block written above a block that always runs before it.",
    "Blocks are ordered so that a reader meets every definition before its uses.", R"(
 %entry = OpLabel
          OpBranch %work
%finish = OpLabel
          OpReturn
  %work = OpLabel
          OpBranch %finish)"};

void check_block_order(Context& context) {
  const Flow& flow = context.mended_flow();
  // A branch that cannot be read may be another way in.
  if (std::ranges::any_of(flow.graph().nodes, [](const Node& node) { return node.exit == Exit::Unknown; }) ||
      context.function.is_opaque())
    return;
  std::map<BlockId, size_t> reported;
  for (const BlockId block : flow.blocks()) {
    const BlockId dominator = flow.dominators().parent(block);
    if (!dominator || dominator < block) continue;
    const auto [first, is_new] = reported.try_emplace(dominator, context.findings.size());
    if (!is_new) {
      context.findings[first->second].note(context.function.label_span(block), "this block must come below it too");
      continue;
    }
    Finding& finding = context.report(rule::block_before_dominator, context.function.label_span(block),
                                      "{} must come below {}, which always runs before it", context.name(block),
                                      context.name(dominator));
    finding.note(context.function.label_span(dominator), "its immediate dominator");
    if (flow.branches(dominator, block))
      finding.note(context.function.edge_span({dominator, block}), "it is entered from here");
    finding.fix([dominator](Fixer& fixer) { offer_move_below_dominator(fixer, dominator); });
  }
}

}  // namespace spvflow
