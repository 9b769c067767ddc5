#pragma once

#include "analysis/syntax/chunk.h"

namespace spvflow {

// Code does the same few things to values of the same few types, again and again. An instruction's form is its opcode
// and operands, without the ids of a branch, and with each value that was computed a little above replaced by its type.
// Returns the instructions of the chunk, less most of those that repeat the form of an earlier one.
std::vector<uint16_t> distinct_instructions(const Chunk& chunk);

}  // namespace spvflow
