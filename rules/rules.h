#pragma once

#include "rules/rule.h"

namespace spvflow::rule {

#define RULE(name) extern const Rule name;
#include "rules/rule_list.inc"
#undef RULE

}  // namespace spvflow::rule
