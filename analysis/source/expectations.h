#pragma once

#include "analysis/source/source.h"

namespace spvflow {

// Whether the file is a test that states what it expects: it has lit's `RUN:`, FileCheck's `CHECK:` and its kin,
// AmberScript's `EXPECT` or VkScript's `probe`. What looks like a fault in it may be what it tests.
bool states_expectations(std::string_view file, Form form);

}  // namespace spvflow
