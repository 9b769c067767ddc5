#pragma once

#include <variant>

#include "analysis/base/small_vector.h"
#include "analysis/flow/lockstep/shapes.h"

namespace spvflow::lockstep {

// A place in a schedule.
using Position = uint32_t;

// Where the scalars of a value are kept during a call.
struct Slot {
  const Shape* shape = nullptr;  // null for an instruction without a result
  uint32_t first = 0;
  // Among the cells of each path, and not the call's registers: it is a phi, or is used after its loop.
  bool is_carried = false;
};

// A function's blocks in the order in which lanes run them. Each comes after those that branch to it, and a loop's are
// together, so lanes that part meet again at the first chance.
struct Schedule {
  struct Step {
    Inst inst;
    Slot result;
  };
  struct Target {
    Position position;  // for a back edge, the loop's end
    Position block;
  };
  // A block; the end of a loop, where lanes wait for the next round; or, last of all, the function's end.
  struct Stop {
    Inst label;
    Inst merge;
    Inst terminator;
    std::vector<Step> phis;
    std::vector<Step> steps;
    SmallVector<Target, 2> targets;  // in operand order
    Position rejoin = 0;             // the next stop that all lanes from here come to
    std::optional<uint32_t> loop;    // the innermost that it is in
  };
  struct Loop {
    Position header;
    Position end = 0;
    std::optional<uint32_t> parent;
    uint32_t depth = 0;   // itself included
    bool is_idle = true;  // it has no barrier, call, computed index or access to Workgroup memory
  };

  std::vector<Stop> stops;
  std::vector<Loop> loops;
  std::vector<Step> parameters;
  Slot returned;
  IdMap<Slot> slots;
  IdMap<uint32_t> variables;  // the first cell of each
  uint32_t registers = 0;
  uint32_t cells = 0;

  Position end() const { return static_cast<Position>(stops.size() - 1); }
};

// Why a function has no schedule.
enum class Obstacle : uint8_t {
  Damage,       // it has an error of its own
  Irreducible,  // a cycle has several entries
};

std::variant<Schedule, Obstacle> schedule_of(const Module& module, const Section& section, const Shapes& shapes);

}  // namespace spvflow::lockstep
