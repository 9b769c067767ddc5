#pragma once

#include "analysis/flow/function.h"

namespace spvflow::divergence {

// What lies off a function's main road: the blocks that every call runs just once. Most shaders keep their barriers and
// derivatives on it, and then no value needs tracing.
struct ConditionalCode {
  bool may_not_return = false;
  bool has_convergent_op = false;
  std::vector<Id> callees;
};

// The function's structure must hold.
ConditionalCode conditional_code_of(const Function& function);

}  // namespace spvflow::divergence
