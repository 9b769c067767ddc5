#pragma once

#include <unordered_map>
#include <unordered_set>

#include "analysis/model/summary.h"

namespace spvflow {

// The functions that calls lead to from one, nearest first.
struct Reach {
  struct Step {
    const Summary* summary;
    size_t caller;  // an earlier step; for the first, itself
  };

  std::vector<Step> steps;

  bool contains(Id function) const;
};

// Which functions lead to which, from the summaries of a module's sections.
class CallGraph {
 public:
  explicit CallGraph(std::span<const Summary* const> summaries);

  // Those that no entry point, export or other mention outside functions leads to, in text order.
  std::span<const Id> unused_functions() const { return unused_; }
  // The values of the ids of `start`, and of all that they lead to.
  std::unordered_set<uint32_t> reached_from(std::span<const Id> start) const;

  Reach called_from(Id function) const;
  bool is_called(Id function) const { return called_.contains(function.value); }
  // A caller and the callee that leads back to it; none if there is no recursion.
  std::pair<Id, Id> recursive_call(const Reach& reach) const;

 private:
  const Summary* summary_of(Id function) const;

  std::vector<Id> unused_;
  std::unordered_map<uint32_t, Summary> functions_;
  std::unordered_set<uint32_t> called_;
};

}  // namespace spvflow
