#pragma once

#include "analysis/blame/blame.h"

namespace spvflow {

// Where several merge instructions are missing, what is right for one depends on the others. Gives one diagnosis for
// each, such that together they leave no violation, or none at all.
std::vector<Diagnosis> declare_lost_merges(const Flow& flow, std::vector<Violation> violations);

}  // namespace spvflow
