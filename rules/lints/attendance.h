#pragma once

#include <map>

#include "analysis/flow/lockstep/run.h"
#include "rules/core/module_context.h"

namespace spvflow {

// What running each invocation shows of who reaches an instruction. The divergence analysis computes no values, so it
// cannot see that all pass a test, or that an argument rules a branch out.
class Attendance {
 public:
  enum class Who : uint8_t {
    All,
    AllIfAssumed,  // under what the runs assume
    NotKnown,
  };
  struct Seen {
    Who who = Who::NotKnown;
    std::string note;  // which invocations come, if that is worth saying
  };

  explicit Attendance(const ModuleContext& context) : context_(context) {}

  Seen at(Inst inst);

 private:
  // Of the entry points that lead to the function. Empty if one of them has no run.
  const std::vector<const lockstep::Run*>& runs_through(Id function);

  const ModuleContext& context_;
  std::map<Id, std::vector<const lockstep::Run*>> runs_;
};

}  // namespace spvflow
