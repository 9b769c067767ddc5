#pragma once

#include "rules/core/fixer.h"

// What the files of this family share.
namespace spvflow {

namespace rule {
extern const Rule misplaced_instruction;
}

// Starts a block above `first`, with the label `lost` if there is one.
void offer_label(Fixer& fixer, Inst first, Id lost);

}  // namespace spvflow
