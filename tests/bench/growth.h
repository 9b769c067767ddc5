#pragma once

#include "tests/support/harness.h"

namespace spvflow::testing {

// Prints what ten times the input costs, for each growing shape.
void measure_growth(const Folder& folder);

}  // namespace spvflow::testing
