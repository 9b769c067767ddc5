#pragma once

#include "analysis/rewrite/draft.h"

namespace spvflow {

struct StructureRules {
  bool targets_must_differ = false;     // from SPIR-V 1.6
  bool joins_must_be_declared = false;  // under MaximallyReconvergesKHR
};

// A draft of the function with structured control flow, in which every branch leads to the work that it led to. No
// block is copied. The flow is complete, and nothing branches to its first block. None if the result would be past a
// limit of SPIR-V.
std::optional<Draft> structurized(const Flow& flow, StructureRules rules);

}  // namespace spvflow
