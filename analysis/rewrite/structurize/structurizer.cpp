#include "analysis/rewrite/structurize/structurizer.h"

#include <algorithm>
#include <cassert>

#include "analysis/base/cancellation.h"
#include "analysis/flow/violations.h"
#include "analysis/rewrite/case_order.h"
#include "analysis/rewrite/structurize/plan.h"

namespace spvflow {
namespace structurizing {
namespace {

// Costs by which to choose the result with the simplest diff.
constexpr size_t cost_of_a_block = 2;
constexpr size_t cost_of_a_flag = 3;
constexpr size_t cost_of_changing_a_declaration = 3;  // so one that may be right is kept at the price of a block

// Each try drops all the constraints that the one before could not meet, so few are needed.
constexpr int most_tries = 6;
constexpr size_t most_switch_targets = 16384;

Constraints no_constraints(const Flow& flow) {
  return {BlockTable<BlockId>(flow.size()), BlockTable<BlockId>(flow.size())};
}

// The merge blocks and continue targets that their headers dominate. If two headers name one block, a loop wins, and
// then the outer one.
Constraints declared_constraints(const Flow& flow) {
  Constraints constraints = no_constraints(flow);
  BlockTable<bool> taken(flow.size());
  const auto claim = [&](BlockId header, BlockId block) {
    const bool below = flow.reachable(header)
                           ? !flow.reachable(block) || flow.dominators().dominates(header, block)
                           : !flow.reachable(block) && flow.structural_dominators().dominates(header, block);
    if (block == header || !below || taken[block]) return BlockId();
    taken[block] = true;
    return block;
  };
  for (const BlockId block : flow.order())
    if (const Node& node = flow.node(block);
        node.is_loop_header() && node.ends_in_branch() && flow.structurally_reachable(block)) {
      constraints.continue_target[block] = node.continue_target == block ? block : claim(block, node.continue_target);
      constraints.merge[block] = claim(block, node.merge);
    }
  for (const BlockId block : flow.order())
    if (const Node& node = flow.node(block);
        node.is_header() && !node.is_loop_header() && node.ends_in_branch() && flow.structurally_reachable(block))
      constraints.merge[block] = claim(block, node.merge);
  // A loop that never repeats and has lost its merge instruction still has its continue target, in dead code.
  for (const BlockId block : flow.blocks()) {
    if (flow.structurally_reachable(block) || !flow.structural_predecessors(block).empty() ||
        flow.node(block).exit != Exit::Branch)
      continue;
    for (const BlockId header : flow.targets(block))
      if (header < block && flow.reachable(header) && flow.node(header).ends_in_branch() &&
          !flow.node(header).is_header() && !constraints.continue_target[header] && flow.back_edges_to(header).empty())
        constraints.continue_target[header] = claim(header, block);
  }
  return constraints;
}

// Dead code has only two rules: its merge instructions must not clash with others, and its cycles must be loops.
bool fix_dead_code(Draft& draft, const Flow& flow, const Violation& violation) {
  const auto is_dead = [&](BlockId block) { return block && !flow.structurally_reachable(block); };
  if (violation.kind == ViolationKind::BackEdgeToNonLoop && is_dead(violation.block)) {
    draft.set_branch(violation.block, {});
    draft.set_merge(violation.block, {}, {});
    return true;
  }
  const BlockId header =
      violation.kind == ViolationKind::SharedMerge && !is_dead(violation.header) ? violation.other : violation.header;
  if (is_dead(header)) draft.set_merge(header, {}, {});
  return is_dead(header);
}

void cut_dead_joins(Draft& draft) {
  const Flow flow(draft.graph());
  for (const BlockId block : flow.blocks()) {
    if (flow.predecessors(block).size() < 2 || flow.merge_owner(block) || flow.continue_owner(block) ||
        flow.node(block).is_loop_header() || flow.is_case(block))
      continue;
    for (const BlockId source : flow.predecessors(block))
      if (!flow.structurally_reachable(source)) {
        draft.set_branch(source, {});
        draft.set_merge(source, {}, {});
      }
  }
}

class Structurizer {
 public:
  Structurizer(const Flow& flow, const StructureRules& rules)
      : flow_(flow), rules_(rules), declared_(declared_constraints(flow)) {}

  std::optional<Draft> run() {
    consider(declared_);
    const bool has_constraints =
        declared_.merge != no_constraints(flow_).merge || declared_.continue_target != no_constraints(flow_).merge;
    if (best_ && has_constraints && best_->draft.size() > flow_.size()) consider(met_constraints());
    if (has_constraints && (!best_ || best_->draft.size() > flow_.size())) consider(no_constraints(flow_));
    if (!best_) {
      Constraints flat = no_constraints(flow_);
      flat.flattens = true;
      consider(flat);
    }
    return best_ && !is_cancelled() ? std::optional(std::move(best_->draft)) : std::nullopt;
  }

