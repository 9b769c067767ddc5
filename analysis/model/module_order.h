#pragma once

#include "analysis/model/section.h"

namespace spvflow {

// The parts of a module above its functions, in their order.
enum class ModulePart : uint8_t {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Sources,
  Names,
  Processes,
  Decorations,
  Globals
};

// None for what belongs in a function, may stand in several parts, or comes from an extension.
std::optional<ModulePart> part_of(Op op);
// "capabilities", "the memory model".
std::string_view name_of(ModulePart part);
// The instruction below which a new one of this part belongs; none if it goes first.
Inst end_of_part(const Section& declarations, ModulePart part);

}  // namespace spvflow
