#pragma once

#include "analysis/flow/divergence/divergence.h"

namespace spvflow {

// The operand that a derivative, an implicit-lod sample or a quad operation reads from its neighbours.
Operand operand_from_neighbours(Inst inst);

// Whether that operand is computed only where some of the quad is missing. Otherwise the neighbours had it before they
// parted, and most devices still find it. `kill` is what parts them, unless a branch does.
bool is_computed_apart(const Module& module, Divergence& divergence, Inst inst, Inst kill,
                       divergence::Question question);

}  // namespace spvflow
