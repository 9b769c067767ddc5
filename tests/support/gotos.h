#pragma once

#include "tests/support/generator.h"

namespace spvflow::testing {

// A shader that can be run, whose one function has this many blocks that branch at random, with or without merge
// instructions that are mostly wrong. Values and pointers are used far from where they are made.
std::string goto_module(Random& random, size_t blocks);

}  // namespace spvflow::testing
