#pragma once

#include "analysis/grammar/operand_cursor.h"
#include "analysis/model/model.h"

// Operands, types and constants in readable form.
namespace spvflow {

// What the grammar expects after the first `count` operands.
OperandCursor cursor_after(const Model& model, Inst inst, size_t count);

// `Value`, `[Memory Access]` or `Index…`.
std::string describe_operand(const OperandSpec& spec);
// The name and its operands on one line.
std::string describe_entry(const Entry& entry);
// Likewise, after its result if it has one.
std::string describe_opcode(const Entry& opcode);
// The types that it gives and takes, its stages, version, capabilities and extensions, a line each.
std::vector<std::string> describe_details(const Grammar& grammar, const Entry& entry);

// A type in the manner of a shading language: `ptr<Function, vec3<f32>>`.
std::string describe_type(const Model& model, Id type);
// A constant's value, or nothing.
std::string describe_constant(const Model& model, Id constant);

}  // namespace spvflow
