#pragma once

#include "analysis/grammar/grammar.h"

// The grammar that the program is built with: SPIRV-Headers and supplement.json. Every other one adds to it, so the
// names here mean the same in all.
namespace spvflow {

// spv::Op without its prefix, and with the supplement's opcodes.
enum class Op : uint16_t {
#include "analysis/grammar/built_in/opcodes.inc"
  PlainText = 0xFFFD,  // a line that is not assembly
  RawWords,            // `!word ...` or `OpUnknown(...)`
  Unrecognized,        // an instruction whose opcode is not in the grammar
};

enum class Extension : uint16_t {  // NOLINT(performance-enum-size): grammar files add more
#include "analysis/grammar/built_in/extensions.inc"
};

// The kind of operand whose enumerants are those of one of SPIRV-Headers' enums.
template <class Enum>
inline constexpr WordKind kind_of = Enum::is_no_kind_of_operand;
#include "analysis/grammar/built_in/kinds.inc"

extern const Grammar built_in_grammar;

// These are for what the code itself names. What a module names may be in its own grammar alone: ask its instruction.
inline std::string_view name_of(Op op) { return built_in_grammar.opcode(op).name; }
inline bool has(Op op, Traits any) { return built_in_grammar.opcode(op).is(any); }

// Empty if the number has no name.
template <class Enum>
std::string_view enumerant_name(Enum enumerant, const Grammar& grammar = built_in_grammar) {
  return grammar.kind(kind_of<Enum>).enumerants.name_of(static_cast<uint32_t>(enumerant));
}

// Op::Unrecognized if there is none.
inline Op find_opcode(std::string_view name, const Grammar& grammar = built_in_grammar) {
  const Entry* entry = grammar.opcodes.find(name);
  return entry ? op_of(*entry) : Op::Unrecognized;
}

}  // namespace spvflow
