#pragma once

#include "rules/core/fixer.h"

namespace spvflow {

void offer_case_order(Fixer& fixer, BlockId header);

}  // namespace spvflow
