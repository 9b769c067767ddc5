// Works from the bottom of the dominator tree up. A construct may be left only to its merge block or by a break or
// continue, so every other branch out of it stays open until the construct closes. If the open branches then all have
// one goal, that is the merge block. If not, a new one collects them, and sends each on by a flag.

#include <algorithm>
#include <ranges>

#include "analysis/rewrite/structurize/scope_tree.h"

#include "analysis/base/cancellation.h"

namespace spvflow::structurizing {
namespace {

struct OpenEdge {
  BlockId from;
  size_t slot;
};

// Branches that have no target yet.
struct OpenEdges {
  std::vector<OpenEdge> edges;
  std::set<uint32_t> goals;  // as positions in the scope tree's order

  bool empty() const { return edges.empty(); }
  // The smaller joins the larger, so that each edge moves only a few times.
  void absorb(OpenEdges other) {
    if (other.edges.size() > edges.size()) edges.swap(other.edges);
    if (other.goals.size() > goals.size()) goals.swap(other.goals);
    edges.insert(edges.end(), other.edges.begin(), other.edges.end());
    goals.merge(other.goals);
  }
};

class Nester {
 public:
  Nester(Attempt& attempt, const ForwardGraph& forward)
      : attempt_(attempt),
        draft_(attempt.draft),
        forward_(forward),
        scopes_(attempt, forward_),
        open_(forward_.size()),
        breaks_(forward_.size()) {}

  void run() {
    for (const BlockId node : scopes_.order()) draft_.set_merge(forward_.block_of(node), {}, {});
    for (const BlockId node : scopes_.order() | std::views::reverse) {
      if (is_cancelled()) return;
      if (forward_.is_loop_header(node)) {
        nest_loop(node);
      } else if (draft_.state(forward_.block_of(node)).node.exit == Exit::Switch) {
        nest_switch(node);
      } else {
        nest_branch(node);
      }
    }
  }

 private:
  using Purpose = Draft::Purpose;
  using Scope = ScopeTree::Scope;

  // A construct that is being closed.
  struct Closing {
    BlockId node;
    BlockId header;  // the block that still needs a merge block
    Scope scope;     // around it
    OpenEdges pending;
    BlockId last_in_text;
    bool is_selection = false;
  };

  BlockId first_goal(const OpenEdges& open) const { return scopes_.order()[*open.goals.begin()]; }
  OpenEdges take(BlockId node) { return std::exchange(open_[node], {}); }
  OpenEdges edge_from(BlockId block, size_t slot) {
    return {{{block, slot}}, {scopes_[draft_.state(block).jumps[slot].goal].position}};
  }
  void connect(const OpenEdges& open, BlockId target) {
    for (const OpenEdge edge : open.edges) draft_.state(edge.from).jumps[edge.slot].target = target;
  }
  void declare(BlockId header, BlockId merge) { draft_.state(header).node.merge = merge; }

  // Adds a last jump to `block` for these goals.
  OpenEdges onward(BlockId block, std::set<uint32_t> goals) {
    std::vector<Draft::Jump>& jumps = draft_.state(block).jumps;
    jumps.push_back({.goal = goals.size() == 1 ? scopes_.order()[*goals.begin()] : BlockId()});
    return {{{block, jumps.size() - 1}}, std::move(goals)};
  }

  // Sends the edges to a new block, which it returns. `open` becomes that block's one outgoing edge.
  BlockId collect(OpenEdges& open, Purpose purpose, BlockId subject, BlockId after) {
    const BlockId block = draft_.add_block(purpose, subject, after, {});
    draft_.state(block).node.exit = Exit::Branch;
    connect(open, block);
    open = onward(block, std::move(open.goals));
    return block;
  }

  // Makes a block that collects several goals branch to the first. `open` becomes its edge to the rest.
  void peel(BlockId block, OpenEdges& open) {
    const BlockId goal = first_goal(open);
    Draft::BlockState& state = draft_.state(block);
    state.node.exit = Exit::Conditional;
    state.choices = {goal};
    state.jumps = {{goal, {}, goal}};
    open.goals.erase(open.goals.begin());
    open = onward(block, std::move(open.goals));
  }

