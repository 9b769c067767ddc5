#pragma once

#include "tests/support/generator.h"

namespace spvflow::testing {

// One change to an example (see example_module) that keeps it assembly, and often valid: another id of the same kind,
// a like opcode or enumerant, a line moved, copied or dropped, or a new block, selection or loop. Random bytes seldom
// get past the parser to the rules and their fixes. Any text may be given.
std::string nearly_valid_mutation(Random& random, const std::string& example);

}  // namespace spvflow::testing
