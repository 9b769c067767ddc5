#include "analysis/rewrite/structurize/scope_tree.h"

#include <algorithm>
#include <ranges>

namespace spvflow::structurizing {

ScopeTree::ScopeTree(Attempt& attempt, const ForwardGraph& forward)
    : attempt_(attempt), forward_(forward), tree_(forward.dominators()), parts_(forward.size()) {
  BlockTable<std::vector<BlockId>> children(forward.size());
  for (const BlockId node : forward.order().subspan(1)) children[tree_.parent(node)].push_back(node);
  for (const BlockId node : forward.order() | std::views::reverse) {
    sort_children(node, children[node]);
    const Draft::BlockState& state = attempt.draft.state(forward.block_of(node));
    BlockId& last = parts_[node].last_in_text = state.after;
    for (const BlockId child : children[node]) last = std::max(last, parts_[child].last_in_text);
  }
  lay_out();
}

bool ScopeTree::is_switch(BlockId node) const {
  return !forward_.is_loop_header(node) && attempt_.draft.state(forward_.block_of(node)).node.exit == Exit::Switch;
}

void ScopeTree::sort_children(BlockId node, std::span<const BlockId> children) {
  Part& part = parts_[node];
  if (forward_.is_loop_header(node)) {
    const LoopId loop = attempt_.loop_of[node];
    const BlockId continue_target = attempt_.loops[loop].continue_target;
    part.arms = {forward_.body_of(loop)};
    if (continue_target != node) part.arms.push_back(continue_target);
    std::ranges::copy_if(children, std::back_inserter(part.joins),
                         [&](BlockId child) { return std::ranges::count(part.arms, child) == 0; });
    return;
  }
  for (const BlockId child : children)
    (forward_.sources(child).size() == 1 && child != forward_.kept_merge(node) ? part.arms : part.joins)
        .push_back(child);
  if (is_switch(node) && attempt_.constraints.allows_fallthrough) find_fallthroughs(node);
}

// A target of the switch that is otherwise entered from just one case is a case too. The last join is the merge block.
void ScopeTree::find_fallthroughs(BlockId node) {
  Part& part = parts_[node];
  std::set<BlockId> cases(part.arms.begin(), part.arms.end());
  std::vector<BlockId> joins;
  for (const BlockId join : part.joins) {
    // Invocations that fall into a case need not reconverge with those that start there, but do at a merge block.
    const bool must_reconverge = forward_.work_below(join) == Work::Convergent && !forward_.kept_merge(node);
    BlockId from;
    const auto sources = forward_.sources(join);
    if (sources.size() == 2 && std::ranges::count(sources, node) == 1 && join != part.joins.back() &&
        join != forward_.kept_merge(node) && !must_reconverge)
      for (from = sources[sources[0] == node ? 1 : 0]; tree_.parent(from) != node;) from = tree_.parent(from);
    if (cases.contains(from) && !parts_[from].falls_into && !attempt_.constraints.closed_cases.contains(from)) {
      parts_[from].falls_into = join;
      part.arms.push_back(join);
      cases.insert(join);
    } else {
      joins.push_back(join);
    }
  }
  part.joins = std::move(joins);
}

void ScopeTree::lay_out() {
  for (std::vector<BlockId> stack{Graph::entry}; !stack.empty();) {
    const BlockId node = stack.back();
    stack.pop_back();
    Part& part = parts_[node];
    part.position = static_cast<uint32_t>(order_.size());
    order_.push_back(node);
    // A second switch would take away the break out of the first.
    part.is_wrapped = !part.joins.empty() && attempt_.constraints.breakable_joins.contains(part.joins.back()) &&
                      !part.scope.breakable && !forward_.is_loop_header(node) && !is_switch(node);
    for (const BlockId join : part.joins | std::views::reverse) {
      parts_[join].scope = part.is_wrapped && join != part.joins.back() ? inside(node) : part.scope;
      stack.push_back(join);
    }
    for (const BlockId arm : part.arms | std::views::reverse) {
      Scope& scope = parts_[arm].scope = inside(node);
      if (forward_.is_loop_header(node)) scope = {attempt_.loop_of[node], arm};
      if (is_switch(node)) scope.own_case = arm;
      stack.push_back(arm);
    }
  }
}

ScopeTree::Scope ScopeTree::inside(BlockId node) const {
  const Part& part = parts_[node];
  return part.is_wrapped || is_switch(node) ? Scope{part.scope.loop, part.scope.loop_part, node} : part.scope;
}

bool ScopeTree::leaves_loop(const Scope& scope, BlockId goal) const {
  return scope.loop && !tree_.dominates(scope.loop_part, goal);
}

bool ScopeTree::leaves_switch(const Scope& scope, BlockId goal) const {
  if (!scope.breakable) return false;
  if (const Part& part = parts_[scope.breakable]; part.is_wrapped)
    return goal == part.joins.back() || !tree_.dominates(scope.breakable, goal);
  return !scope.own_case || !(tree_.dominates(scope.own_case, goal) || goal == parts_[scope.own_case].falls_into);
}

}  // namespace spvflow::structurizing
