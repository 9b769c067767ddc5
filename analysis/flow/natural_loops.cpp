#include "analysis/flow/natural_loops.h"

#include <algorithm>
#include <ranges>

namespace spvflow {

bool NaturalLoops::suffice_for(const Flow& flow) {
  return std::ranges::all_of(flow.cycle_edges(),
                             [&](Edge edge) { return flow.dominators().dominates(edge.to, edge.from); });
}

// Inner loops first. The walk back from a loop's back edges steps over each loop that is already found.
NaturalLoops::NaturalLoops(const Flow& flow, std::span<const BlockId> order) : innermost_(flow.size()) {
  Table<LoopId, LoopId> joined;
  const auto outermost = [&](LoopId loop) {
    while (joined[loop] != loop) loop = joined[loop] = joined[joined[loop]];
    return loop;
  };
  std::vector<BlockId> pending;
  for (const BlockId first : order | std::views::reverse) {
    for (const BlockId from : flow.predecessors(first))
      if (flow.dominators().dominates(first, from)) pending.push_back(from);
    if (pending.empty()) continue;
    const LoopId loop = innermost_[first] = loops_.add({first});
    joined.add(loop);
    while (!pending.empty()) {
      BlockId block = pending.back();
      pending.pop_back();
      if (!innermost_[block]) {
        innermost_[block] = loop;
      } else if (const LoopId inner = outermost(innermost_[block]); inner != loop) {
        loops_[inner].parent = joined[inner] = loop;
        loops_[loop].size += loops_[inner].size;
        block = header(inner);
      } else {
        continue;
      }
      for (const BlockId from : flow.predecessors(block))
        if (flow.reachable(from)) pending.push_back(from);
    }
  }
  number();
}

void NaturalLoops::number() {
  Table<LoopId, uint32_t> next_inside(size());
  uint32_t next_outside = 0;
  for (size_t i = size(); i-- > 0;) {
    Loop& loop = loops_[LoopId(i)];
    uint32_t& next = loop.parent ? next_inside[loop.parent] : next_outside;
    loop.entry = next;
    next += loop.size;
    next_inside[LoopId(i)] = loop.entry + 1;
  }
}

}  // namespace spvflow
