#pragma once

#include "analysis/flow/holes.h"
#include "analysis/flow/violations.h"

namespace spvflow {

enum class HolesExplain : uint8_t { No, Maybe, TooManyToTry };

// Whether a merge instruction in one of the function's holes would account for one of the violations.
HolesExplain holes_may_explain(const Function& function, const Holes& holes, std::span<const Violation> violations);

}  // namespace spvflow
