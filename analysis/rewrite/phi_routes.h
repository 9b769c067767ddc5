#pragma once

#include "analysis/rewrite/ssa_repair.h"

namespace spvflow {

// Gives each phi a pair for each predecessor in the draft. A value whose edge now passes through new blocks is carried
// through them. Without `ssa`, every definition is assumed still to dominate its uses.
void reroute_phis(const Draft& draft, Additions& additions, SsaRepair* ssa, Patch& patch);

// These update the phis of `edge.to` when an edge in dead code is removed, or an edge is added.
void drop_phi_pairs(Patch& patch, Edge edge);
void add_phi_pairs(Patch& patch, Edge edge);

}  // namespace spvflow
