#pragma once

#include "analysis/flow/lockstep/workgroups.h"

namespace spvflow {

// What hovers and the graph say of a function's single invocations, in the first entry point that calls it. Each text
// is empty where nothing is known.
class Invocations {
 public:
  Invocations(const Module& module, const Section& function);

  // "0 to 15 of 64"
  std::string reaching(Id label) const;
  // Whether the whole workgroup runs the block each time, whatever its size and its subgroups.
  bool all_reach(Id label) const;
  // "By invocation: 0, 2, 4 … 126"
  std::string describe_value(Id value) const;

 private:
  // What the text does not show for itself: the entry point, where there are several, and what is assumed.
  std::string circumstances(lockstep::Assumptions assumptions) const;

  const Module& module_;
  lockstep::Workgroups workgroups_;
  const lockstep::Run* run_ = nullptr;
  bool has_other_entry_points_ = false;
};

}  // namespace spvflow
