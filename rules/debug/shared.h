#pragma once

#include "rules/core/topic.h"

// What the checks of debug and reflection information share.
namespace spvflow {

namespace rule {
extern const Rule bad_debug_info;
}

inline bool is_clspv_reflection(const ExtendedSet& set) {
  return set.non_semantic && set.key == "nonsemanticclspvreflection";
}

inline Operand extended_argument(Inst inst, uint32_t index) { return {inst, Extended::first_argument + index}; }

// The grammar's name for an argument of an extended instruction.
std::string_view argument_role(Operand argument);

// The value of an OpConstant whose type is the 32-bit unsigned integer.
std::optional<uint32_t> unsigned_constant(const Model& model, Id id);

// The number after the last dot of an import's name.
std::optional<uint32_t> import_version(const Model& model, Id import);

// "DebugLine needs `wanted` as its Source, but %x is …".
void report_wrong_argument(const Context& context, Operand argument, std::string_view wanted);

// Each is false if it reports.
bool check_void_result(const Context& context, Inst inst);
bool check_set_version(const Context& context, Operand at, std::string_view what, uint32_t needed);

}  // namespace spvflow
