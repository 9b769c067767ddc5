// Code that a loop's header dominates, and that is not on the cycle, may stand inside the loop or after it. The merge
// block is best where all ways out meet, since then no flag has to tell them apart.

#include <algorithm>

#include "analysis/rewrite/structurize/skeleton.h"

namespace spvflow::structurizing {
namespace {

class LoopMergeChooser {
 public:
  explicit LoopMergeChooser(Attempt& attempt)
      : attempt_(attempt),
        skeleton_(attempt),
        tree_(skeleton_.dominators()),
        depth_(skeleton_.size()),
        highest_left_to_(skeleton_.size(), UINT32_MAX),
        exits_(attempt.loops.size()),
        claimed_(skeleton_.size()) {}

  void run() {
    if (attempt_.failed()) return;
    measure_subtrees();
    for (const BlockId node : skeleton_.order()) {
      note_exits(node);
      if (const BlockId wished = skeleton_.wished_merge(node)) claimed_[wished] = true;
    }
    for (const Loop& loop : attempt_.loops) claimed_[loop.continue_target] = true;
    for (const LoopId id : attempt_.loops.indices()) {
      Loop& loop = attempt_.loops[id];
      if (tree_.contains(loop.header) && !skeleton_.wished_merge(loop.header) && (loop.merge = best_exit(id)))
        claimed_[loop.merge] = true;
    }
    for (const LoopId id : attempt_.loops.indices()) keep_exit_out_of_continue_construct(id);
  }

 private:
  struct Exits {
    std::vector<BlockId> roots;    // off the cycle, and their immediate dominator on it
    bool leaves_directly = false;  // a block of the cycle branches to one that the header does not dominate
    BlockId last;                  // of the cycle, in the text
  };

  void measure_subtrees() {
    for (const BlockId node : skeleton_.order().subspan(1)) depth_[node] = depth_[tree_.parent(node)] + 1;
    for (size_t i = skeleton_.order().size(); i-- > 1;) {
      const BlockId node = skeleton_.order()[i];
      uint32_t& highest = highest_left_to_[node];
      for (const BlockId target : skeleton_.successors(node)) highest = std::min(highest, depth_[tree_.parent(target)]);
      highest_left_to_[tree_.parent(node)] = std::min(highest_left_to_[tree_.parent(node)], highest);
    }
  }

  template <class Visit>
  void for_each_loop_left(BlockId from, BlockId to, Visit visit) {
    const BlockId block = skeleton_.block_of(to);
    for (LoopId loop = attempt_.loop_of[skeleton_.block_of(from)]; loop && !attempt_.holds(loop, block);
         loop = attempt_.loops[loop].parent)
      visit(loop);
  }

  void note_exits(BlockId node) {
    if (const BlockId above = tree_.parent(node))
      for_each_loop_left(above, node, [&](LoopId loop) { exits_[loop].roots.push_back(node); });
    for (const BlockId target : skeleton_.successors(node))
      for_each_loop_left(node, target, [&](LoopId loop) {
        if (!tree_.dominates(attempt_.loops[loop].header, target)) exits_[loop].leaves_directly = true;
      });
    if (const BlockId block = skeleton_.block_of(node); attempt_.loop_of[block] && !attempt_.draft.is_new(block))
      if (BlockId& last = exits_[attempt_.loop_of[block]].last; !last || last < block) last = block;
  }

  BlockId best_exit(LoopId id) {
    const Loop& loop = attempt_.loops[id];
    const Exits& exits = exits_[id];
    const auto goes_on = [&](BlockId root) { return highest_left_to_[root] < depth_[loop.header]; };
    const auto branches_to = [&](BlockId from, BlockId root) {
      return std::ranges::count(attempt_.draft.sketch(from).jumps, root, &Draft::Jump::target) > 0;
    };
    const auto merit = [&](BlockId root) {
      const bool feeds_another = !goes_on(root) && highest_left_to_[root] < depth_[root];
      const bool follows_in_text = exits.last && root > exits.last;
      return std::tuple(!claimed_[root], goes_on(root), !feeds_another, skeleton_.sources(root).size() > 1,
                        branches_to(loop.latch, root), branches_to(loop.header, root), follows_in_text,
                        follows_in_text ? -int64_t{root.value} : int64_t{root.value});
    };
    if (exits.roots.empty()) return {};
    const BlockId best = std::ranges::max(exits.roots, {}, merit);
    const auto ways_on = std::ranges::count_if(exits.roots, goes_on) + (exits.leaves_directly ? 1 : 0);
    // Where others go past it, a short stretch is better kept in the loop than skipped by a flag.
    constexpr uint32_t short_stretch = 2;
    const bool is_passed = ways_on > (goes_on(best) ? 1 : 0) && tree_.dominated_count(best) <= short_stretch;
    return claimed_[best] || (is_passed && !branches_to(loop.latch, best)) ? BlockId() : best;
  }

  // The back-edge block may only break. Where its exit is to stay in the loop, an empty block takes the back edge.
  void keep_exit_out_of_continue_construct(LoopId id) {
    Loop& loop = attempt_.loops[id];
    Draft& draft = attempt_.draft;
    const BlockId node = loop.latch == loop.header ? skeleton_.body_of(id) : loop.latch;
    const auto stays_inside = [&](BlockId exit) {
      return exit != loop.merge && tree_.contains(exit) && exit != skeleton_.wished_merge(loop.header) &&
             tree_.dominates(loop.continue_target == loop.header ? node : loop.continue_target, exit);
    };
    if (std::ranges::none_of(skeleton_.successors(node), stays_inside)) return;
    if (loop.continue_target != loop.latch || attempt_.wishes.continue_target[loop.header])
      attempt_.doubted_headers.push_back(loop.header);
    const BlockId latch = draft.add_block(Draft::Purpose::Continue, loop.header, loop.latch, loop.header);
    for (Draft::Jump& jump : draft.sketch(loop.latch).jumps)
      if (jump.target == loop.header) jump.target = jump.goal = latch;
    loop.latch = loop.continue_target = latch;
    attempt_.loop_of.push_back(id);
    attempt_.live.push_back(true);
    attempt_.owner.emplace_back();
  }

  Attempt& attempt_;
  const Skeleton skeleton_;
  const Dominators& tree_;
  BlockTable<uint32_t> depth_;
  // Over the edges from a node's subtree, the least depth of a target's immediate dominator.
  BlockTable<uint32_t> highest_left_to_;
  Table<LoopId, Exits> exits_;
  BlockTable<bool> claimed_;
};

}  // namespace

void choose_loop_merges(Attempt& attempt) {
  if (!attempt.loops.empty()) LoopMergeChooser(attempt).run();
}

}  // namespace spvflow::structurizing
