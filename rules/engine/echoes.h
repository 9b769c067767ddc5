#pragma once

#include "rules/core/finding.h"

// One slip is one error, though several checks and sections may each run into it.
namespace spvflow {

// For a module that states none: the newest version in which the fewest of its findings hold.
MinorVersion likeliest_version(std::span<const Finding* const> findings);

// Removes, from `first` on, the diagnostics that follow from another's cause. Those are all of one module.
void remove_echoes(std::vector<Diagnostic>& diagnostics, size_t first);

// Keeps the first diagnostic of each name that is newer than the grammar.
void remove_repeats(std::vector<Diagnostic>& diagnostics);

}  // namespace spvflow
