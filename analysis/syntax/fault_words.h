#pragma once

#include "analysis/grammar/grammar.h"

// Wording that a text's faults and a binary's share.
namespace spvflow {

// "an id such as %name".
std::string_view what_fits(const OperandSpec& spec);
std::string missing_operand_message(const Grammar& grammar, std::string_view operation, const OperandSpec& missing);

}  // namespace spvflow
