#pragma once

#include "analysis/model/model.h"

namespace spvflow {

// Whether it names an id that is undefined, defined twice or damaged, or a value of such a type. That has a finding of
// its own, so nothing is concluded about the instruction.
bool touches_poison(const Model& model, Inst inst);

}  // namespace spvflow
