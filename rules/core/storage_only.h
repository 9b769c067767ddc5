#pragma once

#include "analysis/model/model.h"

// The capabilities for 8- and 16-bit storage let a shader load, store, copy and widen such numbers, and no more.
namespace spvflow {

// The kinds of number that the module may declare, but has no capability to compute with.
Holdings storage_only_numbers(const Facts& facts);
// Int8, Int16 or Float16.
spv::Capability capability_to_compute(Type number);

}  // namespace spvflow
