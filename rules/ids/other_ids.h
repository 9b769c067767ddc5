#pragma once

#include "rules/core/fixer.h"

// Guesses at the id that was meant.
namespace spvflow {

// `uses` all name the same id.
void offer_other_ids(Fixer& fixer, const std::vector<Operand>& uses);
// Makes `definition` that of `id`, which has uses and no definition.
void offer_renamed_definition(Fixer& fixer, Inst definition, Id id);

}  // namespace spvflow
