#pragma once

#include "rules/core/topic.h"
#include "rules/core/typing.h"

// What the files of this family share.
namespace spvflow {

void check_memory_scope(Typing& typing, Operand scope);
// For a pointer that is chosen, compared or stepped.
void check_varying_pointer(Typing& typing, const Value& pointer);
void check_pointer_argument(Typing& typing, const Value& argument);
// Refuses a write to memory that can only be read.
void check_writable(Typing& typing, const Value& pointer);

}  // namespace spvflow
