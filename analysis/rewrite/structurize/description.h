#pragma once

#include <set>

#include "analysis/flow/function.h"
#include "analysis/rewrite/structurize/structurizer.h"

// What a structurizer's draft does, in words.
namespace spvflow {

// "Leave both loops through a flag: adds 2 blocks".
std::string describe_draft(const Draft& draft, const Function& function);

// Of `functions` and all that they call, those that hold a barrier, derivative or group operation, or lead to one.
std::set<Id> convergent_functions(const Module& module, std::vector<const Section*> functions);

// `convergent` is from `convergent_functions`.
BlockTable<Work> work_of_blocks(const Function& function, const std::set<Id>& convergent);

// One for each merge block that was chosen for a construct that holds a barrier, derivative or group operation.
std::vector<std::string> reconvergence_notes(const Draft& draft, const Function& function,
                                             const std::set<Id>& convergent);

}  // namespace spvflow
