#include "analysis/flow/lockstep/observations.h"

namespace spvflow::lockstep {

void note_arrival(Machine& machine) {
  const auto [entry, is_new] = machine.run.blocks.try_emplace(machine.block.value);
  Arrivals& arrivals = entry->second;
  const bool is_exact = machine.summarized_loops == 0 && !machine.guards.varies(machine.path.guard);
  if (is_new && is_exact) arrivals.first = machine.path.lanes;
  arrivals.changes =
      arrivals.changes || arrivals.first != machine.path.lanes || machine.guards.varies(machine.path.guard);
  arrivals.is_together = arrivals.is_together && machine.is_together();
  arrivals.assumptions = machine.run.assumptions;
}

void note_sample(Machine& machine, const Schedule::Step& step) {
  if (!step.result.shape || step.result.shape->width == 0) return;
  const std::span<const Value> now = machine.output(step.result).slots;
  const auto [entry, is_new] = machine.run.samples.try_emplace(step.inst.result().value);
  Sample& sample = entry->second;
  if (is_new)
    sample = {step.result.shape,
              {now.begin(), now.end()},
              machine.summarized_loops == 0 ? machine.path.lanes : LaneSet::None,
              false,
              machine.run.assumptions};
  sample.changes = sample.changes || sample.lanes != machine.path.lanes || !std::ranges::equal(sample.first, now);
}

}  // namespace spvflow::lockstep
