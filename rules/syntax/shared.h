#pragma once

#include "rules/core/context.h"

// What the files of this family share.
namespace spvflow {

namespace rule {
extern const Rule unknown_opcode;
extern const Rule unknown_extended_instruction;
extern const Rule unknown_enumerant;
extern const Rule missing_operand;
extern const Rule extra_operand;
extern const Rule malformed_operand;
extern const Rule bad_literal;
extern const Rule instruction_too_long;
extern const Rule newer_than_grammar;
extern const Rule merge_conflict;
}  // namespace rule

Identity identity_of(FaultKind kind);

// Warns of a name that the grammar lacks, unless it is likelier a slip for `nearest`, which may be empty. True if it
// did.
bool report_if_newer(const Context& context, Span name, std::string_view nearest);

// One error a file, at the first marker.
void report_conflict(const Reporter& reporter, Inst marker);

}  // namespace spvflow
