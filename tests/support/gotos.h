#pragma once

#include "tests/support/generator.h"

namespace spvflow::testing {

enum class Declarations : uint8_t { None, Random };

struct GotoShape {
  size_t blocks;
  size_t reach;  // of a branch, in blocks
  Declarations declarations;
};

// A shader that can be run, whose blocks branch at random. Values and pointers are used far from where they are made.
std::string goto_module(Random& random, GotoShape shape);
// One of any shape.
std::string goto_module(Random& random, size_t blocks);

}  // namespace spvflow::testing
