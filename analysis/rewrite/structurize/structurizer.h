#pragma once

#include "analysis/rewrite/draft.h"

namespace spvflow {

// What a block does, as far as that limits where it may be put. Later kinds limit it more.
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

// A draft of the function with structured control flow, which runs the same code in the same order. No block is copied.
// The flow must be complete, with no branch to its first block. None if the result would exceed a limit of SPIR-V.
std::optional<Draft> structurized(const Flow& flow, const StructureRules& rules);

}  // namespace spvflow
