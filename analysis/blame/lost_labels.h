#pragma once

#include "analysis/flow/function.h"

namespace spvflow {

// Pairs each label that is used but never defined with the place that lacks one: a repeated label, or code in no block.
// Each pair is one mistake.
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
