#include "analysis/rewrite/draft.h"

#include <cassert>

namespace spvflow {

Draft::Sketch& Draft::sketch(BlockId block) {
  assert(block.value < size_);
  const auto [found, is_untouched] = sketches_.try_emplace(block);
  if (is_untouched) {
    found->second.node = original_.node(block);
    for (const BlockId target : original_.targets(block)) found->second.jumps.push_back({target, target});
  }
  return found->second;
}

void Draft::set_merge(BlockId header, BlockId merge, BlockId continue_target) {
  Node& node = sketch(header).node;
  node.merge = merge;
  node.continue_target = continue_target;
}

void Draft::retarget(BlockId from, size_t slot, BlockId target) { sketch(from).jumps.at(slot) = {target, target}; }

void Draft::set_branch(BlockId from, BlockId target) {
  Sketch& block = sketch(from);
  block.node.exit = Exit::Branch;
  block.jumps = {{target, target}};
}

BlockId Draft::add_block(Purpose purpose, BlockId subject, BlockId after, BlockId target) {
  const BlockId block(size_++);
  Sketch& made = sketches_[block] = {{target ? Exit::Branch : Exit::Unreachable}, {}, purpose, subject, after};
  if (target) made.jumps.push_back({target, {}});
  return block;
}

void Draft::divert(Edge edge, BlockId through) {
  assert(is_new(through));
  for (Jump& jump : sketch(edge.from).jumps)
    if (jump.target == edge.to) jump.target = through;
}

Graph Draft::graph() const {
  Graph graph{original_.graph().nodes, {}};
  graph.nodes.resize(size_);
  graph.targets.reserve(size_, original_.graph().targets.edge_count() + sketches_.size());
  auto sketched = sketches_.begin();
  for (const BlockId block : graph.blocks()) {
    if (sketched != sketches_.end() && sketched->first == block) {
      graph.nodes[block] = sketched->second.node;
      for (const Jump& jump : (sketched++)->second.jumps) graph.targets.add(jump.target);
    } else {
      for (const BlockId target : original_.targets(block)) graph.targets.add(target);
    }
    graph.targets.close();
  }
  return graph;
}

}  // namespace spvflow
