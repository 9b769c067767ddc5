// Runs of a whole workgroup, held to an interpreter that runs each invocation by itself.

#include <set>

#include "analysis/flow/lockstep/workgroups.h"
#include "tests/support/workgroup_interpreter.h"
#include "tests/support/workgroup_programs.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

using WorkgroupTraces = std::vector<InvocationTrace>;

// The faults that some way of running a program has.
struct TileFaults {
  // The invocation and pointer of one access, those of the other, and the index.
  std::set<std::tuple<uint32_t, size_t, uint32_t, size_t, uint32_t>> races;
  std::set<std::tuple<uint32_t, size_t, uint32_t>> overruns;  // the invocation, the pointer and the index
  std::set<std::tuple<uint32_t, size_t>> unset_reads;

  void add(const WorkgroupTraces& traces) {
    using enum TileAccess::Kind;
    std::map<uint32_t, std::vector<TileAccess>> by_index;
    for (const InvocationTrace& trace : traces)
      for (const TileAccess& access : trace.accesses)
        if (access.index < 2 * traces.size()) {
          by_index[access.index].push_back(access);
        } else {
          overruns.emplace(access.invocation, access.pointer, access.index);
        }
    for (const auto& [index, accesses] : by_index)
      for (const TileAccess& one : accesses) {
        bool is_set = one.kind == Write;
        for (const TileAccess& other : accesses) {
          if (other.kind == Write &&
              (other.barriers < one.barriers || (other.invocation == one.invocation && &other < &one)))
            is_set = true;
          if (other.invocation != one.invocation && other.barriers == one.barriers &&
              (other.kind != one.kind || one.kind == Write))
            races.emplace(one.invocation, one.pointer, other.invocation, other.pointer, index);
        }
        if (!is_set) unset_reads.emplace(one.invocation, one.pointer);
      }
  }
};

// One random program: what the product makes of it, and each way in which it can run.
class Trial {
 public:
  Trial(Random& random, Conditions conditions)
      : program(workgroup_program(random, conditions)),
        document(program.text),
        module(*document.modules()[0]),
        interpreter(program.text) {
    for (uint32_t settings = 0; settings < 1U << 2 * program.settings; ++settings) {
      for (int repeat = program.reads_noise && program.settings < 2 ? 3 : 1; repeat > 0; --repeat) {
        WorkgroupTraces& traces = ways.emplace_back();
        for (uint32_t invocation = 0; invocation < program.invocations; ++invocation)
          traces.push_back(interpreter.run(invocation, settings, static_cast<uint32_t>(random.below(4))));
        faults.add(traces);
      }
    }
  }

  const lockstep::Run& run(lockstep::Purpose purpose) {
    workgroups_.emplace(module, purpose).refresh();
    const lockstep::Run& made = *workgroups_->run_of(workgroups_->launches()[0]);
    REQUIRE(made.extent == lockstep::Extent::Whole);
    return made;
  }
  size_t number_of(Id id) const { return interpreter.number_of(module.ids().name(id)); }

  bool ever_computes(Id id) const {
    return std::ranges::any_of(ways | std::views::join, [number = number_of(id)](const InvocationTrace& trace) {
      return trace.first_values[number].has_value();
    });
  }

  const WorkgroupProgram program;
  const Document document;
  const Module& module;
  const WorkgroupInterpreter interpreter;
  std::vector<WorkgroupTraces> ways;
  TileFaults faults;

 private:
  std::optional<lockstep::Workgroups> workgroups_;
};

// SPVFLOW_CASES and SPVFLOW_SEED make a longer or another run.
template <class Test>
void for_each_trial(size_t usual_count, Conditions conditions, Test test) {
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", usual_count); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Trial trial(random, conditions);
    CAPTURE(trial.program.text);
    test(trial);
  }
}

struct CertainFindings {
  size_t races = 0;
  size_t overruns = 0;
  size_t unset_reads = 0;
};

// Checks that the invocations which each certain finding names do just what it says.
CertainFindings check_witnesses(const Trial& trial, const lockstep::Run& run) {
  CertainFindings found;
  for (const lockstep::Race& race : run.races) {
    if (race.doubt != lockstep::Race::Doubt::None) continue;
    ++found.races;
    // An index with an unknown part has no place to compare. And a race is said to happen whenever its code runs, which
    // a condition that is computed from a setting may never allow.
    if (race.place.offset && trial.ever_computes(race.first.pointer.id()) &&
        trial.ever_computes(race.second.pointer.id()))
      CHECK(trial.faults.races.contains({race.first.lane, trial.number_of(race.first.pointer.id()), race.second.lane,
                                         trial.number_of(race.second.pointer.id()),
                                         static_cast<uint32_t>(*race.place.offset)}));
  }
  for (const lockstep::Overrun& overrun : run.overruns) {
    if (!overrun.is_certain) continue;
    ++found.overruns;
    CHECK(trial.faults.overruns.contains(
        {overrun.lane, trial.number_of(overrun.index.inst.result()), static_cast<uint32_t>(overrun.number)}));
  }
  for (const lockstep::UnsetTouch& read : run.unset_reads) {
    if (!read.is_certain) continue;
    ++found.unset_reads;
    if (read.place.offset)
      CHECK(trial.faults.unset_reads.contains({read.touch.lane, trial.number_of(read.touch.pointer.id())}));
  }
  return found;
}

}  // namespace

