#pragma once

#include <map>

#include "analysis/flow/function.h"
#include "analysis/rewrite/draft.h"

namespace spvflow {

// Lists each case of a switch directly before the one that it falls into.
class CaseOrder {
 public:
  explicit CaseOrder(const Flow& flow);

  // For a Draft's `case_order`. Empty if the fallthroughs form no simple chains.
  std::vector<size_t> of(BlockId header) const;

 private:
  const Flow& flow_;
  BlockTable<BlockId> falls_into_;
  BlockTable<BlockId> fallen_from_;
};

// Whether, of two cases with the same value, the same one comes first in the draft's order.
bool keeps_first_matches(const Function& function, const Draft& draft);

}  // namespace spvflow
