#pragma once

#include "analysis/rewrite/draft.h"

namespace spvflow {

// What a block does, as far as it matters where the block is put. Each kind outweighs those before it.
enum class Work : uint8_t {
  None,  // it only passes control and values on, or returns
  Plain,
  Convergent,  // a barrier, derivative or group operation, or a call that leads to one
};

struct StructureRules {
  bool targets_must_differ = false;     // from SPIR-V 1.6
  bool joins_must_be_declared = false;  // under MaximallyReconvergesKHR
  BlockTable<Work> work;                // a block that is not listed counts as plain
};

// A draft of the function with structured control flow, in which every branch leads to the work that it led to. No
// block is copied. The flow is complete, and nothing branches to its first block. None if the result would be past a
// limit of SPIR-V.
std::optional<Draft> structurized(const Flow& flow, const StructureRules& rules);

}  // namespace spvflow
