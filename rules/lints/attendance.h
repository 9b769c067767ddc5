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
  struct Seen {
    Who who = Who::NotKnown;
    std::string note;  // which invocations come, if that is worth saying
  };

  explicit Attendance(const ModuleContext& context) : context_(context) {}

  Seen at(Inst inst);

 private:
  // Makes it the one in hand. The instructions of a function are asked about in a row.
  void enter(const Section& function);

  const ModuleContext& context_;
  const Section* section_ = nullptr;
  std::optional<Function> function_;
  std::vector<const lockstep::Launch*> launches_;  // that lead to it; none unless all have workgroups
};

}  // namespace spvflow
