#include "analysis/flow/flow.h"

#include <algorithm>
#include <unordered_map>

#include "analysis/base/sorting.h"

namespace spvflow {
namespace {

// spirv-val walks the merge block first, then the continue target, then the branch's targets. Which edge of an
// irreducible cycle is the back edge, and which of two branches lacks a merge, depend on that order.
Adjacency structural_edges(const Graph& graph) {
  Adjacency edges;
  edges.reserve(graph.size(), graph.targets.edge_count() + graph.size());
  for (const BlockId block : graph.blocks()) {
    const Node& node = graph.nodes[block];
    if (node.merge) edges.add(node.merge);
    if (node.continue_target) edges.add(node.continue_target);
    for (const BlockId target : graph.targets[block]) edges.add(target);
    edges.close();
  }
  return edges;
}

DepthFirst walk_from_entry(const Adjacency& edges) {
  DepthFirst walk(edges);
  if (edges.size() > 0) walk.walk_from(Graph::entry);
  return walk;
}

bool by_target(Edge a, Edge b) { return std::pair(a.to, a.from) < std::pair(b.to, b.from); }

}  // namespace

Flow::Reach::Reach(const Adjacency& edges)
    : predecessors(edges.reversed()), walk(walk_from_entry(edges)), dominators(walk, predecessors) {}

Flow::Flow(Graph graph) : graph_(std::move(graph)), real_(graph_.targets), places_(size()) {
  if (size() == 0) return;
  if (std::ranges::any_of(graph_.nodes, [](const Node& one) { return one.merge || one.continue_target; })) {
    structural_edges_ = &edges_with_merges_.emplace(structural_edges(graph_));
    structural_ = &reach_with_merges_.emplace(*structural_edges_);
  }
  order_.append(structural_->walk.postorder);
  std::ranges::reverse(order_);
  for (const BlockId block : blocks()) {
    const Node& header = node(block);
    complete_ = complete_ && header.exit != Exit::Unknown && !header.merge_unknown;
    if (header.exit == Exit::Leave) leaving_blocks_.push_back(block);
    if (header.merge && !merge_owner(header.merge)) places_[header.merge].merge_owner = block;
    if (header.continue_target && !continue_owner(header.continue_target))
      places_[header.continue_target].continue_owner = block;
  }
  if (reach_with_merges_) build_constructs();
  find_back_edges();
}

// Cycles in dead code count too, so the walk goes on: from blocks that nothing names, then from any that are left.
void Flow::find_back_edges() {
  const auto walk_the_rest = [&](DepthFirst& walk) {
    for (const BlockId block : blocks())
      if (structural_predecessors(block).empty()) walk.walk_from(block);
    for (const BlockId block : blocks()) walk.walk_from(block);
  };
  std::optional<DepthFirst> of_all;
  if (const size_t live = order_.size(); live < size()) {
    walk_the_rest(of_all.emplace(structural_->walk));
    std::copy(of_all->postorder.rbegin(), of_all->postorder.rend() - static_cast<ptrdiff_t>(live),
              std::back_inserter(order_));
  }
  // spirv-val starts at the blocks that nothing names, and so not at a first block that a merge instruction names.
  if (predecessors(Graph::entry).empty() && !structural_predecessors(Graph::entry).empty())
    walk_the_rest(of_all.emplace(*structural_edges_));
  for (const Edge edge : (of_all ? *of_all : structural_->walk).retreating)
    if (branches(edge.from, edge.to)) {
      back_edges_.push_back(edge);
      places_[edge.to].has_back_edge = true;
    }
  sort_each_once(back_edges_, by_target);
}

std::span<const Edge> Flow::back_edges_to(BlockId header) const {
  if (!places_[header].has_back_edge) return {};
  const auto found = std::ranges::equal_range(back_edges_, header, {}, &Edge::to);
  return {found.begin(), found.end()};
}

bool Flow::is_back_edge(Edge edge) const {
  return places_[edge.to].has_back_edge && std::ranges::binary_search(back_edges_, edge, by_target);
}

bool Flow::branches(BlockId from, BlockId to) const { return std::ranges::binary_search(predecessors(to), from); }

BlockList<BlockId> Flow::distinct_targets(BlockId block) const {
  const auto all = targets(block);
  if (all.size() <= 2) return BlockList<BlockId>(all.first(all.size() == 2 && all[0] == all[1] ? 1 : all.size()));
  std::vector<BlockId> sorted(all.begin(), all.end());
  std::ranges::sort(sorted);
  std::vector<bool> listed(sorted.size());
  BlockList<BlockId> distinct;
  for (const BlockId target : all) {
    const auto rank = static_cast<size_t>(std::ranges::lower_bound(sorted, target) - sorted.begin());
    if (!listed[rank]) distinct.push_back(target);
    listed[rank] = true;
  }
  return distinct;
}

const PostDominators& Flow::post_dominators() const {
  return post_dominators_.get([&] {
    std::vector<BlockId> exits;
    for (const BlockId block : blocks())
      if (reachable(block) && targets(block).empty()) exits.push_back(block);
    return PostDominators(graph_.targets, real_.predecessors, exits);
  });
}

// As in spirv-val, the last block of a cycle that has no way out counts as an exit.
const PostDominators& Flow::structural_post_dominators() const {
  return structural_post_dominators_.get([&] {
    std::vector<BlockId> exits;
    DepthFirst reaches_exit(structural_->predecessors);
    for (const bool dead_ends_only : {true, false})
      for (size_t i = size(); i-- > 0;)
        if (const BlockId block(i); dead_ends_only ? structural_successors(block).empty() : !reaches_exit.seen(block)) {
          exits.push_back(block);
          reaches_exit.walk_from(block);
        }
    return PostDominators(*structural_edges_, structural_->predecessors, exits);
  });
}

std::vector<BlockId> Flow::frontier(BlockId block) const {
  std::vector<BlockId> found;
  const auto dominated = [&](BlockId other) { return real_.dominators.dominates(block, other); };
  for (const BlockId other : blocks())
    if (!real_.dominators.strictly_dominates(block, other) && std::ranges::any_of(predecessors(other), dominated))
      found.push_back(other);
  return found;
}

std::vector<BlockId> Flow::path_avoiding(BlockId to, BlockId avoided, size_t& budget) const {
  std::unordered_map<uint32_t, BlockId> leads_to{{to.value, {}}, {avoided.value, {}}};
  std::vector<BlockId> queue{to};
  for (size_t i = 0; i < queue.size() && budget > 0; ++i, --budget) {
    if (queue[i] == Graph::entry || (i > 0 && real_.dominators.strictly_dominates(queue[i], avoided))) {
      std::vector<BlockId> path;
      for (BlockId block = queue[i]; block; block = leads_to[block.value]) path.push_back(block);
      return path;
    }
    for (const BlockId from : predecessors(queue[i]))
      if (reachable(from) && budget > 1 && leads_to.emplace(from.value, queue[i]).second) {
        queue.push_back(from);
        --budget;
      }
  }
  return {};
}

std::span<const BlockId> Flow::infinite_loops() const {
  if (cycle_edges().empty()) return {};
  return infinite_loops_.get([&] { return find_infinite_loops(); });
}

std::vector<BlockId> Flow::find_infinite_loops() const {
  DepthFirst backward(real_.predecessors);
  for (const BlockId block : blocks())
    if (targets(block).empty()) backward.walk_from(block);
  const size_t leaving = backward.postorder.size();
  if (leaving == size()) return {};
  // Walking backward, what finishes last lies in a cycle that leads to no other.
  DepthFirst accounted = backward;
  for (const BlockId block : blocks()) backward.walk_from(block);
  DepthFirst forward(graph_.targets);
  std::vector<BlockId> found;
  for (size_t i = size(); i-- > leaving;) {
    const BlockId block = backward.postorder[i];
    if (accounted.seen(block)) continue;
    accounted.walk_from(block);
    const size_t before = forward.preorder.size();
    forward.walk_from(block);
    if (reachable(block) && forward.preorder.size() > before)
      found.push_back(std::ranges::min(std::span(forward.preorder).subspan(before), {},
                                       [&](BlockId member) { return real_.walk.number[member]; }));
  }
  return found;
}

}  // namespace spvflow
