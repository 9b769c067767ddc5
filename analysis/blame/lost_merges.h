#pragma once

#include "analysis/blame/blame.h"

namespace spvflow {

// Repairs several missing or wrong merge instructions at once, since what is right for one depends on the others.
class JointRepair {
 public:
  JointRepair(const Flow& flow, std::span<const Violation> violations) : flow_(flow), violations_(violations) {}

  // A diagnosis for each such instruction, which together leave no violation. Empty if changing merge instructions is
  // not enough. Computed once.
  std::vector<Diagnosis>& diagnoses();
  // Whether several merge instructions are missing, and nothing else is wrong.
  bool only_adds_merges();

 private:
  const Flow& flow_;
  std::span<const Violation> violations_;
  std::optional<std::vector<Diagnosis>> diagnoses_;
};

}  // namespace spvflow
