#include "analysis/flow/dominators.h"

#include <algorithm>
#include <utility>

namespace spvflow {
namespace {

// Lengauer and Tarjan's algorithm with path compression, on preorder numbers throughout.
class SemiDominators {
 public:
  SemiDominators(const DepthFirst& walk, const Adjacency& predecessors) : vertices_(walk.preorder.size()) {
    const auto count = static_cast<uint32_t>(vertices_.size());
    for (uint32_t v = 0; v < count; ++v) vertices_[v].semi = vertices_[v].best = v;
    for (uint32_t w = count; w-- > 1;) {
      Vertex& vertex = vertices_[w];
      for (const BlockId predecessor : predecessors[walk.preorder[w]])
        if (const uint32_t v = walk.number[predecessor]; v != DepthFirst::unseen)
          vertex.semi = std::min(vertex.semi, v <= w ? v : vertices_[least_on_path(v)].semi);
      const uint32_t parent = vertex.ancestor = walk.parent[w];
      // Most blocks are settled here: no path can get round a parent that is also the semidominator.
      if (vertex.semi == parent) {
        vertex.dominator = parent;
      } else {
        vertex.next_in_bucket = std::exchange(vertices_[vertex.semi].bucket, w);
      }
      for (uint32_t v = std::exchange(vertices_[parent].bucket, none); v != none; v = vertices_[v].next_in_bucket) {
        const uint32_t least = least_on_path(v);
        vertices_[v].dominator = vertices_[least].semi < vertices_[v].semi ? least : parent;
      }
    }
    for (uint32_t w = 1; w < count; ++w)
      if (Vertex& vertex = vertices_[w]; vertex.dominator != vertex.semi)
        vertex.dominator = vertices_[vertex.dominator].dominator;
  }

  uint32_t dominator(size_t number) const { return vertices_[number].dominator; }

 private:
  static constexpr uint32_t none = UINT32_MAX;
  struct Vertex {
    uint32_t semi = 0;
    uint32_t best = 0;
    uint32_t ancestor = none;
    uint32_t dominator = 0;
    uint32_t bucket = none;
    uint32_t next_in_bucket = none;
  };

  uint32_t least_on_path(uint32_t v) {
    for (uint32_t u = v; vertices_[vertices_[u].ancestor].ancestor != none; u = vertices_[u].ancestor)
      path_.push_back(u);
    for (; !path_.empty(); path_.pop_back()) {
      Vertex& vertex = vertices_[path_.back()];
      const Vertex& above = vertices_[vertex.ancestor];
      if (vertices_[above.best].semi < vertices_[vertex.best].semi) vertex.best = above.best;
      vertex.ancestor = above.ancestor;
    }
    return vertices_[v].best;
  }

  BlockList<Vertex> vertices_;
  BlockList<uint32_t> path_;
};

Dominators dominators_from_exit(const Adjacency& successors, const Adjacency& predecessors,
                                std::span<const BlockId> exits) {
  const BlockId exit(successors.size());
  BlockTable<bool> is_exit(successors.size());
  for (const BlockId block : exits) is_exit[block] = true;
  Adjacency backward;
  Adjacency forward;
  for (const BlockId block : successors.blocks()) {
    for (const BlockId predecessor : predecessors[block]) backward.add(predecessor);
    for (const BlockId successor : successors[block]) forward.add(successor);
    if (is_exit[block]) forward.add(exit);
    backward.close();
    forward.close();
  }
  for (const BlockId block : exits) backward.add(block);
  backward.close();
  forward.close();
  DepthFirst walk(backward);
  walk.walk_from(exit);
  return {walk, forward};
}

}  // namespace

Dominators::Dominators(const DepthFirst& walk, const Adjacency& predecessors) : nodes_(predecessors.size()) {
  const std::span<const BlockId> order = walk.preorder;
  if (order.size() < 2) {
    for (const BlockId root : order) nodes_[root] = {.entry = 0, .size = 1};
    return;
  }
  const SemiDominators solved(walk, predecessors);
  // A dominator precedes what it dominates in preorder, so two sweeps size and place every subtree.
  for (size_t w = order.size(); w-- > 1;) {
    Node& node = nodes_[order[w]];
    node.parent = order[solved.dominator(w)];
    nodes_[node.parent].size += ++node.size;
  }
  ++nodes_[order[0]].size;
  nodes_[order[0]].entry = 0;
  BlockList<uint32_t> next_entry(order.size(), 1);
  for (size_t w = 1; w < order.size(); ++w) {
    Node& node = nodes_[order[w]];
    node.entry = next_entry[solved.dominator(w)];
    next_entry[solved.dominator(w)] += node.size;
    next_entry[w] = node.entry + 1;
  }
}

PostDominators::PostDominators(const Adjacency& successors, const Adjacency& predecessors,
                               std::span<const BlockId> exits)
    : exit_(successors.size()), tree_(dominators_from_exit(successors, predecessors, exits)) {}

}  // namespace spvflow
