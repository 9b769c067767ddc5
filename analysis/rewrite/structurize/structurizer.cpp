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

// What a reader of the diff has to take in.
constexpr size_t cost_of_a_block = 2;
constexpr size_t cost_of_a_flag = 3;
constexpr size_t cost_of_changing_a_declaration = 3;  // so one that may be right is kept at the price of a block

// Each try drops all the wishes that failed in the one before, so few are needed.
constexpr int most_tries = 6;
constexpr size_t most_switch_targets = 16384;

Wishes no_wishes(const Flow& flow) { return {BlockTable<BlockId>(flow.size()), BlockTable<BlockId>(flow.size())}; }

// The declarations that real dominance does not refute. Of two that name one block, a loop's wins, and then the outer.
Wishes declared_wishes(const Flow& flow) {
  Wishes wishes = no_wishes(flow);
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
      wishes.continue_target[block] = node.continue_target == block ? block : claim(block, node.continue_target);
      wishes.merge[block] = claim(block, node.merge);
    }
  for (const BlockId block : flow.order())
    if (const Node& node = flow.node(block);
        node.is_header() && !node.is_loop_header() && node.ends_in_branch() && flow.structurally_reachable(block))
      wishes.merge[block] = claim(block, node.merge);
  // A loop that never repeats and has lost its merge instruction still has its continue target, in dead code.
  for (const BlockId block : flow.blocks()) {
    if (flow.structurally_reachable(block) || !flow.structural_predecessors(block).empty() ||
        flow.node(block).exit != Exit::Branch)
      continue;
    for (const BlockId header : flow.targets(block))
      if (header < block && flow.reachable(header) && flow.node(header).ends_in_branch() &&
          !flow.node(header).is_header() && !wishes.continue_target[header] && flow.back_edges_to(header).empty())
        wishes.continue_target[header] = claim(header, block);
  }
  return wishes;
}

