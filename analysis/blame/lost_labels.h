#pragma once

#include "analysis/flow/function.h"

namespace spvflow {

// Pairs the labels that a function names and nothing defines with the places that lack one: a repeated label, and code
// that stands in no block. Each pair is one slip.
class LostLabels {
 public:
  explicit LostLabels(const Function& function);

  // The first use of the label that belongs at `place`, or none.
  Operand meant_for(Inst place) const;
  bool accounts_for(Id label) const;

 private:
  struct Pair {
    Inst place;
    Operand use;
  };

  std::vector<Pair> pairs_;
};

}  // namespace spvflow
