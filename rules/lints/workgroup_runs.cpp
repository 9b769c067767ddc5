#include "rules/lints/workgroup_runs.h"

#include "rules/core/left_unchecked.h"

namespace spvflow {
namespace {

const DiagnosticCode workgroup_unchecked{rule::left_unchecked, "workgroup"};

std::string_view why_run_stopped(lockstep::Extent extent) {
  if (extent == lockstep::Extent::TooManyLanes) return "its workgroup has more than 1024 invocations";
  if (extent == lockstep::Extent::Irreducible) return "it comes to a cycle with several entries";
  return "following every invocation would take too long";
}

void report_short_run(const ModuleContext& context, const lockstep::Run& run) {
  if (run.extent == lockstep::Extent::Whole || run.extent == lockstep::Extent::Damaged) return;
  const Definition& function = context.module.definition(run.launch.function);
  if (!function || !context.shows_hints_of(rule::left_unchecked) ||
      !context.is_first_to_report(workgroup_unchecked, run.launch.function))
    return;
  const bool is_cut = run.extent == lockstep::Extent::LoopsCut;
  const std::string name = context.module.ids().name(is_cut ? run.cut_loop.result() : run.launch.function);
  context
      .report(workgroup_unchecked, head_span(is_cut ? run.cut_loop : function.inst()),
              "{} not checked for races, indices out of bounds and reads of unset Workgroup memory: {}",
              is_cut ? fmt::format("the later rounds of the loop at {}, and of those after it, are", name)
                     : fmt::format("some or all of {} is", name),
              why_run_stopped(run.extent))
      .severity = Severity::Hint;
}

}  // namespace

std::vector<const lockstep::Run*> workgroup_runs(const ModuleContext& context, Concern concern) {
  std::vector<const lockstep::Run*> runs;
  if (!lockstep::declares_workgroups(context.module) || !any_function(context, concern)) return runs;
  lockstep::Workgroups& workgroups = context.flows().workgroups(context.module);
  for (const lockstep::Launch& launch : workgroups.launches()) {
    if (launch.known == lockstep::Launch::Size::Unknown) continue;
    const lockstep::Run* run = workgroups.run_of(launch);
    if (!run || run->extent == lockstep::Extent::Damaged) continue;
    report_short_run(context, *run);
    runs.push_back(run);
  }
  return runs;
}

}  // namespace spvflow