TEST_CASE("with known conditions, a run finds a race, an overrun or an unset read just where the interpreter does") {
  CertainFindings programs_with;
  size_t sound_programs = 0;
  for_each_trial(200, Conditions::Known, [&](Trial& trial) {
    const CertainFindings found = check_witnesses(trial, trial.run(lockstep::Purpose::Findings));
    CHECK((found.races == 0) == trial.faults.races.empty());
    CHECK((found.overruns == 0) == trial.faults.overruns.empty());
    if (found.races == 0) CHECK((found.unset_reads == 0) == trial.faults.unset_reads.empty());
    programs_with.races += found.races > 0 ? 1 : 0;
    programs_with.overruns += found.overruns > 0 ? 1 : 0;
    programs_with.unset_reads += found.unset_reads > 0 ? 1 : 0;
    sound_programs += found.races + found.overruns + found.unset_reads == 0 ? 1 : 0;
  });
  CHECK(programs_with.races > 20);
  CHECK(programs_with.overruns > 2);
  CHECK(programs_with.unset_reads > 2);
  CHECK(sound_programs > 50);
}

TEST_CASE("with unknown conditions, each certain finding happens for some values of them") {
  size_t races = 0;
  for_each_trial(100, Conditions::AlsoUnknown,
                 [&](Trial& trial) { races += check_witnesses(trial, trial.run(lockstep::Purpose::Findings)).races; });
  CHECK(races > 10);
}

TEST_CASE("whatever the unknown conditions are, all invocations run a block alike if the run says so") {
  size_t together = 0;
  for_each_trial(60, Conditions::AlsoUnknown, [&](Trial& trial) {
    const lockstep::Run& run = trial.run(lockstep::Purpose::Findings);
    for (const auto& section : trial.module.sections())
      for (const Inst inst : section->code) {
        const lockstep::Arrivals* arrivals = inst.op() == Op::Label ? run.arrivals_at(inst.result()) : nullptr;
        if (inst.op() != Op::Label || (arrivals && !arrivals->is_together)) continue;
        ++together;
        const size_t label = trial.number_of(inst.result());
        const auto ran_alike = [&](const WorkgroupTraces& traces) {
          return std::ranges::all_of(traces, [&](const InvocationTrace& one) {
            return one.visits[label] == (arrivals ? traces[0].visits[label] : 0);
          });
        };
        CHECK_MESSAGE(std::ranges::all_of(trial.ways, ran_alike), trial.module.ids().name(inst.result()));
      }
  });
  CHECK(together > 200);
}

TEST_CASE("a value that is said never to change is what each invocation computes") {
  size_t compared = 0;
  for_each_trial(60, Conditions::AlsoUnknown, [&](Trial& trial) {
    const lockstep::Run& run = trial.run(lockstep::Purpose::Samples);
    for (const auto& [id, sample] : run.samples) {
      const lockstep::Value value = sample.first[0];
      if (sample.changes || !value.is_whole() || value.symbol) continue;
      ++compared;
      const size_t number = trial.number_of(Id(id));
      bool agrees = true;
      for (const WorkgroupTraces& traces : trial.ways)
        for (uint32_t lane = 0; lane < traces.size(); ++lane)
          if (const std::optional<uint32_t> real = traces[lane].first_values[number];
              real && sample.lanes != lockstep::LaneSet::None)
            agrees = agrees && *real == static_cast<uint32_t>(run.values.at(value, lane));
      CHECK_MESSAGE(agrees, trial.module.ids().name(Id(id)));
    }
  });
  CHECK(compared > 500);
}

TEST_CASE("after slips anywhere in a workgroup's program, its findings equal those of a fresh open") {
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", 15); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Document document(workgroup_program(random, Conditions::AlsoUnknown).text);
    Linter linter(document, {});
    for (int edits = 0; edits < 4; ++edits) {
      const std::string now = document.text().whole();
      CAPTURE(now);
      CHECK(rendered(linter) == findings_in(now));
      // One id takes the place of another.
      const auto some_id = [&] {
        const size_t at = std::min(now.find(" %", random.below(now.size())), now.rfind(" %")) + 1;
        return Range{static_cast<uint32_t>(at), static_cast<uint32_t>(now.find_first_of(" \n", at))};
      };
      const Range source = some_id();
      document.replace(some_id(), now.substr(source.begin, source.end - source.begin));
    }
  }
}

}  // namespace spvflow::testing