  // Makes an edge a continue or a break if it can be, and otherwise leaves it open.
  void route(const Scope& scope, OpenEdges edge, OpenEdges& open) {
    if (!scopes_.leaves_loop(scope, first_goal(edge))) {
      (scopes_.leaves_switch(scope, first_goal(edge)) ? breaks_[scope.breakable] : open).absorb(std::move(edge));
      return;
    }
    const Loop& loop = attempt_.loops[scope.loop];
    if (first_goal(edge) == loop.continue_target) {
      if (edge.goals.size() == 1) return connect(edge, loop.continue_target);
      BlockId block = edge.edges[0].from;
      if (const Draft::BlockState& source = draft_.state(block); source.jumps.size() > 1)
        block = collect(edge, Purpose::Choice, source.subject, source.after);
      peel(block, edge);
    }
    breaks_[loop.header].absorb(std::move(edge));
  }

  BlockId collect_at_merge(Closing& closing, BlockId after) {
    const BlockId subject = draft_.state(closing.header).subject;
    const bool is_loop = draft_.state(closing.header).node.is_loop_header();
    const BlockId merge = collect(closing.pending, is_loop ? Purpose::Break : Purpose::Merge, subject, after);
    declare(closing.header, merge);
    return merge;
  }

  void note_conflict(BlockId node, BlockId join) {
    const BlockId owner = attempt_.owner[join];
    attempt_.conflicting_headers.push_back(owner ? owner : forward_.block_of(node));
  }

  // Closes a construct at each join in turn. Returns the edges that are still open after the last.
  OpenEdges close(Closing closing, std::span<const BlockId> joins) {
    if (joins.empty()) return close_without_join(std::move(closing));
    for (size_t i = 0; i < joins.size(); ++i) {
      const BlockId join = joins[i];
      OpenEdges& pending = closing.pending;
      if (!closing.header || (!pending.empty() && first_goal(pending) != join)) {
        note_conflict(closing.node, join);
        return {};
      }
      if (pending.goals.size() <= 1) {
        connect(pending, join);
        declare(std::exchange(closing.header, {}), join);
        pending = take(join);
        continue;
      }
      const BlockId above_join = draft_.is_new(join) ? draft_.state(join).after : BlockId(join.value - 1);
      const BlockId choice = closing.header = collect_at_merge(closing, std::min(closing.last_in_text, above_join));
      draft_.state(choice).subject = draft_.state(choice).purpose == Purpose::Break || i == 0
                                         ? draft_.state(choice).subject
                                         : draft_.state(joins[i - 1]).subject;
      peel(choice, pending);
      if (std::exchange(closing.is_selection, true))
        attempt_.joins_behind_flags.insert(scopes_.order()[*pending.goals.rbegin()]);
      closing.last_in_text = std::max(closing.last_in_text, scopes_[join].last_in_text);

      // Where the first join never leads to the second, they are the two arms of one branch.
      if (i + 1 < joins.size() && pending.goals.size() == 1 && first_goal(pending) == joins[i + 1] &&
          !open_[join].goals.contains(*pending.goals.begin())) {
        const BlockId other = joins[++i];
        connect(std::exchange(pending, {}), other);
        closing.last_in_text = std::max(closing.last_in_text, scopes_[other].last_in_text);
        if (i + 1 == joins.size()) return close_two_arms(std::move(closing), join, other);
        pending = take(other);
      } else {
        route(closing.scope, std::exchange(pending, {}), pending);
      }
      pending.absorb(take(join));
    }
    // A branch to the last join needs no merge block, unless its other way is to a further choice.
    if (const BlockId other = closing.header ? draft_.state(closing.header).jumps.back().target : BlockId();
        other && draft_.state(other).purpose == Purpose::Choice)
      declare(closing.header, joins.back());
    return std::move(closing.pending);
  }

