#pragma once

#include "analysis/flow/divergence/dependences.h"
#include "analysis/model/model.h"

namespace spvflow::divergence {

// How an instruction's result differs, beside and through its operands. The default is plain arithmetic.
struct TransferFunction {
  Source source;
  Questions passes = differs::certainly;
  Id lane;   // an operand that chooses another invocation, and that `passes` does not hold back
  Id moved;  // the operand that it takes from another invocation: if that is the same for all, so is the result
  bool is_pure = true;  // the same operands give the same result at any time
};

// Not for instructions on pointers, phis or calls.
TransferFunction transfer_function_of(const Model& model, Inst inst);

// Whether each component of a vector result rests only on that component of each vector operand, and on the scalars.
bool is_componentwise(const Model& model, Inst inst);

}  // namespace spvflow::divergence
