#pragma once

#include "analysis/blame/blame.h"

namespace spvflow {

// Where several merge instructions are missing or wrong, what is right for one depends on the others. Gives one
// diagnosis for each, such that together they leave no violation; or none at all, if that takes more than declarations.
std::vector<Diagnosis> redeclare_together(const Flow& flow, std::span<const Violation> violations);

// Where several merge instructions are missing and nothing else is wrong, one diagnosis for each; otherwise none.
std::vector<Diagnosis> lost_merges(const Flow& flow, std::span<const Violation> violations);

}  // namespace spvflow
