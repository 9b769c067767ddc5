#include "rules/lints/attendance.h"

#include "analysis/flow/lockstep/wording.h"
#include "analysis/flow/lockstep/workgroups.h"

namespace spvflow {

const std::vector<const lockstep::Run*>& Attendance::runs_through(Id function) {
  const auto [entry, is_new] = runs_.try_emplace(function);
  std::vector<const lockstep::Run*>& runs = entry->second;
  if (!is_new || !lockstep::declares_workgroups(context_.module)) return runs;
  lockstep::Workgroups& workgroups = context_.flows().workgroups(context_.module);
  const std::unordered_set<uint32_t> callers = context_.calls.leading_to(function);
  for (const lockstep::Launch& launch : workgroups.launches())
    if (callers.contains(launch.function.value)) runs.push_back(workgroups.run_of(launch));
  if (std::ranges::count(runs, nullptr) > 0) runs.clear();
  return runs;
}

Attendance::Seen Attendance::at(Inst inst) {
  const std::vector<const lockstep::Run*>& runs = runs_through(inst.section().function_id());
  if (runs.empty()) return {};
  const Function& function = context_.flows().function(inst.section());
  const BlockId block = function.block_of(inst);
  if (!block) return {};
  Seen seen{Who::All};
  for (const lockstep::Run* run : runs) {
    const lockstep::Arrivals* arrivals = run->arrivals_at(function.block(block).label.result());
    const lockstep::Assumptions assumptions = arrivals ? arrivals->assumptions : run->assumptions;
    if (arrivals && arrivals->first != lockstep::LaneSet::None && arrivals->first != lockstep::LaneSet::All)
      return {Who::NotKnown,
              fmt::format("it is {}reached by invocation{} {}{}", arrivals->changes ? "first " : "",
                          run->values.bits(arrivals->first).count() == 1 ? "" : "s",
                          describe_lanes(run->values, arrivals->first), describe_assumptions(*run, assumptions))};
    if (!run->came_to_end() || (arrivals && !arrivals->is_together)) return {};
    if (assumptions != 0) seen.who = Who::AllIfAssumed;
    if (assumptions & lockstep::assumes::sizes)
      seen.note = "none is left out" + describe_assumptions(*run, assumptions);
  }
  return seen;
}

}  // namespace spvflow
