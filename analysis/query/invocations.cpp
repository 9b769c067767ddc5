#include "analysis/query/invocations.h"

#include <fmt/format.h>

#include "analysis/flow/lockstep/wording.h"

namespace spvflow {

Invocations::Invocations(const Module& module, const Section& function)
    : module_(module), workgroups_(module, lockstep::Purpose::Samples) {
  if (!function.is_function() || !lockstep::declares_workgroups(module_)) return;
  workgroups_.refresh();
  has_other_entry_points_ = workgroups_.launches().size() > 1;
  for (const lockstep::Launch& launch : workgroups_.launches()) {
    if (launch.known == lockstep::Launch::Size::Unknown || launch.invocations() == 1) continue;
    const lockstep::Run* run = workgroups_.run_of(launch);
    if (run && run->came_to_end() &&
        std::ranges::count(run->functions, function.function_id(), &lockstep::Run::Called::id) > 0) {
      run_ = run;
      return;
    }
  }
}

std::string Invocations::circumstances(lockstep::Assumptions assumptions) const {
  return (has_other_entry_points_ ? ", in " + module_.ids().name(run_->launch.function) : "") +
         describe_assumptions(*run_, assumptions);
}

std::string Invocations::reaching(Id label) const {
  if (!run_) return "";
  const lockstep::Arrivals* arrivals = run_->arrivals_at(label);
  if (!arrivals) return describe_lanes(run_->values, lockstep::LaneSet::None) + circumstances(run_->assumptions);
  if (arrivals->first == lockstep::LaneSet::None) return "";
  return describe_lanes(run_->values, arrivals->first) + (arrivals->changes ? " the first time" : "") +
         circumstances(arrivals->assumptions);
}

bool Invocations::all_reach(Id label) const {
  const lockstep::Arrivals* arrivals = run_ && !has_other_entry_points_ ? run_->arrivals_at(label) : nullptr;
  return arrivals && arrivals->is_together && arrivals->assumptions == 0;
}

std::string Invocations::describe_value(Id value) const {
  if (!run_ || !run_->samples.contains(value.value)) return "";
  const lockstep::Sample& sample = run_->samples.at(value.value);
  const std::string numbers = describe_sample(run_->values, sample);
  if (numbers.empty()) return "";
  const bool differs = std::ranges::any_of(sample.first, [](const lockstep::Value& one) { return bool(one.pattern); });
  return fmt::format(
      "{}{}{}{}: {}", differs ? "By invocation" : "For each invocation",
      sample.lanes == lockstep::LaneSet::All ? "" : " (" + describe_lanes(run_->values, sample.lanes) + ")",
      sample.changes ? ", the first time" : "", circumstances(sample.assumptions), numbers);
}

}  // namespace spvflow
