#pragma once

#include "analysis/flow/divergence/globals.h"

namespace spvflow::divergence {

// Which facts of a function stand for exactly a component of the invocation's id, and what arithmetic makes of those.
class Coordinates {
 public:
  void set(FactId fact, Coordinate coordinate) {
    if (fact) known_.emplace(fact.value, coordinate);
  }
  // Gives `copy` back.
  FactId copied(FactId original, FactId copy);
  // Whether `left op right` is the same for a whole workgroup: the global id less the local one, or an id divided by a
  // multiple of the workgroup's size. `number` is the right operand, if it is a constant.
  bool cancels(Op op, FactId left, FactId right, std::optional<uint64_t> number) const;

 private:
  const Coordinate* find(FactId fact) const;

  std::unordered_map<uint32_t, Coordinate> known_;
};

}  // namespace spvflow::divergence
