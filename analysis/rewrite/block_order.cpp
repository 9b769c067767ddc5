#include "analysis/rewrite/block_order.h"

namespace spvflow {

std::vector<Placed> in_dominance_order(const Flow& flow, std::span<const BlockId> preferred,
                                       const BlockTable<BlockId>& written_with) {
  std::vector<Placed> order;
  BlockTable<bool> is_placed(flow.size());
  BlockTable<std::vector<BlockId>> waiting(flow.size());
  size_t waiting_count = 0;
  // Dead code may use any value above it, so it stays below all the blocks that were above it.
  std::vector<BlockId> waiting_dead;
  for (const BlockId block : preferred) {
    const BlockId dominator = flow.dominators().parent(block);
    if (!flow.reachable(block) && waiting_count > 0) {
      waiting_dead.push_back(block);
      continue;
    }
    if (dominator && !is_placed[written_with[dominator]]) {
      waiting[written_with[dominator]].push_back(block);
      ++waiting_count;
      continue;
    }
    for (std::vector<BlockId> stack{block}; !stack.empty();) {
      const BlockId next = stack.back();
      stack.pop_back();
      order.push_back({next, next != block});
      is_placed[next] = true;
      waiting_count -= waiting[next].size();
      stack.insert(stack.end(), waiting[next].rbegin(), waiting[next].rend());
    }
    if (waiting_count > 0) continue;
    for (const BlockId dead : std::exchange(waiting_dead, {})) order.push_back({dead, true});
  }
  return order;
}

BlockExtent extent_of_block(const Function& function, BlockId block) {
  const Section& section = function.section();
  BlockExtent extent{function.block(block).label, function.last(block)};
  while (block != Graph::entry && section.previous(extent.first).is(trait::line))
    extent.first = section.previous(extent.first);
  while (block.value + 1 < function.size() && extent.last.is(trait::line)) extent.last = section.previous(extent.last);
  return extent;
}

void move_block_below(Patch& patch, BlockId anchor, BlockId block) {
  const auto [first, last] = extent_of_block(patch.function(), block);
  patch.move_after(extent_of_block(patch.function(), anchor).last, first, last);
}

void put_blocks_in_order(Patch& patch) {
  const Function& function = patch.function();
  BlockTable<BlockId> blocks;
  for (const BlockId block : function.blocks()) blocks.push_back(block);
  BlockId anchor;
  for (const auto [block, is_deferred] : in_dominance_order(function.flow(), blocks, blocks)) {
    if (is_deferred) {
      move_block_below(patch, anchor, block);
    } else {
      anchor = block;
    }
  }
}

}  // namespace spvflow
