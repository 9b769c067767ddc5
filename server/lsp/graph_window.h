#pragma once

#include <algorithm>

#include "analysis/base/index.h"

namespace spvflow {

// The blocks that a graph lists, of a function that may have too many to send. One stand-in is listed for all the
// blocks above them, and one for all those below.
class GraphWindow {
 public:
  GraphWindow(uint32_t blocks, BlockId cursor, uint32_t most) : blocks_(blocks), stop_(blocks) {
    if (blocks <= most) return;
    // It moves in long steps, so that it stays put while a person types.
    const uint32_t step = std::max(1U, most / 4);
    const uint32_t middle = cursor.value / step * step;
    first_ = std::min(blocks - most, middle - std::min(middle, (most - step) / 2));
    stop_ = first_ + most;
  }

  IndexRange<BlockId> above() const { return {.stop = first_}; }
  IndexRange<BlockId> listed() const { return {.stop = stop_, .first = first_}; }
  IndexRange<BlockId> below() const { return {.stop = blocks_, .first = stop_}; }
  bool lists(BlockId block) const { return block.value >= first_ && block.value < stop_; }

  // Where the block, or its stand-in, is in the list. None for none.
  BlockId place_of(BlockId block) const {
    if (!block || block.value < first_) return block ? BlockId(0) : block;
    return BlockId(std::min(block.value, stop_) - first_ + (first_ > 0 ? 1 : 0));
  }

 private:
  uint32_t blocks_;
  uint32_t first_ = 0;
  uint32_t stop_;
};

}  // namespace spvflow
