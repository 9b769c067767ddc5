#pragma once

#include <span>
#include <string>

#include "rules/core/rule.h"

// The rules as a reader sees them.
namespace spvflow {

// The declarations that examples take for granted.
std::string_view example_preamble();
// An example that has its own capabilities stands alone. Any other follows the preamble, and is the body of %main
// unless it has its own OpFunction.
std::string example_module(std::string_view example);

// For `spvflow explain`: one rule, the list of them, and docs/rules.md.
std::string explain(const Rule& rule);
std::string rule_list(std::span<const Rule* const> rules);
std::string rule_reference();

}  // namespace spvflow
