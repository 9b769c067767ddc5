#pragma once

#include "rules/core/topic.h"
#include "rules/core/typing.h"

// What the files of this family share.
namespace spvflow {

void check_memory_scope(Typing& typing, Operand scope);

}  // namespace spvflow
