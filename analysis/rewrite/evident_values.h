#pragma once

#include "analysis/rewrite/patch.h"

// Guesses a missing operand: a nearby value of the right type that nothing uses is likely to be it.
namespace spvflow {

// For each of these phis of one block, the value that `parent` evidently brings it, or none.
std::vector<Id> evident_phi_values(ModuleEditor& editor, const Function& function, std::span<const Phi> phis,
                                   BlockId parent);

// The value that a function evidently returns from this block, or none.
Id evident_result(ModuleEditor& editor, const Function& function, BlockId block);

}  // namespace spvflow
