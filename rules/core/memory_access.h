#pragma once

#include "rules/core/typing.h"

// For every instruction that goes through a pointer.
namespace spvflow {

// Refuses a write to memory that can only be read.
void check_writable(Typing& typing, const Value& pointer);

}  // namespace spvflow
