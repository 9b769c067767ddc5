#pragma once

#include <set>

#include "analysis/blame/blame.h"
#include "analysis/flow/holes.h"

namespace spvflow {

// A function's errors of structured control flow, and its flow once they are repaired.
class Structure {
 public:
  explicit Structure(const Function& function);

  std::span<const Diagnosis> diagnoses() const { return diagnoses_; }
  // Whether it is a function that starts with a label, has no hole and breaks no rule of structure. Lints run only
  // then.
  bool holds() const { return holds_; }
  // Whether it held, and still does after an edit changed the flow. If not, build a new Structure.
  bool holds_again(const Function& function) const;
  // The flow with wrong branches repaired, so that other rules do not report their consequences.
  const Flow& mended_flow() const { return mended_ ? *mended_ : flow_; }
  bool is_branch_blamed(BlockId block) const { return blamed_branches_.contains(block); }
  const Holes& holes() const { return holes_; }
  // Whether violations were withheld, because there were too many ways in which holes might explain them.
  bool has_too_many_holes() const { return has_too_many_holes_; }

 private:
  const Flow& flow_;
  Holes holes_;
  std::vector<Diagnosis> diagnoses_;
  bool holds_ = false;
  bool has_too_many_holes_ = false;
  std::optional<Flow> mended_;
  std::set<BlockId> blamed_branches_;
};

}  // namespace spvflow
