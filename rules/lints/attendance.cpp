#include "rules/lints/attendance.h"

#include "analysis/flow/lockstep/wording.h"
#include "analysis/flow/lockstep/workgroups.h"

namespace spvflow {
namespace {

Attendance::Seen attendance_in(const lockstep::Run* run, Id label) {
  using enum Attendance::Who;
  if (!run) return {};
  const lockstep::Arrivals* arrivals = run->arrivals_at(label);
  const lockstep::Assumptions assumptions = arrivals ? arrivals->assumptions : run->assumptions;
  const std::string assuming = describe_assumptions(*run, assumptions);
  if (arrivals && arrivals->first != lockstep::LaneSet::None && arrivals->first != lockstep::LaneSet::All)
    return {NotKnown, fmt::format("it is {}reached by invocation{} {}{}", arrivals->changes ? "first " : "",
                                  run->values.bits(arrivals->first).count() == 1 ? "" : "s",
                                  describe_lanes(run->values, arrivals->first), assuming)};
  if (!run->came_to_end() || (arrivals && !arrivals->is_together)) return {};
  return {assumptions == 0 ? All : AllIfAssumed, assuming.empty() ? "" : "none is left out" + assuming};
}

}  // namespace

void Attendance::enter(const Section& function) {
  if (std::exchange(section_, &function) == &function || !lockstep::declares_workgroups(context_.module)) return;
  launches_.clear();
  if (functions_left_to_search_ < context_.module.sections().size()) return;
  functions_left_to_search_ -= context_.module.sections().size();
  const std::unordered_set<uint32_t> callers = context_.calls.leading_to(function.function_id());
  for (const lockstep::Launch& launch : context_.flows().workgroups(context_.module).launches())
    if (callers.contains(launch.function.value)) launches_.push_back(&launch);
  if (!std::ranges::all_of(launches_, &lockstep::Launch::has_workgroups)) launches_.clear();
  if (!launches_.empty()) function_.emplace(context_.module, function);
}

Attendance::Seen Attendance::at(Inst inst, Effort effort) {
  enter(inst.section());
  const BlockId block = launches_.empty() ? BlockId() : function_->block_of(inst);
  if (!block) return {};
  const Id label = function_->block(block).label.result();
  lockstep::Workgroups& workgroups = context_.flows().workgroups(context_.module);
  Seen of_all{Who::All};
  for (const lockstep::Launch* launch : launches_) {
    Seen seen = attendance_in(workgroups.run_of(*launch), label);
    if (seen.who == Who::NotKnown) return seen;
    // It may hold without the sizes that were assumed.
    if (seen.who == Who::AllIfAssumed && (seen.note.empty() || effort == Effort::FirstRun ||
                                          attendance_in(workgroups.run_of_any_size(*launch), label).who != Who::All))
      of_all = std::move(seen);
  }
  return of_all;
}

}  // namespace spvflow
