#include "analysis/rewrite/structurize/forward_graph.h"

#include <algorithm>
#include <ranges>

namespace spvflow::structurizing {
namespace {

DepthFirst walked(const Adjacency& edges) {
  DepthFirst walk(edges);
  walk.walk_from(Graph::entry);
  return walk;
}

}  // namespace

ForwardGraph::ForwardGraph(Attempt& attempt)
    : attempt_(attempt),
      blocks_(static_cast<uint32_t>(attempt.draft.size())),
      kept_(blocks_ + attempt.loops.size()),
      edges_(build_edges()),
      sources_(edges_.reversed()),
      walk_(walked(edges_)),
      dominators_(walk_, sources_),
      order_(walk_.postorder.rbegin(), walk_.postorder.rend()),
      work_below_(size()) {
  for (const BlockId node : order_ | std::views::reverse) {
    Work& work = work_below_[node] = std::max(work_below_[node], attempt.work_in(block_of(node)));
    if (const BlockId above = dominators_.parent(node)) work_below_[above] = std::max(work_below_[above], work);
  }
}

// A merge block lies in no loop that its header is not in, unless it starts that loop, and outside its header's own.
BlockId ForwardGraph::usable_merge(BlockId header) {
  const Flow& flow = attempt_.draft.original();
  const LoopId own = attempt_.heads_loop(header) ? attempt_.loop_of[header] : LoopId();
  BlockId merge = attempt_.draft.is_new(header) ? BlockId() : attempt_.constraints.merge[header];
  if (!merge) return {};

  const bool is_dead = !flow.reachable(merge);
  LoopId around = attempt_.loop_of[merge];
  if (around && std::ranges::binary_search(attempt_.loops[around].entries, merge) && !attempt_.holds(around, header)) {
    merge = attempt_.loops[around].header;
    around = attempt_.loops[around].parent;
  }
  const LoopId loop = attempt_.loop_of[header];
  const bool can_declare =
      own ? around != own
          : attempt_.draft.state(header).node.exit != Exit::Branch && (!loop || attempt_.loops[loop].latch != header);
  if (can_declare && attempt_.holds(around, header)) return merge;
  if (is_dead) attempt_.conflicting_headers.push_back(header);
  return {};
}

Adjacency ForwardGraph::build_edges() {
  Adjacency edges;
  for (const BlockId node : kept_.indices()) {
    const BlockId block = block_of(node);
    if (attempt_.live[block]) {
      if (!is_body(node) && (kept_[node] = usable_merge(block))) edges.add(kept_[node]);
      const LoopId loop = attempt_.loop_of[block];
      if (is_loop_header(node)) {
        // What is walked first comes last in the order.
        for (const BlockId follow : attempt_.loops[loop].follows | std::views::reverse) edges.add(follow);
        if (attempt_.loops[loop].continue_target != block) edges.add(attempt_.loops[loop].continue_target);
        edges.add(body_of(loop));
      } else {
        for (const Draft::Jump& jump : attempt_.draft.state(block).jumps)
          if (!loop || jump.target != attempt_.loops[loop].header) edges.add(jump.target);
      }
    }
    edges.close();
  }
  return edges;
}

}  // namespace spvflow::structurizing
