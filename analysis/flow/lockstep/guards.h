#pragma once

#include "analysis/flow/lockstep/schedule.h"
#include "analysis/flow/lockstep/values.h"

namespace spvflow::lockstep {

// The branches on unknown conditions that lanes must have taken to be somewhere. None means that they surely are.
using GuardId = Index<struct GuardTag>;

// One side of a branch on an unknown condition.
struct Decision {
  // What it says of a loop that the other side leaves.
  enum class Round : uint8_t { None, First, Later };

  Symbol condition;
  bool side = false;
  Choice choice = Choice::Uniform;
  Round round = Round::None;
  // It is in the call of this depth, and says nothing once lanes come to this stop.
  uint32_t call_depth = 0;
  Position until = 0;
};

// A tree, in which a guard is its last decision and the guard before that.
class Guards {
 public:
  explicit Guards(Values& values) : values_(values) {}

  GuardId add(GuardId before, const Decision& decision);
  // Without the decisions that say nothing at this stop.
  GuardId arrived(GuardId guard, uint32_t call_depth, Position position) const;

  // Whether lanes may have gone different ways at some decision.
  bool varies(GuardId guard) const { return guard && nodes_[guard].varies; }
  // Whether some decision is that a loop goes on.
  bool keeps_looping(GuardId guard) const { return guard && nodes_[guard].keeps_looping; }
  // The side that all lanes took on this condition, if they have branched on it.
  std::optional<bool> side_of(GuardId guard, Symbol condition) const;
  // Whether no workgroup can be under both.
  bool exclude(GuardId a, GuardId b) const;
  // Of the two sides of one branch, the guard before it.
  std::optional<GuardId> before_both(GuardId a, GuardId b) const;

  // Whether `test` holds for each decision of `guard` that neither `given` nor `also` has.
  template <class Test>
  bool all_beyond(GuardId guard, GuardId given, GuardId also, Test test) const {
    for (; guard && guard != given && guard != also; guard = nodes_[guard].before) {
      const Decision& decision = nodes_[guard].decision;
      if (!has(given, decision) && !has(also, decision) && !test(decision)) return false;
    }
    return true;
  }

  struct Merged {
    GuardId guard;
    Choice choice;  // of the path by which lanes come
  };
  // Where two paths meet. `choice` is Varying if they have different lanes.
  Merged merge(GuardId a, GuardId b, Choice choice);

 private:
  struct Node {
    GuardId before;
    Decision decision;
    bool varies;
    bool keeps_looping;
  };

  const Decision* find(GuardId guard, Symbol condition) const;
  bool has(GuardId guard, const Decision& decision) const;

  Values& values_;
  Table<GuardId, Node> nodes_;
};

}  // namespace spvflow::lockstep
