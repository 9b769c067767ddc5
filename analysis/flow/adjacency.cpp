#include "analysis/flow/adjacency.h"

namespace spvflow {

Adjacency Adjacency::reversed() const {
  Adjacency result;
  result.ends_.assign(size() + 2, 0);
  SmallBlockTable<BlockId> last_source(size());
  for (const BlockId from : blocks())
    for (const BlockId to : (*this)[from])
      if (last_source[to] != from) {
        last_source[to] = from;
        ++result.ends_[to.value + 2];
      }
  for (size_t i = 2; i < result.ends_.size(); ++i) result.ends_[i] += result.ends_[i - 1];
  result.targets_.assign(result.ends_.back(), {});
  result.ends_.pop_back();
  last_source.assign(size(), BlockId());
  for (const BlockId from : blocks())
    for (const BlockId to : (*this)[from])
      if (last_source[to] != from) {
        last_source[to] = from;
        result.targets_[result.ends_[to.value + 1]++] = from;
      }
  return result;
}

DepthFirst::DepthFirst(const Adjacency& graph) : number(graph.size(), unseen), graph_(&graph) {
  preorder.reserve(graph.size());
  parent.reserve(graph.size());
  postorder.reserve(graph.size());
  next_edge_.reserve(graph.size());
}

void DepthFirst::walk_from(BlockId root) {
  if (seen(root)) return;
  const auto enter = [&](BlockId block, uint32_t from) {
    preorder.push_back(block);
    parent.push_back(from);
    next_edge_.push_back(0);
    return number[block] = static_cast<uint32_t>(preorder.size() - 1);
  };
  for (uint32_t top = enter(root, unseen); top != unseen;) {
    const BlockId block = preorder[top];
    const auto targets = (*graph_)[block];
    if (next_edge_[top] == targets.size()) {
      next_edge_[top] = unseen;
      postorder.push_back(block);
      top = parent[top];
    } else if (const BlockId target = targets[next_edge_[top]++]; !seen(target)) {
      top = enter(target, top);
    } else if (next_edge_[number[target]] != unseen) {
      retreating.push_back({block, target});
    }
  }
}

}  // namespace spvflow
