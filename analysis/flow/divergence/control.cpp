#include "analysis/flow/divergence/control.h"

namespace spvflow::divergence {
namespace {

// The block that returns or kills at the end of an arm of a branch, if that is plain to see. It serves only to explain.
BlockId ending_of(const Flow& flow, BlockId arm) {
  constexpr int farthest = 8;
  BlockId block = arm;
  for (int step = 0; step < farthest && flow.dominators().dominates(arm, block); ++step) {
    const Node& node = flow.node(block);
    if (node.exit == Exit::Leave) return block;
    if (!node.is_header() && node.exit != Exit::Branch) break;
    block = node.is_header() ? node.merge : flow.targets(block).front();
  }
  return {};
}

}  // namespace

Control::Control(const Function& function, const NaturalLoops& loops, std::span<const BlockId> order,
                 std::span<const BlockId> exits, Dependences& graph, WorkBudget& budget)
    : function_(function),
      flow_(function.flow()),
      loops_(loops),
      post_dominators_(flow_.graph().targets, flow_.reversed_edges(), exits),
      graph_(graph),
      budget_(budget),
      repeats_(loops.size()),
      rounds_(loops.size()),
      arrives_(flow_.size()),
      reached_(flow_.size()),
      runs_(flow_.size()),
      way_in_(flow_.size()),
      last_climb_(flow_.size()) {
  graph.branches.resize(flow_.size());
  for (const BlockId block : order)
    if (const auto targets = flow_.targets(block);
        std::ranges::adjacent_find(targets, std::not_equal_to()) != targets.end())
      graph.branches[block] =
          graph.facts.add({FactKind::Branch, function.block(block).terminator, function.block(block).label.result()});
  for (size_t i = loops.size(); i-- > 0;) {
    const LoopId loop(i);
    repeats_[loop] = graph.facts.add({FactKind::LoopRepeat, function.block(loops.header(loop)).label});
    rounds_[loop] = graph.either(repeats_[loop], loops.parent(loop) ? rounds_[loops.parent(loop)] : FactId());
  }
  for (const BlockId block : order) add_block(block);
  for (const LoopId loop : loops.all()) {
    const BlockId header = loops.header(loop);
    BlockList<BlockId> latches;
    for (const BlockId from : flow_.predecessors(header))
      if (loops.contains(loop, from)) latches.push_back(from);
    graph.link(decisions(header, latches, header, DecisionKind::Route), repeats_[loop]);
    if (latches.size() > 1) way_in_[header] = graph.either(way_in_[header], repeats_[loop]);
  }
}

void Control::add_block(BlockId block) {
  if (const BlockId above = flow_.dominators().parent(block)) {
    BlockList<BlockId> sources;
    for (const BlockId from : flow_.predecessors(block))
      if (flow_.reachable(from) && !flow_.dominators().dominates(block, from)) sources.push_back(from);
    if (!post_dominators_.post_dominates(block, above))
      arrives_[block] = decisions(above, sources, block, DecisionKind::Arrival);
    if (sources.size() > 1) way_in_[block] = decisions(above, sources, block, DecisionKind::Route);
    reached_[block] = graph_.either(arrives_[block], reached_[above]);
  }
  const LoopId loop = loops_.innermost(block);
  runs_[block] = graph_.either(reached_[block], loop ? rounds_[loop] : FactId());
}

FactId Control::decisions(BlockId top, std::span<const BlockId> sources, BlockId target, DecisionKind kind) {
  // Once the target post-dominates a branch, that decides how the target is reached, but not whether.
  const auto counts = [&](BlockId block) {
    return kind == DecisionKind::Route || !post_dominators_.post_dominates(target, block);
  };
  const FactId all = graph_.facts.add({});
  ++climbs_;
  for (const BlockId source : sources) {
    if (counts(source)) {
      graph_.link(kind == DecisionKind::Arrival ? branch_towards({source, target}) : graph_.branches[source], all);
      for (LoopId left = loops_.innermost(source); left && !loops_.contains(left, target) && budget_.spend();
           left = loops_.parent(left))
        graph_.link(repeats_[left], all);
    }
    for (BlockId block = source;
         block != top && std::exchange(last_climb_[block], climbs_) != climbs_ && budget_.spend();
         block = flow_.dominators().parent(block))
      if (counts(flow_.dominators().parent(block))) graph_.link(arrives_[block], all);
  }
  return all;
}

FactId Control::branch_towards(Edge edge) {
  const FactId branch = graph_.branches[edge.from];
  const auto targets = flow_.targets(edge.from);
  if (!branch || targets.size() != 2) return branch;
  const BlockId other = targets[0] == edge.to ? targets[1] : targets[0];
  // What ends a merge block, or lies on every path from the branch, is no way out for just some.
  const BlockId last =
      flow_.predecessors(other).size() == 1 && !flow_.merge_owner(other) ? ending_of(flow_, other) : BlockId();
  if (!last || post_dominators_.post_dominates(last, edge.from)) return branch;
  const Inst ending = function_.block(last).terminator;
  const FactId departure =
      graph_.facts.add({Terminator{ending}.is_return() ? FactKind::EarlyReturn : FactKind::Kill, ending});
  graph_.link(branch, departure);
  return departure;
}

FactId Control::seen_after(LoopId loop, BlockId block, FactId fact) {
  const FactId after = graph_.facts.add({});
  graph_.link(fact, after);
  for (; loop && !loops_.contains(loop, block) && budget_.spend(); loop = loops_.parent(loop))
    graph_.link(repeats_[loop], after);
  graph_.facts[after].loop = loop;
  return after;
}

}  // namespace spvflow::divergence
