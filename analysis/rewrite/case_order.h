#pragma once

#include <map>

#include "analysis/flow/flow.h"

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

}  // namespace spvflow
