#pragma once

#include <vector>

#include "analysis/ir/inst.h"

namespace spvflow {

struct NestedBlock {
  std::span<const Inst> code;  // from its label on
  uint32_t depth = 0;
};

enum class BlockOrder : uint8_t { AsWritten, Structured };

// How spirv-dis indents and orders the blocks of a function, given its instructions from the first label to just before
// OpFunctionEnd. It follows branches and merge instructions without judging them, so it serves faulty code too.
std::vector<NestedBlock> nested_blocks(std::span<const Inst> body, BlockOrder order);

}  // namespace spvflow
