#pragma once

#include "analysis/flow/divergence/dependences.h"
#include "analysis/model/model.h"

namespace spvflow::divergence {

// How an instruction's result differs, beside and through its operands. The default is plain arithmetic.
struct Behaviour {
  Source source;
  Questions passes = differs::certainly;
  Id lane;              // an operand that chooses another invocation, and that `passes` does not hold back
  bool is_pure = true;  // the same operands give the same result at any time
};

// Not for instructions on pointers, phis or calls.
Behaviour behaviour_of(const Model& model, Inst inst);

}  // namespace spvflow::divergence
