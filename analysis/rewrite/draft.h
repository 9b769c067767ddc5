#pragma once

#include <map>

#include "analysis/flow/flow.h"

namespace spvflow {

// A function's control flow while it is being edited. Blame judges `graph()`, and `print` turns the same draft into
// text. Making and editing one costs only what it touches.
class Draft {
 public:
  // Why a block was added, which gives it its name.
  enum class Purpose : uint8_t { Original, Merge, Break, Continue, Header, Body, Case, Choice };

  // A branch keeps leading to the same work, however many new blocks it is sent through.
  struct Jump {
    BlockId target;
    BlockId meant;  // the original block whose work comes next; none in a block that only passes control on
    BlockId goal;   // where it is bound for first: `meant`, or a new loop's header or latch; none for several goals
  };

  struct BlockState {
    Node node;
    std::vector<Jump> jumps;
    Purpose purpose = Purpose::Original;
    BlockId subject;  // the original block that it is named after
    BlockId after;    // the original block below which it is written; none for a tail, which stays with its head
    BlockId origin;   // the original block whose phi values its jumps bring
    BlockId tail;     // the block that took over its terminator
    // For a block that parts branches again: the goal that takes each jump. A last jump without one takes the rest.
    std::vector<BlockId> choices;
    bool chooses_entry = false;      // it parts them by `meant`, at the top of a cycle that had several entries
    std::vector<size_t> case_order;  // the old slot of each case of a switch; empty if they stay
  };

  explicit Draft(const Flow& original) : original_(&original), size_(original.size()) {}

  const Flow& original() const { return *original_; }
  size_t size() const { return size_; }
  bool is_new(BlockId block) const { return block.value >= original_->size(); }
  bool is_new_latch(BlockId block) const { return is_new(block) && states_.at(block).purpose == Purpose::Continue; }
  // Those that are new or have been touched.
  const std::map<BlockId, BlockState>& states() const { return states_; }
  // Lasts as long as the draft.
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

  // Nearly every branch goes round one new loop.
  bool is_flattened = false;

 private:
  const Flow* original_;
  size_t size_;
  std::map<BlockId, BlockState> states_;
};

}  // namespace spvflow
