#pragma once

#include "analysis/flow/lockstep/launch.h"
#include "analysis/flow/lockstep/shapes.h"
#include "analysis/flow/lockstep/values.h"

namespace spvflow::lockstep {

// The run follows subgroups of this size, each of consecutive lanes.
inline constexpr Lane assumed_subgroup_size = 32;

// What a conclusion rests on beside the module's text, a bit for each.
using Assumptions = uint8_t;
namespace assumes {
inline constexpr Assumptions default_size = 1U << 0;
inline constexpr Assumptions subgroup_size = 1U << 1;
// That no invocation changes what another is reading from a buffer.
inline constexpr Assumptions steady_buffers = 1U << 2;
inline constexpr Assumptions sizes = default_size | subgroup_size;
}  // namespace assumes

enum class AccessKind : uint8_t { Read, Write, AtomicRead, AtomicWrite, AtomicUpdate };

inline bool writes(AccessKind kind) { return kind != AccessKind::Read && kind != AccessKind::AtomicRead; }
inline bool reads(AccessKind kind) { return kind != AccessKind::Write && kind != AccessKind::AtomicWrite; }
inline bool is_atomic(AccessKind kind) { return kind != AccessKind::Read && kind != AccessKind::Write; }

// One lane's access to Workgroup memory.
struct Touch {
  Operand pointer;
  AccessKind kind;
  Lane lane;
};

// A place in a Workgroup variable.
struct Place {
  Id variable;
  const Shape* shape;
  std::optional<int64_t> offset;
  int64_t size;
};

struct Race {
  enum class Doubt : uint8_t {
    None,
    Index,           // the two may touch different places
    Condition,       // they may not both run, or a barrier may come between
    SameValue,       // both write, and may well write one value
    SmallSubgroups,  // a subgroup barrier orders them, unless subgroups are smaller than was assumed
  };

  Touch first;
  Touch second;
  Place place;
  Doubt doubt = Doubt::None;
  Assumptions assumptions = 0;
  bool needs_next_round = false;  // of a loop whose end is not known
  bool crosses_subgroup_barrier = false;
  bool crosses_memory_barrier = false;
  Inst barrier_place;  // a barrier before this instruction would part the two, and all lanes would reach it; or none
};

// A read of Workgroup memory that nothing has written.
struct UnsetTouch {
  Touch touch;
  Place place;
  bool is_for_all;  // of the lanes that run it
  bool is_certain;
  Assumptions assumptions;
};

// An index past the end of its array, vector or matrix, through which memory is accessed.
struct Overrun {
  Operand index;
  Inst access;
  Id composite;  // the type that it leads into
  int64_t length;
  Lane lane;  // the first that is past the end
  int64_t number;
  Lane others;  // how many more lanes are
  bool is_for_all;
  bool is_certain;
  Assumptions assumptions;
};

// What was seen of a block.
struct Arrivals {
  LaneSet first = LaneSet::None;  // the lanes that ran it the first time, if that is known
  bool changes = false;           // other lanes ran it later, or may have
  bool is_together = true;        // all lanes ran it, every time
  Assumptions assumptions = 0;
};

// What was seen of an integer or a bool, or of a vector of them.
struct Sample {
  const Shape* shape;
  std::vector<Value> first;  // the first time
  LaneSet lanes;
  bool changes = false;
  Assumptions assumptions = 0;
};

// How far a run went.
enum class Extent : uint8_t {
  Whole,
  LoopsCut,  // it came to the end, but had to skip the later rounds of `Run::cut_loop`
  TooLong,
  TooManyLanes,
  Irreducible,
  Damaged,
};

// What running one entry point showed. It lasts until the declarations or one of its `functions` is edited.
struct Run {
  // A function that it called, as that was then. The serial number is none for one that was not defined.
  struct Called {
    Id id;
    std::optional<uint64_t> serial;
    uint32_t stamps = 0;

    bool operator==(const Called&) const = default;
  };

  Launch launch;
  Values values;
  Extent extent = Extent::Whole;
  Inst cut_loop;  // its header's label
  Assumptions assumptions = 0;
  std::vector<Called> functions;

  std::vector<Race> races;
  std::vector<UnsetTouch> unset_reads;
  std::vector<Overrun> overruns;
  std::unordered_map<uint32_t, Arrivals> blocks;  // by the values of their labels
  std::unordered_map<uint32_t, Sample> samples;   // likewise; only if they were asked for

  bool came_to_end() const { return extent == Extent::Whole || extent == Extent::LoopsCut; }
  // Whether its lanes are invocations, and do not just stand for a workgroup of any size.
  bool has_lanes() const { return launch.known != Launch::Size::Unknown; }
  // Null for a block that no lane reached.
  const Arrivals* arrivals_at(Id label) const {
    const auto found = blocks.find(label.value);
    return found == blocks.end() ? nullptr : &found->second;
  }
};

Run::Called called_now(const Module& module, Id function);

}  // namespace spvflow::lockstep
