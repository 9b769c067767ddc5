#pragma once

#include <unordered_map>
#include <unordered_set>

#include "analysis/model/summary.h"

namespace spvflow {

// Which functions lead to which, from the summaries of a module's sections.
class CallGraph {
 public:
  explicit CallGraph(std::span<const Summary* const> summaries);

  // Those that no entry point, export or other mention outside functions leads to, in text order.
  std::span<const Id> unused_functions() const { return unused_; }
  // The values of the ids of `start`, and of all that they lead to.
  std::unordered_set<uint32_t> reached_from(std::span<const Id> start) const;

  // The values of the ids of the function, and of all whose calls lead to it.
  std::unordered_set<uint32_t> leading_to(Id function) const;

  // Null unless it is a function.
  const Summary* summary_of(Id function) const;
  bool is_called(Id function) const { return called_.contains(function.value); }

  // The functions that earlier walks have entered. Entry points may share all their functions, so walks that share one
  // of these take linear time together.
  using Visited = std::unordered_set<const Summary*>;
  // The functions that are not yet visited, of `start` and those that its calls lead to. The nearest come first.
  std::vector<const Summary*> called_from(std::span<const Id> start, Visited& visited) const;
  // A caller and the callee that leads back to it; none if there is no recursion among the functions not yet visited.
  std::pair<Id, Id> recursive_call(Id function, Visited& visited) const;

 private:
  std::vector<Id> unused_;
  std::unordered_map<uint32_t, Summary> functions_;
  std::unordered_set<uint32_t> called_;
};

}  // namespace spvflow
