#pragma once

#include <map>

#include "analysis/flow/lockstep/memory.h"

namespace spvflow::lockstep {

// Steps over inner loops that can show nothing new, such as the arithmetic of a matrix product. Such a loop has one
// exit, no barrier, call or write of Workgroup memory, and leaves no integer behind. It is skipped inside a round that
// only stands for later ones, and where it starts with the integers that it started with the last time.
class LoopSkipper {
 public:
  LoopSkipper(Machine& machine, Memory& memory) : machine_(machine), memory_(memory) {}

  // For a path that enters this loop of the current call. If it gives the loop's exit, the path is ready to go there.
  std::optional<Position> skip(uint32_t number);

 private:
  // The first and the last stop at which something happens.
  struct Interval {
    Position first = UINT32_MAX;
    Position last = 0;

    void add(Position position) { *this = {std::min(first, position), std::max(last, position)}; }
    bool is_within(const Schedule::Loop& loop) const { return first >= loop.header && last <= loop.end; }
  };
  struct Usage {
    Position defined = 0;
    Id root;          // of a pointer: the variable or the like that its access chains start from
    Interval uses;    // of a root, all but those that only store to it
    Interval stores;  // of a root
  };
  struct Digest {
    Schedule::Target exit{};
    bool reads_workgroup = false;
    std::vector<Id> inputs;     // the integers and pointers from outside that it uses
    std::vector<Id> loaded;     // the roots from which it loads integers that were stored outside
    std::vector<Id> written;    // the roots that it stores to
    std::vector<Slot> results;  // the carried values that it sets
    std::optional<std::vector<Value>> last_start;
  };
  struct OfFunction {
    std::unordered_map<uint32_t, Usage> usage;          // by the values of ids
    std::map<uint32_t, std::optional<Digest>> digests;  // none for a loop that cannot be skipped
    std::vector<bool> was_entered;
  };

  void survey(OfFunction& function) const;
  std::optional<Digest> digest_of(OfFunction& function, const Schedule::Loop& loop);
  // False if the instruction keeps the loop from being skipped.
  bool add_step(OfFunction& function, const Schedule::Loop& loop, const Schedule::Step& step, Digest& digest);
  bool add_access(OfFunction& function, const Schedule::Loop& loop, Inst inst, Id pointer, Digest& digest);
  bool starts_as_before(Digest& digest);

  Machine& machine_;
  Memory& memory_;
  std::map<const Schedule*, OfFunction> functions_;
};

}  // namespace spvflow::lockstep
