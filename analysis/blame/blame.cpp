#include "analysis/blame/blame.h"

#include <algorithm>
#include <map>

#include "analysis/base/cancellation.h"
#include "analysis/blame/lost_merges.h"
#include "analysis/blame/plausibility.h"
#include "analysis/blame/segment.h"
#include "analysis/blame/suspects.h"

namespace spvflow {
namespace {

using Kind = Repair::Kind;

// Bounds on the search. Past them, more trials were not seen to find a better cause.
constexpr size_t fewest_trials = 8;  // however large the graph
constexpr size_t trials_for_any_graph = 300;
constexpr size_t trials_for_each_violation = 40;
constexpr size_t trials_once_all_is_explained = 100;
constexpr size_t trials_once_some_is_explained = 150;
constexpr size_t most_symptoms_followed = 4;
constexpr size_t many_violations = 8;  // more have several causes, so the first good repair will do
// Other repairs are offered too if they cost at most this much more than the best.
constexpr int widest_gap_to_best = 4;
constexpr size_t most_repairs = 3;

size_t structurally_reachable_count(const Flow& flow) {
  return flow.structural_dominators().dominated_count(Graph::entry);
}

// These have a repair of their own that needs no search.
bool is_its_own_cause(const Flow& flow, const Violation& violation) {
  return violation.kind == ViolationKind::CaseOrder || violation.kind == ViolationKind::TooDeep ||
         (violation.kind == ViolationKind::BranchToEntry && flow.node(Graph::entry).is_loop_header() &&
          flow.back_edges_to(Graph::entry).size() == 1);
}

class Search {
 public:
  Search(const Flow& flow, FlowRules rules, std::span<const Violation> violations, std::span<const Edge> phi_edges)
      : flow_(flow),
        rules_(rules),
        phi_edges_(phi_edges),
        violations_(violations),
        explained_(violations_.size()),
        shape_cost_(shape_cost(flow, phi_edges)),
        trials_left_(std::clamp<size_t>(affordable_trials(flow), fewest_trials,
                                        trials_for_any_graph + trials_for_each_violation * violations_.size())) {}

  std::vector<Diagnosis> run(JointRepair& joint) {
    std::vector<Diagnosis> diagnoses;
    for (size_t i = 0; i < violations_.size(); ++i)
      if (!explained_[i] && may_try() && !is_its_own_cause(flow_, violations_[i]))
        if (auto found = search(i)) diagnoses.push_back(std::move(*found));
    // What is left is reported as it stands, together where it concerns one construct or one target.
    std::map<std::pair<BlockId, BlockId>, size_t> groups;
    for (size_t i = 0; i < violations_.size(); ++i) {
      if (explained_[i]) continue;
      const Violation& violation = violations_[i];
      const BlockId subject = violation.other ? violation.other : violation.block;
      const auto key = violation.header ? std::pair(violation.header, BlockId()) : std::pair(BlockId(), subject);
      const auto [group, is_new] = groups.try_emplace(key, diagnoses.size());
      if (is_new) diagnoses.emplace_back();
      diagnoses[group->second].violations.push_back(violation);
    }
    if (is_cancelled() || !contradict_each_other(diagnoses)) return diagnoses;
    const std::vector<Diagnosis>& together = joint.diagnoses();
    // A lost merge instruction can hide the lack of another, so there may be one error more.
    return together.empty() || together.size() > diagnoses.size() + 1 ? diagnoses : together;
  }

 private:
  struct Trial {
    Repair repair;
    std::vector<size_t> removed;
    int cost;
  };

  bool may_try() const { return trials_left_ > 0 && !is_cancelled(); }

  // Each repair was found with the other faults still in place, so two may name the same block.
  bool contradict_each_other(const std::vector<Diagnosis>& diagnoses) const {
    if (rules_ == FlowRules::Unstructured || (diagnoses.size() == 1 && !diagnoses[0].repairs.empty())) return false;
    Draft together(flow_);
    for (const Diagnosis& diagnosis : diagnoses) {
      if (diagnosis.repairs.empty() || diagnosis.repairs[0].kind != Kind::Redeclare) return true;
      apply(diagnosis.repairs[0], together);
    }
    return !find_violations(Flow(together.graph()), rules_).empty();
  }

  std::optional<Trial> try_repair(const Repair& repair, size_t wanted) {
    --trials_left_;
    const Flow after(drafted(flow_, repair).graph());
    // Cutting blocks off silences their violations without mending anything.
    if (repair.kind == Kind::Retarget && structurally_reachable_count(after) < structurally_reachable_count(flow_))
      return std::nullopt;
    const std::vector<Violation> left = find_violations(after, rules_);
    if (!std::ranges::includes(violations_, left) || std::ranges::binary_search(left, violations_[wanted]))
      return std::nullopt;
    if (encloses_loop_exit(repair, flow_, after)) return std::nullopt;
    // A new block takes the phis' pairs with it, so they say nothing about it.
    const bool adds_block = after.size() > flow_.size();
    const int change =
        adds_block ? shape_cost(after, {}) - shape_cost(flow_, {}) : shape_cost(after, phi_edges_) - shape_cost_;
    Trial trial{repair, {}, change + repair_cost(repair, flow_, after)};
    for (size_t i = 0; i < violations_.size(); ++i)
      if (!explained_[i] && !std::ranges::binary_search(left, violations_[i])) trial.removed.push_back(i);
    return trial;
  }

