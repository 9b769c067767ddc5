#pragma once

#include "rules/fixes/fixer.h"

// Fixes that move blocks, complete them, or correct what they name.
namespace spvflow {

// Moves all that a block dominates, and that stands above it, to below it.
void offer_move_below_dominator(Fixer& fixer, BlockId dominator);
// Moves a dead block below the definitions of all that it uses.
void offer_move_below_definitions(Fixer& fixer, BlockId block);
// Moves the load of `value` down to `use`, its first in another block. The proof fails if it is needed above.
void offer_load_at_use(Fixer& fixer, Id value, const Use& use);
void offer_case_order(Fixer& fixer, BlockId header);
void offer_terminators(Fixer& fixer, BlockId block);
// Ids that may have been meant at `uses`, which all name the same one.
void offer_other_ids(Fixer& fixer, const std::vector<Use>& uses);

// Makes `definition` that of `id`, which has uses and no definition.
void offer_renamed_definition(Fixer& fixer, Inst definition, Id id);

}  // namespace spvflow