 private:
  void consider(Constraints constraints) {
    std::optional<Attempt> plain = settled(std::move(constraints));
    if (!plain) return;
    Constraints with_breaks = plain->constraints;
    with_breaks.breakable_joins = plain->joins_behind_flags;
    keep_if_better(std::move(*plain));
    if (with_breaks.breakable_joins.empty()) return;
    if (std::optional<Attempt> wrapped = settled(std::move(with_breaks))) keep_if_better(std::move(*wrapped));
  }

  // The declared constraints that the best attempt met.
  Constraints met_constraints() {
    Constraints met = no_constraints(flow_);
    for (const BlockId block : flow_.blocks()) {
      const Node& node = best_->draft.state(block).node;
      if (declared_.merge[block] == node.merge) met.merge[block] = node.merge;
      if (declared_.continue_target[block] == node.continue_target) met.continue_target[block] = node.continue_target;
    }
    return met;
  }

  std::optional<Attempt> settled(Constraints constraints) const {
    for (int tries = 1; tries <= most_tries + 1 && !is_cancelled(); ++tries) {
      Attempt attempt(flow_, constraints, rules_.work);
      drop_what_cannot_stay(attempt);
      shape_loops(attempt);
      if (!attempt.failed() && !is_cancelled()) nest_constructs(attempt);
      if (attempt.too_deep || is_cancelled()) break;
      if (!attempt.failed()) return attempt;
      for (const BlockId header : attempt.conflicting_headers)
        if (header.value < flow_.size()) drop_constraint(constraints, attempt, header);
      constraints.closed_cases.insert(attempt.conflicting_cases.begin(), attempt.conflicting_cases.end());
      if (tries < most_tries) continue;
      constraints = {no_constraints(flow_).merge, no_constraints(flow_).merge, {}, {}, false, constraints.flattens};
    }
    return std::nullopt;
  }

  // A loop keeps its merge block where only its continue target was at fault.
  static void drop_constraint(Constraints& constraints, const Attempt& attempt, BlockId header) {
    const BlockId kept = constraints.continue_target[header];
    const bool was_met = attempt.heads_loop(header) && attempt.loops[attempt.loop_of[header]].continue_target == kept;
    (kept && (!was_met || !constraints.merge[header]) ? constraints.continue_target : constraints.merge)[header] = {};
  }

  void drop_what_cannot_stay(Attempt& attempt) const {
    for (const BlockId block : flow_.blocks()) {
      const auto targets = flow_.targets(block);
      if (rules_.targets_must_differ && flow_.node(block).exit == Exit::Conditional && targets[0] == targets[1])
        attempt.draft.set_branch(block, targets[0]);
      const Node& node = attempt.draft.state(block).node;
      if (node.exit != Exit::Conditional && node.exit != (node.is_loop_header() ? Exit::Branch : Exit::Switch))
        attempt.draft.set_merge(block, {}, {});
    }
  }

  // Fixes dead code and the order of cases, and checks that the result has no violation.
  bool finish(Draft& draft) const {
    if (rules_.joins_must_be_declared) cut_dead_joins(draft);
    for (int tries = 0; tries < most_tries; ++tries) {
      const Flow flow(draft.graph());
      const std::vector<Violation> violations = find_violations(flow, FlowRules::Structured);
      if (violations.empty())
        return std::ranges::all_of(draft.states(), [&](const auto& entry) {
          return !entry.second.chooses_entry || entry.second.jumps.size() <= most_switch_targets;
        });
      std::optional<CaseOrder> cases;
      for (const Violation& violation : violations) {
        if (violation.kind != ViolationKind::CaseOrder) {
          if (!fix_dead_code(draft, flow, violation)) return false;
        } else if (std::vector<size_t>& order = draft.state(violation.header).case_order; order.empty()) {
          order = (cases ? *cases : cases.emplace(flow)).of(violation.header);
        }
      }
    }
    return false;
  }

  size_t cost_of(const Draft& draft) const {
    size_t cost = cost_of_a_block * (draft.size() - flow_.size());
    for (const auto& [block, state] : draft.states()) {
      if (!state.choices.empty()) cost += cost_of_a_flag;
      if (draft.is_new(block)) continue;
      for (const auto& [kept, given] : {std::pair(declared_.merge[block], state.node.merge),
                                        std::pair(declared_.continue_target[block], state.node.continue_target)})
        if (kept && kept != given) cost += cost_of_changing_a_declaration;
    }
    return cost;
  }

  void keep_if_better(Attempt attempt) {
    const size_t cost = cost_of(attempt.draft);
    if ((best_ && cost >= least_cost_) || !finish(attempt.draft)) return;
    best_ = std::move(attempt);
    least_cost_ = cost;
  }

  const Flow& flow_;
  const StructureRules& rules_;
  Constraints declared_;
  std::optional<Attempt> best_;
  size_t least_cost_ = 0;
};

}  // namespace
}  // namespace structurizing

std::optional<Draft> structurized(const Flow& flow, const StructureRules& rules) {
  assert(flow.size() > 0 && flow.complete() && flow.predecessors(Graph::entry).empty());
  return structurizing::Structurizer(flow, rules).run();
}

}  // namespace spvflow
