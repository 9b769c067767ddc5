#pragma once

#include <spirv/unified1/NonSemanticShaderDebugInfo.h>

#include "rules/debug/shared.h"

// What each operand of a debug instruction may name.
namespace spvflow::debug_info {

// A bit for each debug instruction, and for each sort of core instruction that an operand may name.
using Kinds = uint64_t;

struct Wanted {
  Kinds kinds;
  std::string_view words;
};

struct Row {
  uint32_t instruction;
  std::vector<const Wanted*> arguments;  // null where anything will do. Literals are not checked
  uint32_t repeated = 0;                 // so many of the last ones may come again
  std::optional<uint32_t> source{};      // the argument that a line and a column follow
};

// Null if the operands of this instruction are not checked.
const Row* row_of(const ExtendedSet& set, uint32_t instruction);

// All that the id is. Every kind, where that is not known.
Kinds kinds_of(const Model& model, Id id);

}  // namespace spvflow::debug_info
