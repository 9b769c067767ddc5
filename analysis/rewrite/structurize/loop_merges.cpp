// Chooses each loop's merge block. Code that the header dominates, and that is not on the cycle, may go inside the loop
// or after it. The merge block is best where all exits join, since then no flag has to tell them apart. But invocations
// reconverge only after the loop, so some code goes there even at the price of a flag: the target of the loop's own
// test, another loop, and any barrier, derivative or group operation.

#include <algorithm>

#include "analysis/base/sorting.h"
#include "analysis/rewrite/structurize/forward_graph.h"

namespace spvflow::structurizing {
namespace {

class LoopMergeChooser {
 public:
  explicit LoopMergeChooser(Attempt& attempt)
      : attempt_(attempt),
        forward_(attempt),
        tree_(forward_.dominators()),
        depth_(forward_.size()),
        highest_left_to_(forward_.size(), UINT32_MAX),
        position_(forward_.size()),
        holds_loop_(forward_.size()),
        exits_(attempt.loops.size()),
        claimed_(forward_.size()) {}

  // Returns the loops to choose for again: those inside one whose old latch has just become an ordinary block.
  std::set<LoopId> run(const std::set<LoopId>& wanted) {
    if (attempt_.failed()) return {};
    measure_subtrees();
    for (const BlockId node : forward_.order()) {
      note_exits(node);
      note_test(node);
      if (const BlockId kept = forward_.kept_merge(node)) claimed_[kept] = true;
    }
    for (const Loop& loop : attempt_.loops) {
      claimed_[loop.continue_target] = true;
      for (const BlockId follow : loop.follows) claimed_[follow] = true;
    }
    for (const LoopId id : wanted) {
      Loop& loop = attempt_.loops[id];
      if (!tree_.contains(loop.header) || forward_.kept_merge(loop.header)) continue;
      loop.follows = follows_of(id);
      for (const BlockId follow : loop.follows) claimed_[follow] = true;
    }
    std::set<LoopId> split;
    std::set<LoopId> again;
    for (const LoopId id : wanted) {
      if (Loop& loop = attempt_.loops[id]; split.contains(loop.parent) || again.contains(loop.parent)) {
        loop.follows.clear();
        again.insert(id);
      } else if (keep_exit_out_of_continue_construct(id)) {
        split.insert(id);
      }
    }
    return again;
  }

 private:
  struct Exits {
    std::vector<BlockId> roots;    // off the cycle, and their immediate dominator on it
    bool leaves_directly = false;  // a block of the cycle branches to one that the header does not dominate
    BlockId last;                  // of the cycle, in the text
    BlockId test;                  // the first node that decides in every round whether to leave
    uint32_t furthest = 0;         // the last position that the cycle's edges lead to, from the nodes seen so far
  };

  void measure_subtrees() {
    for (const BlockId node : forward_.order().subspan(1)) depth_[node] = depth_[tree_.parent(node)] + 1;
    for (size_t i = forward_.order().size(); i-- > 1;) {
      const BlockId node = forward_.order()[i];
      position_[node] = static_cast<uint32_t>(i);
      if (forward_.is_loop_header(node) || holds_loop_[node])
        holds_loop_[node] = holds_loop_[tree_.parent(node)] = true;
      uint32_t& highest = highest_left_to_[node];
      for (const BlockId target : forward_.successors(node)) highest = std::min(highest, depth_[tree_.parent(target)]);
      highest_left_to_[tree_.parent(node)] = std::min(highest_left_to_[tree_.parent(node)], highest);
    }
  }

  template <class Visit>
  void for_each_loop_left(BlockId from, BlockId to, Visit visit) {
    const BlockId block = forward_.block_of(to);
    for (LoopId loop = attempt_.loop_of[forward_.block_of(from)]; loop && !attempt_.holds(loop, block);
         loop = attempt_.loops[loop].parent)
      visit(loop);
  }

  void note_exits(BlockId node) {
    if (const BlockId above = tree_.parent(node))
      for_each_loop_left(above, node, [&](LoopId loop) { exits_[loop].roots.push_back(node); });
    for (const BlockId target : forward_.successors(node))
      for_each_loop_left(node, target, [&](LoopId loop) {
        if (!tree_.dominates(attempt_.loops[loop].header, target)) exits_[loop].leaves_directly = true;
      });
    if (const BlockId block = forward_.block_of(node); attempt_.loop_of[block] && !attempt_.draft.is_new(block))
      if (BlockId& last = exits_[attempt_.loop_of[block]].last; !last || last < block) last = block;
  }

  // Finds the loop's test. In `while (a || b)`, the branch on `a` skips that on `b`, but leads no further than it does.
  void note_test(BlockId node) {
    const LoopId own = attempt_.loop_of[forward_.block_of(node)];
    if (!own || forward_.is_loop_header(node)) return;
    const auto stays = [&](BlockId target) { return attempt_.holds(own, forward_.block_of(target)); };
    const auto targets = forward_.successors(node);
    const auto is_past_all_edges = [&](BlockId target) {
      return stays(target) && position_[target] >= exits_[own].furthest;
    };
    if (!exits_[own].test && !std::ranges::all_of(targets, stays) && std::ranges::any_of(targets, is_past_all_edges))
      exits_[own].test = node;
    for (const BlockId target : targets) {
      LoopId around = own;
      while (around && !attempt_.holds(around, forward_.block_of(target))) around = attempt_.loops[around].parent;
      if (around) exits_[around].furthest = std::max(exits_[around].furthest, position_[target]);
    }
  }

