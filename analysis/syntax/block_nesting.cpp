#include "analysis/syntax/block_nesting.h"

#include <algorithm>
#include <map>

namespace spvflow {
namespace {

// The code between a header and its merge block is this much deeper than the header's label.
constexpr uint32_t depth_of_a_construct = 2;

class Nesting {
 public:
  explicit Nesting(std::span<const Inst> body) {
    for (size_t first = 0, end = 1; first < body.size(); first = end++) {
      while (end < body.size() && body[end].op() != Op::Label) ++end;
      places_[body[first].result()] = blocks_.size();
      blocks_.push_back({body.subspan(first, end - first)});
    }
    states_.resize(blocks_.size(), State::Unseen);
  }

  std::vector<NestedBlock> in_order(BlockOrder order) {
    std::vector<NestedBlock> sorted;
    for (const size_t block : walk() | std::views::reverse) sorted.push_back(blocks_[block]);
    if (order == BlockOrder::AsWritten) return std::move(blocks_);
    for (size_t i = 0; i < blocks_.size(); ++i)
      if (states_[i] == State::Unseen) sorted.push_back(blocks_[i]);
    return sorted;
  }

 private:
  enum class State : uint8_t { Unseen, Placed, Entered };
  struct Way {
    Id target;
    uint32_t deeper;
  };

  // In the order that their targets are to be printed.
  static std::vector<Way> ways_from(std::span<const Inst> code) {
    const Inst last = code.back();
    const Inst merge = code.size() > 1 && code[code.size() - 2].is(trait::merge) ? code[code.size() - 2] : Inst();
    std::vector<Way> ways;
    if (last.op() == Op::Branch) ways.push_back({last.id(0), merge ? depth_of_a_construct : 0});
    if (last.op() == Op::BranchConditional || last.op() == Op::Switch)
      for (const Operand target : operands_from(last, 1))
        if (target.id()) ways.push_back({target.id(), depth_of_a_construct});
    if (merge && merge.op() == Op::LoopMerge) ways.push_back({merge.id(1), 1});
    if (merge) ways.push_back({merge.id(0), 0});
    return ways;
  }

  // Gives each block the depth of the first way that leads to it, and returns the blocks in postorder.
  std::vector<size_t> walk() {
    struct Step {
      size_t block;
      bool is_exit;
    };
    std::vector<size_t> finished;
    std::vector<Step> steps;
    if (!blocks_.empty()) steps.push_back({0, false});
    while (!steps.empty()) {
      const auto [block, is_exit] = steps.back();
      steps.pop_back();
      if (is_exit) finished.push_back(block);
      if (std::exchange(states_[block], State::Entered) == State::Entered) continue;
      steps.push_back({block, true});
      const std::vector<Way> ways = ways_from(blocks_[block].code);
      // A block that is both a branch's target and its merge block counts as the merge block.
      for (const Way& way : ways | std::views::reverse) place(way, blocks_[block].depth);
      for (const Way& way : ways)
        if (const auto next = places_.find(way.target); next != places_.end()) steps.push_back({next->second, false});
    }
    return finished;
  }

  void place(const Way& way, uint32_t from_depth) {
    const auto found = places_.find(way.target);
    if (found == places_.end() || states_[found->second] != State::Unseen) return;
    states_[found->second] = State::Placed;
    blocks_[found->second].depth = from_depth + way.deeper;
  }

  std::vector<NestedBlock> blocks_;
  std::vector<State> states_;
  std::map<Id, size_t> places_;
};

}  // namespace

std::vector<NestedBlock> nested_blocks(std::span<const Inst> body, BlockOrder order) {
  return Nesting(body).in_order(order);
}

}  // namespace spvflow
