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

 private:
  std::vector<Id> unused_;
  std::unordered_map<uint32_t, std::vector<Id>> named_by_;
};

}  // namespace spvflow