  // The author has put it in a selection or loop of its own.
  bool is_in_declared_construct(BlockId root) const {
    const BlockId above = forward_.block_of(tree_.parent(root));
    return forward_.kept_merge(above) || forward_.kept_merge(attempt_.loops[attempt_.loop_of[above]].header);
  }

  // The first blocks with work that the loop's tests, at its top and at its bottom, leave to.
  std::set<BlockId> targets_of_tests(LoopId id) const {
    const Loop& loop = attempt_.loops[id];
    std::set<BlockId> targets;
    for (const BlockId test : {exits_[id].test, loop.latch == loop.header ? forward_.body_of(id) : loop.latch}) {
      if (!test || forward_.kept_merge(test)) continue;
      for (BlockId target : forward_.successors(test)) {
        if (attempt_.holds(id, forward_.block_of(target))) continue;
        while (forward_.work_below(target) == Work::None && forward_.successors(target).size() == 1 &&
               tree_.dominates(loop.header, target))
          target = forward_.successors(target)[0];
        if (forward_.work_below(target) != Work::None) targets.insert(target);
      }
    }
    return targets;
  }

  std::vector<BlockId> follows_of(LoopId id) {
    const std::set<BlockId> tested = targets_of_tests(id);
    std::vector<BlockId> follows;
    for (const BlockId root : exits_[id].roots)
      if ((tested.contains(root) || holds_loop_[root] || forward_.work_below(root) == Work::Convergent) &&
          !claimed_[root] && !is_in_declared_construct(root))
        follows.push_back(root);
    if (const BlockId best = best_exit(id); best && (follows.empty() || forward_.work_below(best) != Work::None))
      follows.push_back(best);
    sort_each_once(follows);
    return follows;
  }

  BlockId best_exit(LoopId id) {
    const Loop& loop = attempt_.loops[id];
    const Exits& exits = exits_[id];
    const auto goes_on = [&](BlockId root) { return highest_left_to_[root] < depth_[loop.header]; };
    const auto branches_to = [&](BlockId from, BlockId root) {
      return std::ranges::count(attempt_.draft.state(from).jumps, root, &Draft::Jump::target) > 0;
    };
    const auto merit = [&](BlockId root) {
      const bool feeds_another = !goes_on(root) && highest_left_to_[root] < depth_[root];
      const bool follows_in_text = exits.last && root > exits.last;
      return std::tuple(!claimed_[root], goes_on(root), !feeds_another, forward_.sources(root).size() > 1,
                        branches_to(loop.latch, root), branches_to(loop.header, root), follows_in_text,
                        follows_in_text ? -int64_t{root.value} : int64_t{root.value});
    };
    if (exits.roots.empty()) return {};
    const BlockId best = std::ranges::max(exits.roots, {}, merit);
    const auto ways_on = std::ranges::count_if(exits.roots, goes_on) + (exits.leaves_directly ? 1 : 0);
    // If other exits bypass it, a short run of blocks is better kept in the loop than skipped by a flag.
    constexpr uint32_t few_blocks = 2;
    const bool is_passed = ways_on > (goes_on(best) ? 1 : 0) && tree_.dominated_count(best) <= few_blocks;
    return claimed_[best] || (is_passed && !branches_to(loop.latch, best)) ? BlockId() : best;
  }

  // The back-edge block may only break. Where its exit is to stay in the loop, an empty block takes the back edge.
  // Returns whether it added one.
  bool keep_exit_out_of_continue_construct(LoopId id) {
    Loop& loop = attempt_.loops[id];
    Draft& draft = attempt_.draft;
    const BlockId node = loop.latch == loop.header ? forward_.body_of(id) : loop.latch;
    const auto stays_inside = [&](BlockId exit) {
      return !std::ranges::binary_search(loop.follows, exit) && tree_.contains(exit) &&
             exit != forward_.kept_merge(loop.header) &&
             tree_.dominates(loop.continue_target == loop.header ? node : loop.continue_target, exit);
    };
    if (std::ranges::none_of(forward_.successors(node), stays_inside)) return false;
    if (loop.continue_target != loop.latch || attempt_.constraints.continue_target[loop.header])
      attempt_.conflicting_headers.push_back(loop.header);
    const BlockId latch = draft.add_block(Draft::Purpose::Continue, loop.header, loop.latch, loop.header);
    for (Draft::Jump& jump : draft.state(loop.latch).jumps)
      if (jump.target == loop.header) jump.target = jump.goal = latch;
    loop.latch = loop.continue_target = latch;
    attempt_.loop_of.push_back(id);
    attempt_.live.push_back(true);
    attempt_.owner.emplace_back();
    return true;
  }

  Attempt& attempt_;
  const ForwardGraph forward_;
  const Dominators& tree_;
  BlockTable<uint32_t> depth_;
  // For each node, the least depth of the immediate dominator of any target of an edge from its subtree.
  BlockTable<uint32_t> highest_left_to_;
  BlockTable<uint32_t> position_;  // in the forward graph's order
  BlockTable<bool> holds_loop_;    // among the nodes that it dominates
  Table<LoopId, Exits> exits_;
  BlockTable<bool> claimed_;
};

}  // namespace

void choose_loop_merges(Attempt& attempt) {
  std::set<LoopId> wanted;
  for (const LoopId id : attempt.loops.indices()) wanted.insert(id);
  while (!wanted.empty()) wanted = LoopMergeChooser(attempt).run(wanted);
}

}  // namespace spvflow::structurizing
