#pragma once

#include "rules/core/fixer.h"

namespace spvflow {

// Adds a capability, an extension, a decoration or the like at the end of its part of the module.
void add_declaration(Patch& patch, const std::string& instruction);

// A fix that adds one such instruction, which is a guess.
std::function<void(Fixer&)> adding(std::string instruction);
// A fix that removes a decoration, which is a guess too.
std::function<void(Fixer&)> removing(Decorate decorate);
// A fix that removes an instruction which says just what an earlier one does.
std::function<void(Fixer&)> removing_repeat(Inst again);
bool have_same_operands(Inst a, Inst b);

}  // namespace spvflow
