#pragma once

#include <map>

#include "analysis/flow/flow.h"

namespace spvflow {

// An editable copy of a function's control flow. `graph()` gives the result for checking, and `print` writes it as
// text. Only the blocks that are touched are copied.
class Draft {
 public:
  // Why a block was added, which gives it its name.
  enum class Purpose : uint8_t { Original, Merge, Break, Continue, Header, Body, Case, Choice };

  // One target of a branch. It remembers where it finally leads, however many new blocks it is sent through.
  struct Jump {
    BlockId target;
    BlockId meant;  // the original block that runs next; none in a block that only passes control on
    BlockId goal;   // its next destination: `meant`, or a new loop's header or latch; none if it has several
  };

  struct BlockState {
    Node node;
    std::vector<Jump> jumps;
    Purpose purpose = Purpose::Original;
    BlockId subject;  // the original block that it is named after
    BlockId after;    // the original block below which it is written; none for a tail, which stays with its head
    BlockId origin;   // the original block whose phi values its jumps bring
    BlockId tail;     // the block that took over its terminator
    // For a dispatch block, which sends merged branches on by a flag: the goal that takes each jump. A last jump
    // without one takes the rest.
    std::vector<BlockId> choices;
    bool chooses_entry = false;      // it dispatches by `meant`, as the header of a cycle that had several entries
    std::vector<size_t> case_order;  // the old slot of each case of a switch; empty if they stay
  };

  explicit Draft(const Flow& original) : original_(&original), size_(original.size()) {}

  const Flow& original() const { return *original_; }
  size_t size() const { return size_; }
  bool is_new(BlockId block) const { return block.value >= original_->size(); }
  bool is_new_latch(BlockId block) const { return is_new(block) && states_.at(block).purpose == Purpose::Continue; }
  // The blocks that are new or have been touched.
  const std::map<BlockId, BlockState>& states() const { return states_; }
  // The block, to read or to change. The reference lasts as long as the draft.
  BlockState& state(BlockId block);

  // Either may be none.
  void set_merge(BlockId header, BlockId merge, BlockId continue_target);
  // These two change what runs next. Without a target, the block ends in OpUnreachable.
  void retarget(BlockId from, size_t slot, BlockId target);
  void set_branch(BlockId from, BlockId target);

  // An empty block that branches to `target`, or without one is unreachable. It is numbered after all the others.
  BlockId add_block(Purpose purpose, BlockId subject, BlockId after, BlockId target);
  // Sends the branches along `edge` through a new block instead.
  void divert(Edge edge, BlockId through);
  // Gives a switch's jumps in these slots, which all mean one block, an empty case of their own. Returns it.
  BlockId split_edge(BlockId from, std::span<const size_t> slots);
  // Moves the block's terminator to a new block, which it then branches to. Returns that.
  BlockId split_off_tail(BlockId head);

  Graph graph() const;

  // Whether the function has become one loop around one switch.
  bool is_flattened = false;

 private:
  const Flow* original_;
  size_t size_;
  std::map<BlockId, BlockState> states_;
};

}  // namespace spvflow
