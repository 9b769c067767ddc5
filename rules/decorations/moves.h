#pragma once

#include "rules/core/fixer.h"

// Fixes that give a decoration to what lacks it.
namespace spvflow {

// For one on an id that cannot have it, or that has it already.
void offer_other_target(Fixer& fixer, Decorate decorate, Safety safety);

// For one on a member that does not exist, or that has it from `rival` too.
void offer_other_member(Fixer& fixer, Decorate decorate, Decorate rival);

}  // namespace spvflow
