#pragma once

#include "rules/core/scopes.h"
#include "rules/core/topic.h"

// What the files of this family share.
namespace spvflow {

// Checks an atomic's or a barrier's memory scope, and the semantics that follow it.
void check_scope_and_semantics(Typing& typing, Operand scope);
// Says that `scope` is `given`, where the instruction takes only those in `wanted`.
void refuse_scope(Typing& typing, const DiagnosticCode& code, Operand scope, spv::Scope given, std::string_view wanted);

// A signature lets an untyped pointer pass for any pointer. This is for the instructions that need the pointee.
void refuse_untyped_pointers(Typing& typing);
// An offset or a count is OpenCL's size_t: an integer as wide as a pointer.
void check_size_operand(Typing& typing, Operand size);

}  // namespace spvflow
