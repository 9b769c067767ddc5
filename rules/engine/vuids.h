#pragma once

#include <string>
#include <vector>

#include "rules/core/rule.h"

// Vulkan's identifiers for the sentences of its specification, which users may give in place of a rule's name.
namespace spvflow {

// By its form alone, since a built-in's are made when they are reported: `VUID-`, names, and five digits.
bool is_vuid(std::string_view name);
// The rules that report it, as far as that is known without a module.
std::vector<const Rule*> rules_citing(std::string_view vuid);
// Of the sentence in the specification.
std::string vuid_url(std::string_view vuid);

}  // namespace spvflow
