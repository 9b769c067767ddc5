#pragma once

#include <algorithm>

#include "rules/fixes/fixer.h"

namespace spvflow {

// How a phi's pairs differ from the predecessors. A pair is known by the operand of its value.
struct Mismatch {
  Inst phi;
  std::vector<size_t> reversed;
  std::vector<size_t> surplus;  // stale or repeated
  std::vector<BlockId> missing;

  bool empty() const { return reversed.empty() && surplus.empty() && missing.empty(); }
  bool same_as(const Mismatch& other) const {
    const auto same_parent = [&](size_t own, size_t theirs) { return phi.id(own + 1) == other.phi.id(theirs + 1); };
    return reversed.empty() && other.reversed.empty() && missing == other.missing &&
           std::ranges::equal(surplus, other.surplus, same_parent);
  }
};

// Mends phis of one block that all differ from its predecessors in the same way.
void offer_pairs(Fixer& fixer, const std::vector<Mismatch>& alike);
void offer_phi_replacement(Fixer& fixer, Inst phi, Id only);

}  // namespace spvflow
