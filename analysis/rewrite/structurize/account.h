#pragma once

#include <set>

#include "analysis/flow/function.h"
#include "analysis/rewrite/draft.h"

// What a structurizer's draft does, in words.
namespace spvflow {

// "Leave both loops through a flag: adds 2 blocks".
std::string account_of(const Draft& draft, const Function& function);

// The functions that hold a barrier, derivative or group operation, or that call one that does.
std::set<Id> convergent_functions(const Module& module);

// One for each merge block that was chosen for a construct that holds a barrier, derivative or group operation.
std::vector<std::string> reconvergence_notes(const Draft& draft, const Function& function,
                                             const std::set<Id>& convergent);

}  // namespace spvflow
