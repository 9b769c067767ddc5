#pragma once

#include "analysis/flow/flow.h"

namespace spvflow {

// Trying a repair costs as much as the graph is large, so a long function is cut where all its flow passes through one
// block, and each stretch is searched as a graph of its own. Block 0 of that graph stands for all that comes before.
struct Segment {
  uint32_t first;
  uint32_t last;  // shared with the next stretch, which has its branch

  BlockId to_local(BlockId block) const { return block ? BlockId(block.value - first + lead()) : block; }
  BlockId to_global(BlockId block) const { return block ? BlockId(block.value + first - lead()) : block; }
  uint32_t lead() const { return first > 0 ? 1 : 0; }
  bool holds(BlockId block) const { return block.value >= first && block.value <= last; }

  Graph cut_from(const Flow& flow) const;
};

std::vector<Segment> segments_of(const Flow& flow);

}  // namespace spvflow
