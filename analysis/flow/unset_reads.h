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

// At most one for each variable. A store to any part counts for the whole, as does any use of a pointer but a load.
std::vector<UnsetRead> find_unset_reads(const Function& function);

}  // namespace spvflow
