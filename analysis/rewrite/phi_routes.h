#pragma once

#include "analysis/rewrite/draft.h"
#include "analysis/rewrite/patch.h"

namespace spvflow {

struct NewBlock {
  std::string label;
  std::vector<std::string> phis;
};
using NewBlocks = std::map<BlockId, NewBlock>;

// Gives each phi a pair for each predecessor in the draft. A value whose edge now passes through new blocks is carried
// through them, by phis that are added to `blocks`.
void reroute_phis(const Draft& draft, NewBlocks& blocks, Patch& patch);

// These mend the phis of `edge.to` for an edge that goes, or for one that comes, whose value is then undefined.
void drop_phi_pairs(Patch& patch, Edge edge);
void add_phi_pairs(Patch& patch, Edge edge);

}  // namespace spvflow