  // A dead block that only ends the function, just below the construct, is the merge block that it once had.
  BlockId adopt_dead_merge(const Closing& closing) {
    const Flow& flow = draft_.original();
    for (BlockId block(closing.last_in_text.value + 1); block.value < flow.size(); ++block.value) {
      if (attempt_.live[block] || !flow.structural_predecessors(block).empty() || !flow.targets(block).empty()) break;
      if (adopted_.insert(block).second) return block;
    }
    return {};
  }

  OpenEdges close_without_join(Closing closing) {
    OpenEdges open;
    if (!closing.pending.empty()) {
      collect_at_merge(closing, closing.last_in_text);
      route(closing.scope, std::move(closing.pending), open);
    } else if (const BlockId adopted = adopt_dead_merge(closing)) {
      declare(closing.header, adopted);
    } else {
      declare(closing.header,
              draft_.add_block(Purpose::Merge, draft_.state(closing.header).subject, closing.last_in_text, {}));
    }
    return open;
  }

  // Where at most one arm comes back out, that arm can follow the construct instead of being in it.
  OpenEdges close_two_arms(Closing closing, BlockId one, BlockId other) {
    if (!open_[one].empty() && !open_[other].empty()) {
      closing.pending = take(one);
      closing.pending.absorb(take(other));
      return close_without_join(std::move(closing));
    }
    const auto merit = [&](BlockId arm) { return std::pair(!open_[arm].empty(), scopes_[arm].last_in_text); };
    const BlockId follow = std::max(one, other, [&](BlockId a, BlockId b) { return merit(a) < merit(b); });
    const BlockId adopted = open_[follow].empty() ? adopt_dead_merge(closing) : BlockId();
    declare(closing.header, adopted ? adopted : follow);
    return take(follow);
  }

  BlockId last_of_arms(BlockId node) {
    BlockId last = draft_.state(forward_.block_of(node)).after;
    for (const BlockId arm : scopes_[node].arms) last = std::max(last, scopes_[arm].last_in_text);
    return last;
  }

  void nest_loop(BlockId node) {
    const ScopeTree::Part& part = scopes_[node];
    draft_.state(node).node.continue_target = attempt_.loops[attempt_.loop_of[node]].continue_target;
    open_[node] = close({node, node, part.scope, std::move(breaks_[node]), last_of_arms(node)}, part.joins);
  }

  // A block has one merge instruction, so a loop's header hands its branch to a new block where that needs one too.
  BlockId block_for_merge(BlockId node) {
    return forward_.is_body(node) ? draft_.split_off_tail(forward_.block_of(node)) : node;
  }

  void nest_branch(BlockId node) {
    const ScopeTree::Part& part = scopes_[node];
    std::span<const BlockId> joins = part.joins;
    BlockId block = joins.empty() && part.arms.size() < 2 ? forward_.block_of(node) : block_for_merge(node);
    BlockId wrapper;
    if (part.is_wrapped) {
      block = draft_.split_off_tail(wrapper = block);
      draft_.state(wrapper).node.exit = Exit::Switch;
      joins = joins.first(joins.size() - 1);
    }

    Closing closing{node, block, scopes_.inside(node), {}, last_of_arms(node), true};
    const LoopId loop = attempt_.loop_of[forward_.block_of(node)];
    const std::vector<Draft::Jump>& jumps = draft_.state(block).jumps;
    for (size_t slot = 0; slot < jumps.size(); ++slot) {
      const BlockId goal = jumps[slot].goal;
      if (std::ranges::count(part.arms, goal) == 0 && !(loop && goal == attempt_.loops[loop].header))
        route(closing.scope, edge_from(block, slot), closing.pending);
    }
    if (joins.empty() && part.arms.size() == 2) {
      open_[node] = close_two_arms(std::move(closing), part.arms[0], part.arms[1]);
    } else {
      for (const BlockId arm : part.arms) closing.pending.absorb(take(arm));
      // Two branches to one new block become one, which can have no merge instruction.
      if (!joins.empty() && jumps[0].meant != jumps.back().meant &&
          (part.arms.empty() || jumps[0].target == jumps.back().target))
        note_conflict(node, joins[0]);
      open_[node] = joins.empty() ? std::move(closing.pending) : close(std::move(closing), joins);
    }
    if (!wrapper) return;
    const BlockId last =
        joins.empty() ? last_of_arms(node) : std::max(last_of_arms(node), scopes_[joins.back()].last_in_text);
    open_[node] = close({node, wrapper, part.scope, std::move(breaks_[node]), last}, std::span(part.joins).last(1));
  }

