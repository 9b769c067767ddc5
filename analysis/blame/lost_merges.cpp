#include "analysis/blame/lost_merges.h"

#include <algorithm>
#include <tuple>

#include "analysis/blame/guesses.h"
#include "analysis/blame/plausibility.h"

namespace spvflow {
namespace {

BlockId header_lacking(const Violation& violation) {
  return violation.kind == Breach::BackEdgeToNonLoop ? violation.other : violation.block;
}

// Loops and switches come first, from the outside in, since they decide which branches are breaks. Selections follow
// from the inside out, so that none takes the only block where an inner one can end.
std::optional<std::pair<int, int64_t>> turn_of(const Violation& violation) {
  const int64_t position = header_lacking(violation).value;
  switch (violation.kind) {
    case Breach::BackEdgeToNonLoop: return {{0, position}};
    case Breach::SwitchWithoutMerge: return {{1, position}};
    case Breach::MissingSelectionMerge: return {{2, -position}};
    default: return std::nullopt;
  }
}

class Declarer {
 public:
  Declarer(const Flow& flow, std::vector<Violation> violations)
      : original_(flow),
        flow_(flow.graph()),
        violations_(std::move(violations)),
        trials_left_(affordable_trials(flow)) {}

  std::vector<Diagnosis> run() {
    constexpr int rounds = 2;
    for (int round = 0; round < rounds && !violations_.empty(); ++round) {
      while (declare_next()) {
      }
      for (Diagnosis& diagnosis : made_)
        if (trials_left_ > 0) reconsider(diagnosis);
    }
    return violations_.empty() ? std::move(made_) : std::vector<Diagnosis>();
  }

 private:
  std::vector<Repair> declarations(const Violation& lack) const {
    const BlockId header = header_lacking(lack);
    const std::vector<BlockId> continues =
        lack.kind == Breach::BackEdgeToNonLoop ? guess_continue_targets(*flow_, header) : std::vector<BlockId>(1);
    std::vector<Repair> found;
    for (const BlockId merge : guess_merges(*flow_, header).merges)
      for (const BlockId continue_target : continues)
        found.push_back({Repair::Kind::Redeclare, header, merge, continue_target});
    return found;
  }

  void apply(const Repair& repair) {
    flow_.emplace(drafted(*flow_, repair).graph());
    violations_ = find_violations(*flow_, Discipline::Structured);
  }

  // Takes the first guess, since the merges that are still missing would mislead any judgement of it.
  bool declare_next() {
    std::optional<Violation> next;
    for (const Violation& violation : violations_)
      if (turn_of(violation) && !flow_->node(header_lacking(violation)).is_header() &&
          (!next || turn_of(violation) < turn_of(*next)))
        next = violation;
    if (!next || trials_left_ == 0) return false;
    --trials_left_;
    const std::vector<Repair> guesses = declarations(*next);
    if (guesses.empty() || !flow_->node(guesses[0].block).ends_in_branch()) return false;
    made_.push_back({{*next}, {guesses[0]}});
    apply(guesses[0]);
    return true;
  }

  void reconsider(Diagnosis& diagnosis) {
    Repair& best = diagnosis.repairs[0];
    std::pair least(violations_.size(), oddness(*flow_, {}) + presumption(best, original_, *flow_));
    for (const Repair& repair : declarations(diagnosis.violations[0])) {
      if (trials_left_ == 0) break;
      --trials_left_;
      const Flow after(drafted(*flow_, repair).graph());
      const std::pair cost(find_violations(after, Discipline::Structured).size(),
                           oddness(after, {}) + presumption(repair, original_, after));
      if (cost < least) std::tie(least, best) = std::tie(cost, repair);
    }
    apply(best);
  }

  const Flow& original_;
  std::optional<Flow> flow_;
  std::vector<Violation> violations_;
  size_t trials_left_;
  std::vector<Diagnosis> made_;
};

}  // namespace

std::vector<Diagnosis> declare_lost_merges(const Flow& flow, std::vector<Violation> violations) {
  return Declarer(flow, std::move(violations)).run();
}

}  // namespace spvflow
