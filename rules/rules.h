#pragma once

#include "rules/core/rule.h"

namespace spvflow::rule {

#define RULE(name) extern const Rule name;
#include "rules/rule_list.h"
#undef RULE

}  // namespace spvflow::rule