// No rule holds of dead code but that its declarations clash with none, and that its cycles are loops.
bool tidy_dead_code(Draft& draft, const Flow& flow, const Violation& violation) {
  const auto is_dead = [&](BlockId block) { return block && !flow.structurally_reachable(block); };
  if (violation.kind == Breach::BackEdgeToNonLoop && is_dead(violation.block)) {
    draft.set_branch(violation.block, {});
    draft.set_merge(violation.block, {}, {});
    return true;
  }
  const BlockId header =
      violation.kind == Breach::SharedMerge && !is_dead(violation.header) ? violation.other : violation.header;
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
      : flow_(flow), rules_(rules), declared_(declared_wishes(flow)) {}

  std::optional<Draft> run() {
    consider(declared_);
    const bool has_wishes =
        declared_.merge != no_wishes(flow_).merge || declared_.continue_target != no_wishes(flow_).merge;
    if (best_ && has_wishes && best_->draft.size() > flow_.size()) consider(granted_wishes());
    if (has_wishes && (!best_ || best_->draft.size() > flow_.size())) consider(no_wishes(flow_));
    if (!best_) {
      Wishes flat = no_wishes(flow_);
      flat.flattens = true;
      consider(flat);
    }
    return best_ && !is_cancelled() ? std::optional(std::move(best_->draft)) : std::nullopt;
  }

 private:
  void consider(Wishes wishes) {
    std::optional<Attempt> plain = settled(std::move(wishes));
    if (!plain) return;
    Wishes with_breaks = plain->wishes;
    with_breaks.breakable_joins = plain->joins_behind_flags;
    keep_if_better(std::move(*plain));
    if (with_breaks.breakable_joins.empty()) return;
    if (std::optional<Attempt> wrapped = settled(std::move(with_breaks))) keep_if_better(std::move(*wrapped));
  }

  // Those of the best attempt that came out as wished.
  Wishes granted_wishes() {
    Wishes granted = no_wishes(flow_);
    for (const BlockId block : flow_.blocks()) {
      const Node& node = best_->draft.sketch(block).node;
      if (declared_.merge[block] == node.merge) granted.merge[block] = node.merge;
      if (declared_.continue_target[block] == node.continue_target)
        granted.continue_target[block] = node.continue_target;
    }
    return granted;
  }

  std::optional<Attempt> settled(Wishes wishes) const {
    for (int tries = 1; tries <= most_tries + 1 && !is_cancelled(); ++tries) {
      Attempt attempt(flow_, wishes, rules_.work);
      drop_what_cannot_stay(attempt);
      shape_loops(attempt);
      if (!attempt.failed() && !is_cancelled()) nest_constructs(attempt);
      if (attempt.too_deep || is_cancelled()) break;
      if (!attempt.failed()) return attempt;
      for (const BlockId header : attempt.doubted_headers)
        if (header.value < flow_.size()) drop_wish(wishes, attempt, header);
      wishes.closed_cases.insert(attempt.doubted_cases.begin(), attempt.doubted_cases.end());
      if (tries < most_tries) continue;
      wishes = {no_wishes(flow_).merge, no_wishes(flow_).merge, {}, {}, false, wishes.flattens};
    }
    return std::nullopt;
  }

  // A loop keeps its merge block where only its continue target was at fault.
  static void drop_wish(Wishes& wishes, const Attempt& attempt, BlockId header) {
    const BlockId wished = wishes.continue_target[header];
    const bool was_granted =
        attempt.heads_loop(header) && attempt.loops[attempt.loop_of[header]].continue_target == wished;
    (wished && (!was_granted || !wishes.merge[header]) ? wishes.continue_target : wishes.merge)[header] = {};
  }

  void drop_what_cannot_stay(Attempt& attempt) const {
    for (const BlockId block : flow_.blocks()) {
      const auto targets = flow_.targets(block);
      if (rules_.targets_must_differ && flow_.node(block).exit == Exit::Conditional && targets[0] == targets[1])
        attempt.draft.set_branch(block, targets[0]);
      const Node& node = attempt.draft.sketch(block).node;
      if (node.exit != Exit::Conditional && node.exit != (node.is_loop_header() ? Exit::Branch : Exit::Switch))
        attempt.draft.set_merge(block, {}, {});
    }
  }

  // Settles what the stages leave alone, and checks the result against the rules themselves.
  bool finish(Draft& draft) const {
    if (rules_.joins_must_be_declared) cut_dead_joins(draft);
    for (int tries = 0; tries < most_tries; ++tries) {
      const Flow flow(draft.graph());
      const std::vector<Violation> violations = find_violations(flow, Discipline::Structured);
      if (violations.empty())
        return std::ranges::all_of(draft.sketches(), [&](const auto& entry) {
          return !entry.second.chooses_entry || entry.second.jumps.size() <= most_switch_targets;
        });
      std::optional<CaseOrder> cases;
      for (const Violation& violation : violations) {
        if (violation.kind != Breach::CaseOrder) {
          if (!tidy_dead_code(draft, flow, violation)) return false;
        } else if (std::vector<size_t>& order = draft.sketch(violation.header).case_order; order.empty()) {
          order = (cases ? *cases : cases.emplace(flow)).of(violation.header);
        }
      }
    }
    return false;
  }

  size_t cost_of(const Draft& draft) const {
    size_t cost = cost_of_a_block * (draft.size() - flow_.size());
    for (const auto& [block, sketch] : draft.sketches()) {
      if (!sketch.choices.empty()) cost += cost_of_a_flag;
      if (draft.is_new(block)) continue;
      for (const auto& [wished, given] : {std::pair(declared_.merge[block], sketch.node.merge),
                                          std::pair(declared_.continue_target[block], sketch.node.continue_target)})
        if (wished && wished != given) cost += cost_of_changing_a_declaration;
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
  Wishes declared_;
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