  // Only the end of a case may fall into the next.
  void connect_fallthrough(BlockId from_case) {
    const OpenEdges open = take(from_case);
    if (open.empty()) return;
    const auto stays_in_case = [&](const Draft::Jump& jump) {
      return jump.target &&
             (jump.target.value >= forward_.size() || forward_.dominators().dominates(from_case, jump.target));
    };
    const Draft::BlockState& source = draft_.state(open.edges[0].from);
    if (open.edges.size() > 1 || open.goals.size() > 1 ||
        (source.jumps.size() > 1 && std::ranges::any_of(source.jumps, stays_in_case)))
      attempt_.conflicting_cases.push_back(from_case);
    connect(open, first_goal(open));
  }

  // A switch's targets are its cases and its merge block, so all but one of the others get an empty case.
  void route_switch_targets(BlockId node, BlockId block) {
    const ScopeTree::Part& part = scopes_[node];
    const std::set<BlockId> cases(part.arms.begin(), part.arms.end());
    std::map<uint32_t, std::vector<size_t>> slots;
    const std::vector<Draft::Jump>& jumps = draft_.state(block).jumps;
    for (size_t slot = 0; slot < jumps.size(); ++slot)
      if (!cases.contains(jumps[slot].goal)) slots[scopes_[jumps[slot].goal].position].push_back(slot);
    for (const auto& [position, own] : slots) {
      const bool has_other_breaks = !breaks_[node].empty() || !part.joins.empty();
      const bool leaves_loop = scopes_.leaves_loop(part.scope, scopes_.order()[position]);
      if (position == slots.begin()->first && !(leaves_loop && has_other_breaks)) {
        for (const size_t slot : own) breaks_[node].absorb(edge_from(block, slot));
      } else {
        route(scopes_.inside(node), edge_from(draft_.split_edge(block, own), 0), breaks_[node]);
      }
    }
  }

  void nest_switch(BlockId node) {
    const ScopeTree::Part& part = scopes_[node];
    const BlockId block = block_for_merge(node);
    for (const BlockId arm : part.arms) connect_fallthrough(arm);
    route_switch_targets(node, block);
    Closing closing{node, block, part.scope, std::move(breaks_[node]), last_of_arms(node)};
    if (!part.joins.empty() || !closing.pending.empty()) {
      open_[node] = close(std::move(closing), part.joins);
    } else if (const BlockId adopted = adopt_dead_merge(closing)) {
      declare(block, adopted);
    } else {
      // Nothing breaks, so any case can as well follow the switch.
      declare(block, std::ranges::max(part.arms, {}, [&](BlockId arm) { return scopes_[arm].last_in_text; }));
    }
  }

  Attempt& attempt_;
  Draft& draft_;
  const ForwardGraph& forward_;
  const ScopeTree scopes_;
  BlockTable<OpenEdges> open_;    // from all that a node dominates
  BlockTable<OpenEdges> breaks_;  // out of a loop or switch, by its node
  std::set<BlockId> adopted_;
};

}  // namespace

void nest_constructs(Attempt& attempt) {
  choose_loop_merges(attempt);
  if (attempt.failed()) return;
  // Building the graph can find a conflict, and it then lacks blocks that still count as live.
  const ForwardGraph forward(attempt);
  if (!attempt.failed()) Nester(attempt, forward).run();
}

}  // namespace spvflow::structurizing
