#pragma once

#include "analysis/blame/blame.h"

namespace spvflow {

// Where several merge instructions are missing or wrong, what is right for one depends on the others.
class JointRepair {
 public:
  JointRepair(const Flow& flow, std::span<const Violation> violations) : flow_(flow), violations_(violations) {}

  // One diagnosis for each, such that together they leave no violation; or none at all, if that takes more than
  // declarations. Worked out once.
  std::vector<Diagnosis>& diagnoses();
  // Whether several merge instructions are missing, and nothing else is wrong.
  bool only_adds_merges();

 private:
  const Flow& flow_;
  std::span<const Violation> violations_;
  std::optional<std::vector<Diagnosis>> diagnoses_;
};

}  // namespace spvflow
