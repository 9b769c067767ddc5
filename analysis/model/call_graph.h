#pragma once

#include <unordered_map>
#include <unordered_set>

#include "analysis/base/small_vector.h"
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

  std::span<const Summary> functions() const { return functions_; }
  // Null unless it is a function.
  const Summary* summary_of(Id function) const;
  bool has_demands() const {
    return std::ranges::any_of(functions_, [](const Summary& function) { return !function.demands.empty(); });
  }
  bool is_called(Id function) const { return std::ranges::binary_search(called_, function); }

  // The functions that earlier walks have entered. Entry points may share all their functions, so walks that share one
  // of these take linear time together.
  class Visited {
   public:
    bool contains(size_t place) const {
      return place / 64 < bits_.size() && (bits_[place / 64] >> place % 64 & 1) != 0;
    }
    // False if it was there already.
    bool insert(size_t place) {
      while (bits_.size() <= place / 64) bits_.push_back(0);
      const uint64_t bit = uint64_t{1} << place % 64;
      return (std::exchange(bits_[place / 64], bits_[place / 64] | bit) & bit) == 0;
    }
    void erase(size_t member) { bits_[member / 64] &= ~(uint64_t{1} << member % 64); }

   private:
    SmallVector<uint64_t, 2> bits_;
  };
  using Functions = SmallVector<const Summary*, 8>;
  // The functions that are not yet visited, of `start` and those that its calls lead to. The nearest come first.
  Functions called_from(std::span<const Id> start, Visited& visited) const;
  // A caller and the callee that leads back to it; none if there is no recursion among the functions not yet visited.
  std::pair<Id, Id> recursive_call(Id function, Visited& visited) const;

 private:
  size_t place_of(const Summary& function) const { return static_cast<size_t>(&function - functions_.data()); }
  // Of `start` and all that it leads to by `edges`, those that are not yet visited. The nearest come first.
  Functions walk(std::span<const Id> start, Summary::Ids Summary::* edges, Visited& visited) const;

  std::vector<Id> unused_;
  std::vector<Summary> functions_;  // by rising id
  SmallVector<Id, 8> called_;       // likewise
};

}  // namespace spvflow
