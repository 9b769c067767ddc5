#include "analysis/flow/adjacency.h"

namespace spvflow {

Adjacency Adjacency::reversed() const {
  if (edge_count() == 0) return *this;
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

DepthFirst::DepthFirst(const Adjacency& graph) : number(graph.size(), unseen), graph_(&graph) {}

void DepthFirst::walk_from(BlockId root) {
  if (seen(root)) return;
  const Adjacency& graph = *graph_;
  preorder.reserve(graph.size());
  parent.reserve(graph.size());
  postorder.reserve(graph.size());
  next_edge_.reserve(graph.size());
  // With these in registers, a block costs half as much.
  uint32_t* const numbers = number.data();
  BlockId* const entered = preorder.data();
  uint32_t* const parents = parent.data();
  uint32_t* const next_edges = next_edge_.data();
  auto count = static_cast<uint32_t>(preorder.size());
  size_t finished = postorder.size();

  const auto enter = [&](BlockId block, uint32_t from) {
    entered[count] = block;
    parents[count] = from;
    next_edges[count] = 0;
    return numbers[block.value] = count++;
  };
  for (uint32_t top = enter(root, unseen); top != unseen;) {
    const BlockId block = entered[top];
    const std::span<const BlockId> targets = graph[block];
    uint32_t next = next_edges[top];
    for (; next < targets.size() && numbers[targets[next].value] != unseen; ++next)
      if (next_edges[numbers[targets[next].value]] != unseen) retreating.push_back({block, targets[next]});
    if (next < targets.size()) {
      next_edges[top] = next + 1;
      top = enter(targets[next], top);
    } else {
      next_edges[top] = unseen;
      postorder.data()[finished++] = block;
      top = parents[top];
    }
  }
  preorder.set_size(count);
  parent.set_size(count);
  next_edge_.set_size(count);
  postorder.set_size(finished);
}

}  // namespace spvflow
