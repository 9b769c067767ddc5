#pragma once

#include "rules/core/context.h"

// What the files of this family share.
namespace spvflow {

namespace rule {
extern const Rule unknown_enumerant;
extern const Rule missing_operand;
extern const Rule extra_operand;
extern const Rule malformed_operand;
extern const Rule bad_literal;
extern const Rule instruction_too_long;
}  // namespace rule

// Reports the literal if it does not fit its type.
void check_literal(const Context& context, Operand literal, const NumberType& type);

}  // namespace spvflow
