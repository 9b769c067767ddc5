#include "analysis/rewrite/draft.h"

#include <cassert>
#include <utility>

namespace spvflow {

Draft::BlockState& Draft::state(BlockId block) {
  assert(block.value < size_);
  const auto [found, is_untouched] = states_.try_emplace(block);
  if (is_untouched) {
    found->second = {.node = original_->node(block), .subject = block, .after = block, .origin = block};
    for (const BlockId target : original_->targets(block)) found->second.jumps.push_back({target, target, target});
  }
  return found->second;
}

void Draft::set_merge(BlockId header, BlockId merge, BlockId continue_target) {
  Node& node = state(header).node;
  node.merge = merge;
  node.continue_target = continue_target;
}

void Draft::retarget(BlockId from, size_t slot, BlockId target) {
  state(from).jumps.at(slot) = {target, target, target};
}

void Draft::set_branch(BlockId from, BlockId target) {
  BlockState& block = state(from);
  block.node.exit = target ? Exit::Branch : Exit::Unreachable;
  block.jumps.assign(target ? 1 : 0, {target, target, target});
}

BlockId Draft::add_block(Purpose purpose, BlockId subject, BlockId after, BlockId target) {
  const BlockId block(size_++);
  BlockState& made = states_[block] = {{target ? Exit::Branch : Exit::Unreachable}, {}, purpose, subject, after};
  if (target) made.jumps.push_back({target, {}, target});
  return block;
}

void Draft::divert(Edge edge, BlockId through) {
  assert(is_new(through));
  for (Jump& jump : state(edge.from).jumps)
    if (jump.target == edge.to) jump.target = through;
}

BlockId Draft::split_edge(BlockId from, std::span<const size_t> slots) {
  BlockState& source = state(from);
  const Jump jump = source.jumps[slots.front()];
  const BlockId between = add_block(Purpose::Case, jump.meant, source.origin, jump.target);
  state(between).jumps = {jump};
  state(between).origin = source.origin;
  for (const size_t slot : slots) source.jumps[slot] = {between, {}, between};
  return between;
}

BlockId Draft::split_off_tail(BlockId head) {
  BlockState& above = state(head);
  above.tail = add_block(Purpose::Body, above.subject, {}, {});
  BlockState& below = state(above.tail);
  below.node.exit = std::exchange(above.node.exit, Exit::Branch);
  below.jumps = std::exchange(above.jumps, {{above.tail, {}, above.tail}});
  below.choices = std::exchange(above.choices, {});
  below.chooses_entry = std::exchange(above.chooses_entry, false);
  below.origin = above.origin;
  return above.tail;
}

Graph Draft::graph() const {
  Graph graph{original_->graph().nodes, {}};
  graph.nodes.resize(size_);
  graph.targets.reserve(size_, original_->graph().targets.edge_count() + states_.size());
  auto touched = states_.begin();
  for (const BlockId block : graph.blocks()) {
    if (touched != states_.end() && touched->first == block) {
      const BlockState& state = (touched++)->second;
      graph.nodes[block] = state.node;
      for (size_t slot = 0; slot < state.jumps.size(); ++slot)
        graph.targets.add(state.jumps[state.case_order.empty() ? slot : state.case_order[slot]].target);
    } else {
      for (const BlockId target : original_->targets(block)) graph.targets.add(target);
    }
    graph.targets.close();
  }
  return graph;
}

}  // namespace spvflow
