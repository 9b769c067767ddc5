#pragma once

#include "analysis/flow/flow.h"

namespace spvflow {

// A run of blocks that is searched for repairs as a graph of its own, to keep trials cheap. A long function is cut into
// segments at blocks that all its flow passes through. A segment's block 0 stands for all earlier blocks.
struct Segment {
  uint32_t first;
  uint32_t last;  // also the first of the next segment, which has its branch

  BlockId to_local(BlockId block) const { return block ? BlockId(block.value - first + lead()) : block; }
  BlockId to_global(BlockId block) const { return block ? BlockId(block.value + first - lead()) : block; }
  uint32_t lead() const { return first > 0 ? 1 : 0; }
  bool holds(BlockId block) const { return block.value >= first && block.value <= last; }

  Graph cut_from(const Flow& flow) const;
};

std::vector<Segment> segments_of(const Flow& flow);

}  // namespace spvflow
