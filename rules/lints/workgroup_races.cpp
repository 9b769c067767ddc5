// Accesses of several invocations to one place in Workgroup memory, with no barrier between.

#include <set>

#include "analysis/flow/lockstep/wording.h"
#include "rules/core/topic.h"
#include "rules/lints/workgroup_runs.h"

namespace spvflow {
namespace {

using lockstep::Race;

const Rule workgroup_race{
    "workgroup-race", Severity::Warning,
    "Two invocations touch one place in Workgroup memory with no barrier between, and one of them writes.",
    "What is read or left there depends on which comes first, so the shader may work on one device and fail on the next; "
    "spirv-val lets it through. Two atomic accesses do not race. It is only a hint where an index or a condition is not "
    "known, or where both write the same value.",
    R"(
          OpCapability Shader
          OpMemoryModel Logical GLSL450
          OpEntryPoint GLCompute %main "main" %index %tile
          OpExecutionMode %main LocalSize 64 1 1
          OpDecorate %index BuiltIn LocalInvocationIndex
  %void = OpTypeVoid
    %fn = OpTypeFunction %void
  %uint = OpTypeInt 32 0
   %one = OpConstant %uint 1
  %size = OpConstant %uint 64
   %row = OpTypeArray %uint %size
 %input = OpTypePointer Input %uint
%shared = OpTypePointer Workgroup %row
  %cell = OpTypePointer Workgroup %uint
 %index = OpVariable %input Input
  %tile = OpVariable %shared Workgroup
  %main = OpFunction %void None %fn
 %entry = OpLabel
  %lane = OpLoad %uint %index
  %mine = OpAccessChain %cell %tile %lane
          OpStore %mine %lane
  %pair = OpBitwiseXor %uint %lane %one
%theirs = OpAccessChain %cell %tile %pair
   %got = OpLoad %uint %theirs
          OpReturn
          OpFunctionEnd)"};

const DiagnosticCode race_of_two{workgroup_race, "no-barrier"};
const DiagnosticCode race_of_one{workgroup_race, "one-instruction"};
const DiagnosticCode race_in_doubt{workgroup_race, "possible"};

std::string_view verb_of(lockstep::AccessKind kind) {
  switch (kind) {
    case lockstep::AccessKind::Read: return "read";
    case lockstep::AccessKind::Write: return "write";
    case lockstep::AccessKind::AtomicRead: return "atomically read";
    case lockstep::AccessKind::AtomicWrite: return "atomically write";
    default: return "atomically update";
  }
}

std::string_view reason_to_doubt(Race::Doubt doubt) {
  switch (doubt) {
    case Race::Doubt::Index: return "an index is not known";
    case Race::Doubt::Condition: return "that rests on a condition that is not known";
    case Race::Doubt::SameValue: return "but both may well write the same value";
    default: return "that needs subgroups of fewer than 32";
  }
}

std::string_view what_lies_between(const Race& race) {
  if (race.crosses_subgroup_barrier) return "only a subgroup barrier between";
  return race.crosses_memory_barrier ? "only a memory barrier between, at which no invocation waits"
                                     : "no barrier between";
}

void offer_barrier(Fixer& fixer, Inst place) {
  using enum spv::MemorySemanticsMask;
  const Module& module = fixer.module();
  const bool ends_block = place.is(trait::merge | trait::terminator);
  Patch& patch = fixer.offer(ends_block ? "Add a barrier at the end of a block between the two accesses"
                                        : "Add a barrier before the second access",
                             Safety::ChangesBehaviour);
  const std::string type = patch.declared("OpTypeInt 32 0", "%uint");
  const auto constant = [&](auto value) {
    const auto number = static_cast<uint32_t>(value);
    return patch.declared(fmt::format("OpConstant {} {}", type, number), fmt::format("%uint_{}", number));
  };
  const std::string scope = constant(spv::Scope::Workgroup);
  auto semantics = static_cast<uint32_t>(AcquireRelease) | static_cast<uint32_t>(WorkgroupMemory);
  if (module.facts().vulkan_memory_model)
    semantics |= static_cast<uint32_t>(MakeAvailable) | static_cast<uint32_t>(MakeVisible);
  patch.insert_before(place, fmt::format("OpControlBarrier {0} {0} {1}", scope, constant(semantics)));
}

void report_race(const ModuleContext& context, const lockstep::Run& run, const Race& race) {
  if (race.doubt != Race::Doubt::None && !context.shows_hints_of(workgroup_race)) return;
  const auto& [first, second] = std::tie(race.first, race.second);
  const Model model(context.module, second.pointer.inst.section());
  const std::string place = describe_place(model, race.place);
  const std::string assumed = describe_assumptions(
      run,
      race.assumptions |
          (race.crosses_subgroup_barrier && race.doubt == Race::Doubt::None ? lockstep::assumes::subgroup_size : 0));
  const bool is_one = first.pointer == second.pointer;
  Finding* finding = nullptr;
  if (race.doubt != Race::Doubt::None) {
    finding = &context.report(race_in_doubt, second.pointer,
                              "invocations may race on {}: one may {} it here, and another {} it {}, with {}; {}{}",
                              place, verb_of(second.kind), verb_of(first.kind), is_one ? "here too" : "earlier",
                              what_lies_between(race), reason_to_doubt(race.doubt), assumed);
    finding->severity = Severity::Hint;
  } else if (is_one) {
    finding = &context.report(race_of_one, second.pointer, "invocations {} and {} both write {} here, with {}{}",
                              std::min(first.lane, second.lane), std::max(first.lane, second.lane), place,
                              what_lies_between(race), assumed);
  } else {
    finding =
        &context.report(race_of_two, second.pointer, "invocation {} {}s {} here, and invocation {} {}s {}, with {}{}",
                        second.lane, verb_of(second.kind), place, first.lane, verb_of(first.kind),
                        race.place.offset ? "it" : "the same place", what_lies_between(race), assumed);
  }
  if (!is_one)
    finding->note(first.pointer, race.doubt == Race::Doubt::None
                                     ? fmt::format("invocation {} {}s {} here", first.lane, verb_of(first.kind), place)
                                     : fmt::format("this {}s {}", verb_of(first.kind), place));
  if (race.needs_next_round && race.doubt == Race::Doubt::None) finding->message += ", once a loop goes round again";
  if (race.barrier_place) finding->fix([before = race.barrier_place](Fixer& fixer) { offer_barrier(fixer, before); });
}

void check_races(const ModuleContext& context) {
  // Entry points may share a function.
  std::set<std::pair<const uint32_t*, Race::Doubt>> reported;
  for (const lockstep::Run* run : workgroup_runs(context, uses_workgroup_memory))
    for (const Race& race : run->races)
      if (reported.emplace(race.second.pointer.inst.words().data(), race.doubt).second)
        report_race(context, *run, race);
}

}  // namespace

extern const Topic workgroup_races_topic{.rules = {&workgroup_race}, .module = {check_races}};

}  // namespace spvflow