  std::optional<Diagnosis> search(size_t wanted) {
    const auto open = static_cast<size_t>(std::ranges::count(explained_, false));
    const auto better = [](const Trial& a, const Trial& b) {
      return a.removed.size() != b.removed.size() ? a.removed.size() > b.removed.size() : a.cost < b.cost;
    };
    std::vector<Trial> good;
    std::vector<Repair> tried;
    const auto convinced = [&] {
      if (good.empty()) return false;
      const Trial& best = *std::ranges::min_element(good, better);

      return (best.removed.size() == open && best.cost < 0) ||
             tried.size() >
                 (best.removed.size() == open ? trials_once_all_is_explained : trials_once_some_is_explained);
    };
    // Another violation with the same cause may suggest a better repair.
    for (size_t i = wanted, symptoms = 0; i < violations_.size() && symptoms < most_symptoms_followed && !convinced();
         ++i) {
      if (explained_[i]) continue;
      ++symptoms;
      for (const auto& group : suspect_repairs(flow_, violations_[i], phi_edges_)) {
        for (const Repair& repair : group) {
          if (!may_try() || std::ranges::count(tried, repair) > 0) continue;
          tried.push_back(repair);
          if (auto trial = try_repair(repair, wanted)) good.push_back(std::move(*trial));
        }
        if (convinced() || (!good.empty() && open > many_violations && std::ranges::min(good, better).cost < 0)) break;
      }
      if (!good.empty() && open > many_violations) break;
    }
    if (good.empty()) return std::nullopt;
    std::ranges::stable_sort(good, better);
    Diagnosis diagnosis;
    for (const size_t i : good[0].removed) {
      explained_[i] = true;
      diagnosis.violations.push_back(violations_[i]);
    }
    for (const Trial& trial : good)
      if (trial.removed == good[0].removed && trial.cost <= good[0].cost + widest_gap_to_best &&
          diagnosis.repairs.size() < most_repairs)
        diagnosis.repairs.push_back(trial.repair);
    return diagnosis;
  }

  const Flow& flow_;
  FlowRules rules_;
  std::span<const Edge> phi_edges_;
  std::span<const Violation> violations_;
  std::vector<bool> explained_;
  int shape_cost_;
  size_t trials_left_;
};

}  // namespace

std::vector<Diagnosis> diagnose(const Flow& flow, FlowRules rules, std::span<const Violation> violations,
                                std::span<const Edge> phi_edges) {
  JointRepair joint(flow, violations);
  if (joint.only_adds_merges()) return std::move(joint.diagnoses());
  if (is_cancelled()) return {};
  const std::vector<Segment> segments = segments_of(flow);
  if (segments.size() == 1) return Search(flow, rules, violations, phi_edges).run(joint);

  std::map<size_t, std::vector<Violation>> by_segment;
  for (const Violation& violation : violations) {
    const BlockId anchor = violation.header ? violation.header : violation.block;
    by_segment[static_cast<size_t>(std::ranges::upper_bound(segments, anchor.value, {}, &Segment::first) -
                                   segments.begin() - 1)]
        .push_back(violation);
  }
  std::vector<Diagnosis> diagnoses;
  std::vector<Violation> unplaced;
  for (auto& [index, own] : by_segment) {
    if (is_cancelled()) break;
    const Segment& segment = segments[index];
    const auto to_global = [&](Violation local) {
      return Violation{local.kind, segment.to_global(local.header), segment.to_global(local.block),
                       segment.to_global(local.other)};
    };
    const Flow part(segment.cut_from(flow));
    const std::vector<Violation> local = find_violations(part, rules);
    if (!std::ranges::equal(local, own, {}, to_global)) {
      unplaced.insert(unplaced.end(), own.begin(), own.end());
      continue;
    }
    std::vector<Edge> local_phi_edges;
    for (auto edge = std::ranges::lower_bound(phi_edges, BlockId(segment.first), {}, &Edge::from);
         edge != phi_edges.end() && edge->from.value < segment.last; ++edge)
      if (segment.holds(edge->to))
        local_phi_edges.push_back({segment.to_local(edge->from), segment.to_local(edge->to)});
    JointRepair joint_in_part(part, local);
    for (Diagnosis& found : Search(part, rules, local, local_phi_edges).run(joint_in_part)) {
      for (Violation& violation : found.violations) violation = to_global(violation);
      for (Repair& repair : found.repairs)
        for (BlockId* block : {&repair.block, &repair.target, &repair.continue_target})
          *block = segment.to_global(*block);
      diagnoses.push_back(std::move(found));
    }
  }
  for (const Violation& violation : unplaced) diagnoses.push_back({{violation}, {}});
  return diagnoses;
}

}  // namespace spvflow
