#pragma once

#include "analysis/flow/lockstep/guards.h"
#include "analysis/flow/lockstep/run.h"

namespace spvflow::lockstep {

// Some scalars of a variable for each lane: `size` of them, from `offset`.
struct Stretch {
  Value offset;
  int64_t size = 1;

  bool operator==(const Stretch&) const = default;
};

// A point at which all lanes were together.
struct Meeting {
  Inst before;
  Id block;
  uint32_t loops = 0;  // around it, in its function and in the callers
  size_t events = 0;   // how many came earlier
};

// Something that a run did to Workgroup memory, or to the order of accesses.
struct Event {
  enum class Kind : uint8_t {
    Access,
    Barrier,
    Arrive,  // the halves of a split barrier
    Wait,
    SubgroupBarrier,
    MemoryBarrier,
    Gap,           // code that was not followed, and may hold a barrier
    UnknownWrite,  // to anywhere in `variable`, or in any variable if that is none
  };

  Kind kind;
  LaneSet lanes = LaneSet::All;
  GuardId guard;
  bool is_summary = false;  // it stands for all the later rounds of a loop
  Assumptions assumptions = 0;

  Id variable;
  const Shape* shape = nullptr;  // of the variable
  Operand pointer;
  AccessKind access = AccessKind::Read;
  Stretch exact;   // its offset may be unknown
  Stretch around;  // what the indices before the first unknown one lead to
  Value stored = unknown_value;

  bool is_placed() const { return exact.offset.is_whole() && !exact.offset.symbol; }
};

// Each reads the events of a run in order, and adds what it finds to the run. False if it came to `most_steps` first.
bool find_races(std::span<const Event> events, std::span<const Meeting> meetings, const Guards& guards,
                size_t most_steps, Run& run);
bool find_unset_touches(std::span<const Event> events, const Guards& guards, size_t most_steps, Run& run);

}  // namespace spvflow::lockstep
