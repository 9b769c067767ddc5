#pragma once

#include "tests/support/generator.h"

namespace spvflow::testing {

enum class Shape : uint8_t {
  Structured,
  Gotos,
  EarlyExits,  // loops and ifs without merge instructions, with jumps out of several loops and to one return block
};

// A fragment shader of a few functions whose branches rest on a specialization constant and, now and then, on an input.
// Values travel through phis, variables, members, arguments, pointers and results; some blocks kill, or have a barrier.
std::string lane_module(Random& random, Shape shape);

}  // namespace spvflow::testing
