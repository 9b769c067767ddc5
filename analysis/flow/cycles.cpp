#include "analysis/flow/cycles.h"

#include <algorithm>
#include <set>

namespace spvflow {

// The cycle lies below the nearest block that dominates both ends, so the searches stay there.
std::vector<Edge> entries_of_cycle(const Flow& flow, Edge closing) {
  constexpr size_t most_blocks = 2048;
  const Dominators& tree = flow.dominators();
  if (!flow.reachable(closing.from) || tree.dominates(closing.to, closing.from)) return {};
  const BlockId top = tree.parent(closing.to);
  const auto reached = [&](auto neighbours, auto is_wanted) {
    std::set<BlockId> seen{closing.to};
    std::vector<BlockId> queue{closing.to};
    for (size_t i = 0; i < queue.size() && i < most_blocks; ++i)
      for (const BlockId next : neighbours(queue[i]))
        if (is_wanted(next) && seen.insert(next).second) queue.push_back(next);
    return queue.size() > most_blocks ? std::set<BlockId>() : seen;
  };
  const std::set<BlockId> before = reached([&](BlockId block) { return flow.predecessors(block); },
                                           [&](BlockId block) { return tree.strictly_dominates(top, block); });
  const std::set<BlockId> cycle = reached([&](BlockId block) { return flow.targets(block); },
                                          [&](BlockId block) { return before.contains(block); });
  if (!cycle.contains(closing.from)) return {};
  std::vector<Edge> entries;
  for (const BlockId block : cycle) {
    const auto sources = flow.predecessors(block);
    const auto outside = std::ranges::find_if(
        sources, [&](BlockId source) { return flow.reachable(source) && !cycle.contains(source); });
    if (outside != sources.end()) entries.push_back({*outside, block});
  }
  return entries;
}

}  // namespace spvflow
