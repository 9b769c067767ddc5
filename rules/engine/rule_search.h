#pragma once

#include <vector>

#include "rules/core/rule.h"

namespace spvflow {

// The rule of this name; else those about the instruction of this name; else those with this in their name, in any
// case. In the order of the reference.
std::vector<const Rule*> search_rules(std::string_view words);

}  // namespace spvflow
