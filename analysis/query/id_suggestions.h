#pragma once

#include "analysis/query/completion.h"

// Both add the ids whose names contain what has been typed of `completion.word`, up to `cursor`.
namespace spvflow {

// For an operand: first those of the kind and type that it needs, nearest first, among those that dominate it.
void suggest_ids(Reader& reader, Operand operand, const OperandSpec& spec, uint32_t cursor, Completion& completion);
// For the start of a line: the labels that its function names and does not have yet.
void suggest_results(Reader& reader, uint32_t cursor, Completion& completion);

}  // namespace spvflow
