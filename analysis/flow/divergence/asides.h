#pragma once

#include "analysis/flow/function.h"

namespace spvflow::divergence {

// What lies off a function's main road: the blocks that every call runs just once. Most shaders keep their barriers and
// derivatives on it, and then no value needs tracing.
struct Asides {
  bool may_not_return = false;
  bool has_gathering = false;
  std::vector<Id> callees;
};

// The function's structure must hold.
Asides asides_of(const Function& function);

}  // namespace spvflow::divergence
