#include "analysis/blame/segment.h"

#include <algorithm>

namespace spvflow {

Graph Segment::cut_from(const Flow& flow) const {
  Graph graph;
  if (first > 0) {
    graph.nodes.push_back({.exit = Exit::Branch});
    graph.targets.add(BlockId(1));
    graph.targets.close();
  }
  for (BlockId block(first); block.value <= last; ++block.value) {
    const bool is_cut = block.value == last && last + 1 < flow.size();
    const Node& node = flow.node(block);
    graph.nodes.push_back(
        is_cut ? Node{.exit = Exit::Leave}
               : Node{node.exit, node.merge_unknown, to_local(node.merge), to_local(node.continue_target)});
    if (!is_cut)
      for (const BlockId target : flow.targets(block)) graph.targets.add(to_local(target));
    graph.targets.close();
  }
  return graph;
}

std::vector<Segment> segments_of(const Flow& flow) {
  constexpr uint32_t shortest = 24;
  constexpr size_t worth_cutting = 400;
  const auto last = static_cast<uint32_t>(flow.size() - 1);
  if (flow.size() < worth_cutting) return {{0, last}};
  std::vector<int> edges_over(flow.size() + 1);
  for (const BlockId from : flow.blocks())
    for (const BlockId to : flow.structural_successors(from)) {
      ++edges_over[std::min(from, to).value + 1];
      --edges_over[to > from ? to.value : from.value + 1];
    }
  std::vector<Segment> segments{{0, last}};
  int over = 0;
  for (uint32_t i = 1; i < last; ++i) {
    over += edges_over[i];
    // A loop header cannot be the lost merge block or continue target of anything above it.
    const bool clean = flow.node(BlockId(i)).is_loop_header() || flow.merge_owner(BlockId(i));
    if (over > 0 || !clean || !flow.structurally_reachable(BlockId(i)) || i < segments.back().first + shortest)
      continue;
    segments.back().last = i;
    segments.push_back({i, last});
  }
  return segments;
}

}  // namespace spvflow
