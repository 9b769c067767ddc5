#pragma once

#include "rules/core/typing.h"

// Operands that name a scope, or memory semantics.
namespace spvflow {

// Holds such an operand to its form. Gives its value, unless that is not known before the module runs.
std::optional<uint32_t> checked_scope_or_semantics(Typing& typing, Operand operand);
// The same for a scope, whose value must name one.
std::optional<spv::Scope> checked_scope(Typing& typing, Operand scope);
// The same for the invocations that see an access to memory.
std::optional<spv::Scope> check_memory_scope(Typing& typing, Operand scope);

}  // namespace spvflow
