#pragma once

#include <optional>
#include <span>
#include <string>

#include "rules/core/rule.h"

namespace spvflow {

struct Topic;

// Both in the order of the reference.
std::span<const Topic* const> all_topics();
std::span<const Rule* const> all_rules();

const Rule* find_rule(std::string_view name);
// "unknown rule `x`", with the nearest known name.
std::string unknown_rule_message(std::string_view name);

// The rules that the engine and its callers report themselves.
namespace rule {
extern const Rule bad_allow;
extern const Rule unused_allow;
extern const Rule spirv_val;
}  // namespace rule

}  // namespace spvflow
