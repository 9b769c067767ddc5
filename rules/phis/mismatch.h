#pragma once

#include "rules/core/context.h"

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

Mismatch compare_parents(const Context& context, Phi phi, BlockId block);

// Whether nothing speaks against `value` being at hand where `parent` ends.
bool is_available(const Context& context, Id value, BlockId parent);

}  // namespace spvflow
