#pragma once

#include <list>

#include "rules/core/finding.h"

namespace spvflow {

// Where the modules are those of a pass dump: keeps each finding only at the pass that brings it, and names that pass
// in its message. `storage` gets the reworded findings.
void attribute_to_passes(const Document& document, std::vector<Diagnostic>& diagnostics, std::list<Finding>& storage);

}  // namespace spvflow
