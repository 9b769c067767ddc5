#pragma once

#include "analysis/flow/divergence/globals.h"

namespace spvflow::divergence {

// Tracks the facts that are exactly a component of the invocation's id, to find arithmetic on them that is uniform.
class Coordinates {
 public:
  void set(FactId fact, Coordinate coordinate) {
    if (fact) known_.emplace(fact.value, coordinate);
  }
  bool has(FactId fact) const { return find(fact) != nullptr; }
  // Gives `copy` the coordinate of `original`, if it has one. Returns `copy`.
  FactId copied(FactId original, FactId copy);
  // Whether `left op right` is the same for a whole workgroup: the global id less the local one, or an id divided by a
  // multiple of the workgroup's size. `number` is the right operand, if it is a constant.
  bool cancels(Op op, FactId left, FactId right, std::optional<uint64_t> number) const;

 private:
  const Coordinate* find(FactId fact) const;

  std::unordered_map<uint32_t, Coordinate> known_;
};

}  // namespace spvflow::divergence
