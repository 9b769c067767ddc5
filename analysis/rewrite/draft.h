#pragma once

#include <map>

#include "analysis/flow/flow.h"

namespace spvflow {

// A function's control flow while it is being edited. Blame judges `graph()`, and `print` turns the same draft into
// text. Making and editing one costs only what it touches.
class Draft {
 public:
  // Why a block was added, which gives it its name.
  enum class Purpose : uint8_t { Original, Merge, Continue };

  struct Jump {
    BlockId target;
    BlockId meant;  // the original block that it leads to in the end; none in a block that only passes control on
  };

  struct Sketch {
    Node node;
    std::vector<Jump> jumps;
    Purpose purpose = Purpose::Original;
    BlockId subject;  // the original block that a new one is named after
    BlockId after;    // the original block below which a new one is written
  };

  explicit Draft(const Flow& original) : original_(original), size_(original.size()) {}

  const Flow& original() const { return original_; }
  bool is_new(BlockId block) const { return block.value >= original_.size(); }
  // Those that are new or have been touched.
  const std::map<BlockId, Sketch>& sketches() const { return sketches_; }

  // Either may be none.
  void set_merge(BlockId header, BlockId merge, BlockId continue_target);
  // These two change what runs next.
  void retarget(BlockId from, size_t slot, BlockId target);
  void set_branch(BlockId from, BlockId target);

  // An empty block that branches to `target`, or without one is unreachable. It is numbered after all the others.
  BlockId add_block(Purpose purpose, BlockId subject, BlockId after, BlockId target);
  // Sends the branches along `edge` through a new block instead.
  void divert(Edge edge, BlockId through);

  Graph graph() const;

 private:
  Sketch& sketch(BlockId block);

  const Flow& original_;
  size_t size_;
  std::map<BlockId, Sketch> sketches_;
};

}  // namespace spvflow
