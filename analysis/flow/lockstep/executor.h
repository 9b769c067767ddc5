#pragma once

#include "analysis/flow/lockstep/program.h"
#include "analysis/flow/lockstep/run.h"

namespace spvflow::lockstep {

// What a run is for.
enum class Purpose : uint8_t { Findings, Samples };

// The launch must have workgroups. The result means nothing if the work is cancelled.
Run run_workgroup(const Program& program, const Launch& launch, Purpose purpose, size_t most_steps);

}  // namespace spvflow::lockstep
