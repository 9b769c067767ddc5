#pragma once

#include "analysis/flow/function.h"

namespace spvflow {

// A load of a Function variable that may come before anything is stored to it.
struct UnsetRead {
  Inst load;
  Inst variable;
  bool is_certain;            // no store can come before the load's first run
  std::vector<BlockId> path;  // without a store, and ending at the load's block
};

struct UnsetReads {
  std::vector<UnsetRead> reads;  // at most one for each variable
  Inst first_unchecked;          // the variable at which the search reached its bound on work, if it did
};

// A store to any part counts for the whole, as does any use of a pointer but a load. A load is no read if
// its value goes only where it is about to be overwritten.
UnsetReads find_unset_reads(const Function& function);

enum class ValueUse : uint8_t {
  None,
  Some,
  Stored,  // within its block, something that is computed from it is stored outside the function
};
ValueUse use_of_loaded_value(const Model& model, Inst load);

}  // namespace spvflow
