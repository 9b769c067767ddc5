#pragma once

#include "analysis/flow/function.h"

namespace spvflow::divergence {

// A summary of a function's code that may not run exactly once in each call. If no barrier or derivative is in such
// code, as in most shaders, the divergence analysis can be skipped.
struct ConditionalCode {
  bool may_not_return = false;
  bool has_convergent_op = false;
  std::vector<Id> callees;
};

// The function must be structured.
ConditionalCode conditional_code_of(const Function& function);

}  // namespace spvflow::divergence
