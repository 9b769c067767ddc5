#pragma once

#include "analysis/flow/divergence/dependences.h"
#include "analysis/model/model.h"

namespace spvflow::divergence {

// How the divergence of an instruction's result follows from the instruction and its operands. The default suits plain
// arithmetic.
struct TransferFunction {
  Source source;
  Questions passes = differs::certainly;
  Id lane;              // an operand that selects another invocation; its divergence always passes
  Id moved;             // the operand read from another invocation; if it is uniform, so is the result
  bool is_pure = true;  // the same operands give the same result at any time
};

// Not for instructions on pointers, phis or calls.
TransferFunction transfer_function_of(const Model& model, Inst inst);

// Whether each component of a vector result depends only on that component of each vector operand, and on the scalars.
bool is_componentwise(const Model& model, Inst inst);

}  // namespace spvflow::divergence
