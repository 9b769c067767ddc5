#pragma once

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
  // A second run may show that `AllIfAssumed` is `All`.
  enum class Effort : uint8_t { FirstRun, Full };
  struct Seen {
    Who who = Who::NotKnown;
    std::string note;  // which invocations come, if that is worth saying
  };

  explicit Attendance(const ModuleContext& context) : context_(context) {}

  Seen at(Inst inst, Effort effort);

 private:
  // Makes it the one in hand. The instructions of a function are asked about in a row.
  void enter(const Section& function);

  const ModuleContext& context_;
  // Finding the callers of each of many functions would take quadratic time. Past this, findings stand as they are.
  size_t functions_left_to_search_ = 4'000'000;
  const Section* section_ = nullptr;
  std::optional<Function> function_;
  std::vector<const lockstep::Launch*> launches_;  // that lead to it; none unless all have workgroups
};

}  // namespace spvflow
