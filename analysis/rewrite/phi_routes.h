#pragma once

#include "analysis/rewrite/ssa_repair.h"

namespace spvflow {

// Gives each phi a pair for each predecessor in the draft. A value whose edge now passes through new blocks is carried
// through them. Without `ssa`, every value is taken to be at hand where it was.
void reroute_phis(const Draft& draft, Additions& additions, SsaRepair* ssa, Patch& patch);

// These mend the phis of `edge.to` for an edge in dead code that goes, or for one that comes.
void drop_phi_pairs(Patch& patch, Edge edge);
void add_phi_pairs(Patch& patch, Edge edge);

}  // namespace spvflow
