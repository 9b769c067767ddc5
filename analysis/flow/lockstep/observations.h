#pragma once

#include "analysis/flow/lockstep/machine.h"

namespace spvflow::lockstep {

// Each adds to what the run shows of the running path: which lanes come to its block, and what a step gives them.
void note_arrival(Machine& machine);
void note_sample(Machine& machine, const Schedule::Step& step);

}  // namespace spvflow::lockstep
