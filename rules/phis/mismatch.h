#pragma once

#include "analysis/blame/structure.h"

namespace spvflow {

// How a phi's pairs differ from its block's predecessors.
struct Mismatch {
  Phi phi;
  std::vector<Phi::Incoming> reversed;
  std::vector<Phi::Incoming> surplus;  // stale or repeated
  std::vector<BlockId> missing;

  bool empty() const { return reversed.empty() && surplus.empty() && missing.empty(); }
  bool same_as(const Mismatch& other) const;
};

Mismatch compare_parents(const Function& function, const Structure& structure, Phi phi, BlockId block);

// Whether nothing speaks against `value` being at hand where `parent` ends.
bool is_available(const Function& function, const Structure& structure, Id value, BlockId parent);

}  // namespace spvflow
