#pragma once

#include "analysis/rewrite/draft.h"
#include "analysis/rewrite/patch.h"

namespace spvflow {

// Writes what the draft changed, touching only the operands that differ. Phis follow their edges.
void print(const Draft& draft, Patch& patch);

}  // namespace spvflow
