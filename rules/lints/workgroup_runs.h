#pragma once

#include "analysis/flow/lockstep/workgroups.h"
#include "rules/lints/concerns.h"

namespace spvflow {

// The runs of the entry points whose workgroup has a size, or none unless some function has the concern. It reports
// each that stopped short.
std::vector<const lockstep::Run*> workgroup_runs(const ModuleContext& context, Concern concern);

}  // namespace spvflow
