#pragma once

#include "analysis/model/module.h"
#include "analysis/syntax/literals.h"

namespace spvflow {

// The type of a literal, where `type` is a sound OpTypeInt or OpTypeFloat.
std::optional<NumberType> number_type(Inst type);

// The set that an OpExtInst names; unknown if it names no import.
ExtendedSet set_of(Inst extended);
// The instruction of that set, by name or by number, or null.
const Entry* extended_entry(Inst extended, const ExtendedSet& set);

// OpLine, OpNoLine, and the debug sets' instructions for lines and scopes.
bool is_line_information(Inst inst);

// The bits of an integer or boolean constant that no specialization can change.
std::optional<uint64_t> constant_bits(const Module& module, Id id);

// The bits of an integer literal among an instruction's operands, where it fits its type.
std::optional<uint64_t> literal_bits(Inst inst, size_t operand, const NumberType& type);

}  // namespace spvflow
