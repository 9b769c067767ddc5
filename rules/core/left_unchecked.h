#pragma once

#include "rules/core/rule.h"

namespace spvflow::rule {

// Any check that reaches a bound on its work reports this: as a warning if it may have missed an error in a module,
// and otherwise as a hint.
extern const Rule left_unchecked;

}  // namespace spvflow::rule
