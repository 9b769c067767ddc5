#pragma once

#include <span>

#include "analysis/base/index.h"
#include "analysis/base/small_vector.h"

namespace spvflow {

// For the tables that every function gets. Most have no more blocks than this.
inline constexpr uint32_t few_blocks = 32;
template <class T>
using BlockList = SmallVector<T, few_blocks>;
template <class T>
using SmallBlockTable = SmallTable<BlockId, T, few_blocks>;

// Each block's neighbours, in one flat array. Built block by block: `add` a block's neighbours, then `close` it.
class Adjacency {
 public:
  void reserve(size_t blocks, size_t edges) {
    ends_.reserve(blocks + 1);
    targets_.reserve(edges);
  }
  void add(BlockId target) { targets_.push_back(target); }
  void close() { ends_.push_back(static_cast<uint32_t>(targets_.size())); }

  uint32_t size() const { return static_cast<uint32_t>(ends_.size() - 1); }
  IndexRange<BlockId> blocks() const { return {size()}; }
  uint32_t edge_count() const { return ends_.back(); }
  std::span<const BlockId> operator[](BlockId block) const {
    return {targets_.data() + ends_[block.value], targets_.data() + ends_[block.value + 1]};
  }

  // The predecessors of each block, in block order and without repeats.
  Adjacency reversed() const;

 private:
  BlockList<uint32_t> ends_{1, 0};
  BlockList<BlockId> targets_;
};

struct Edge {
  BlockId from;
  BlockId to;

  auto operator<=>(const Edge&) const = default;
};

// A depth-first walk with no recursion. Further roots continue it over the blocks not yet seen.
class DepthFirst {
 public:
  explicit DepthFirst(const Adjacency& graph);
  void walk_from(BlockId root);

  bool seen(BlockId block) const { return number[block] != unseen; }

  static constexpr uint32_t unseen = UINT32_MAX;
  SmallBlockTable<uint32_t> number;  // its place in `preorder`
  BlockList<BlockId> preorder;
  BlockList<uint32_t> parent;  // by number
  BlockList<BlockId> postorder;
  SmallVector<Edge, 4> retreating;  // edges to a block that was still on the stack

 private:
  const Adjacency* graph_;
  BlockList<uint32_t> next_edge_;  // by number; `unseen` once the block has left the stack
};

}  // namespace spvflow
