#pragma once

#include "rules/engine/linter.h"

namespace spvflow {

// Whether its findings say that a part of the file was not checked. No option hides those, since a report without
// errors promises a valid module.
bool tells_what_is_unchecked(const Rule& rule);

// The linter's diagnostics that are at least as severe as its settings ask.
std::vector<Diagnostic> shown_diagnostics(Linter& linter);

}  // namespace spvflow
