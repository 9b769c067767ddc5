#pragma once

#include <list>

#include "rules/core/finding.h"

namespace spvflow {

// Where modules are stages of one module, as in a pass dump: keeps each finding only at the stage that brings it, and
// names that stage in its message. `storage` gets the reworded findings.
void attribute_to_stages(const Document& document, std::vector<Diagnostic>& diagnostics, std::list<Finding>& storage);

}  // namespace spvflow
