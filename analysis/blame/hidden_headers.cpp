#include "analysis/blame/hidden_headers.h"

#include <algorithm>
#include <set>

namespace spvflow {
namespace {

bool may_lack_only_a_hidden_line(const Function& function, const Holes& holes, const Violation& violation) {
  switch (violation.kind) {
    case ViolationKind::MissingSelectionMerge:
    case ViolationKind::SwitchWithoutMerge:
      return is_hole(function.section().previous(function.block(violation.block).terminator));
    case ViolationKind::BackEdgeToNonLoop:
    case ViolationKind::BranchToEntry: return static_cast<bool>(holes.first_in(violation.other));
    default: return false;
  }
}

// As if the block's hole opened a switch of one case, which the written code may leave for `merge`.
Graph with_hidden_switch(const Graph& written, BlockId holed, BlockId merge) {
  const BlockId rest(written.size());
  Graph graph{.nodes = written.nodes};
  graph.nodes.push_back(written.nodes[holed]);
  graph.nodes[holed] = {.exit = Exit::Switch, .merge = merge};
  for (const BlockId block : graph.blocks()) {
    for (const BlockId target : block == holed ? std::span(&rest, 1) : written.targets[block == rest ? holed : block])
      graph.targets.add(target);
    graph.targets.close();
  }
  return graph;
}

}  // namespace

HolesExplain holes_may_explain(const Function& function, const Holes& holes, std::span<const Violation> violations) {
  constexpr size_t most_trials = 64;
  const Flow& flow = function.flow();
  std::set<BlockId> undeclared;
  for (const Violation& violation : violations) {
    if (may_lack_only_a_hidden_line(function, holes, violation)) return HolesExplain::Maybe;
    if (violation.block)
      for (const BlockId target : flow.targets(violation.block))
        if (!flow.merge_owner(target) && !flow.continue_owner(target)) undeclared.insert(target);
  }
  if (undeclared.size() * holes.blocks().size() > most_trials * most_trials) return HolesExplain::TooManyToTry;
  size_t trials = 0;
  for (const BlockId merge : undeclared)
    for (const BlockId holed : holes.blocks()) {
      if (holed == merge || flow.node(holed).is_loop_header() || !flow.structural_dominators().dominates(holed, merge))
        continue;
      if (++trials > most_trials) return HolesExplain::TooManyToTry;
      if (find_violations(Flow(with_hidden_switch(flow.graph(), holed, merge)), FlowRules::Structured).size() <
          violations.size())
        return HolesExplain::Maybe;
    }
  return HolesExplain::No;
}

}  // namespace spvflow
