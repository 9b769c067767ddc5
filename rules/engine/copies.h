#pragma once

#include "analysis/model/document.h"
#include "rules/core/finding.h"

namespace spvflow {

// One text, such as a preamble, may be a part of several modules. Keeps the first report of each finding in it.
void remove_copies(const Document& document, std::vector<Diagnostic>& diagnostics);

}  // namespace spvflow
