#pragma once

#include "analysis/source/program_tokens.h"

namespace spvflow {

// Literals that stand side by side.
struct LiteralRun {
  Place start;
  Place stop;
  bool is_shared;  // the program uses it elsewhere too
};

// The literals of each sum such as `preamble + body` whose operands are all constants of the file, and that the program
// hands on as it is. Their total size is bounded by a multiple of the file's.
std::vector<std::vector<LiteralRun>> find_constant_joins(const ProgramTokens& tokens, size_t file_size);

}  // namespace spvflow
