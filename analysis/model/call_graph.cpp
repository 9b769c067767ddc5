#include "analysis/model/call_graph.h"

#include "analysis/base/sorting.h"

#include <algorithm>

namespace spvflow {

CallGraph::CallGraph(std::span<const Summary* const> summaries) {
  SmallVector<Id, 8> roots;
  SmallVector<uint64_t, 8> order;  // the id of each function, and then its place among the summaries
  for (size_t i = 0; i < summaries.size(); ++i) {
    const Summary& summary = *summaries[i];
    if (summary.function) order.push_back(uint64_t{summary.function.value} << 32 | i);
    if (!summary.function) roots.append(summary.functions_named);
    called_.append(summary.callees);
  }
  sort_each_once(called_);
  std::ranges::sort(order);
  functions_.reserve(order.size());
  for (const uint64_t key : order) {
    // Of two functions with one id the first counts, but what either names is used.
    if (const Summary& summary = *summaries[static_cast<uint32_t>(key)];
        functions_.empty() || functions_.back().function != summary.function) {
      functions_.push_back(summary);
    } else {
      functions_.back().functions_named.append(summary.functions_named);
    }
  }
  // With no entry point or export, the module is a fragment and every function is its purpose.
  Visited used;
  if (roots.empty() || walk(roots, &Summary::functions_named, used).size() == functions_.size()) return;
  for (const Summary* summary : summaries)
    if (summary->function && used.insert(place_of(*summary_of(summary->function))))
      unused_.push_back(summary->function);
}

std::unordered_set<uint32_t> CallGraph::reached_from(std::span<const Id> start) const {
  std::unordered_set<uint32_t> reached;
  for (const Id id : start) reached.insert(id.value);
  Visited visited;
  for (const Summary* summary : walk(start, &Summary::functions_named, visited))
    reached.insert(summary->function.value);
  return reached;
}

const Summary* CallGraph::summary_of(Id function) const {
  const auto found = std::ranges::lower_bound(functions_, function, {}, &Summary::function);
  return found == functions_.end() || found->function != function ? nullptr : &*found;
}

std::unordered_set<uint32_t> CallGraph::leading_to(Id function) const {
  std::unordered_map<uint32_t, std::vector<uint32_t>> callers;
  for (const Summary& caller : functions_)
    for (const Id callee : caller.callees) callers[callee.value].push_back(caller.function.value);
  std::unordered_set<uint32_t> found{function.value};
  for (std::vector<uint32_t> queue{function.value}; !queue.empty();) {
    const uint32_t callee = queue.back();
    queue.pop_back();
    for (const uint32_t caller : callers[callee])
      if (found.insert(caller).second) queue.push_back(caller);
  }
  return found;
}

CallGraph::Functions CallGraph::called_from(std::span<const Id> start, Visited& visited) const {
  return walk(start, &Summary::callees, visited);
}

CallGraph::Functions CallGraph::walk(std::span<const Id> start, Summary::Ids Summary::* edges, Visited& visited) const {
  Functions reached;
  const auto enter = [&](Id callee) {
    if (const Summary* summary = summary_of(callee); summary && visited.insert(place_of(*summary)))
      reached.push_back(summary);
  };
  std::ranges::for_each(start, enter);
  for (size_t next = 0; next < reached.size();) std::ranges::for_each(reached[next++]->*edges, enter);
  return reached;
}

std::pair<Id, Id> CallGraph::recursive_call(Id function, Visited& visited) const {
  const Summary* start = summary_of(function);
  if (!start || !visited.insert(place_of(*start)) || start->callees.empty()) return {};
  struct Open {
    const Summary* caller;
    size_t next_call;
  };
  Visited opened;
  opened.insert(place_of(*start));
  for (SmallVector<Open, 8> stack(1, {start, 0}); !stack.empty();) {
    const Summary* caller = stack.back().caller;
    if (stack.back().next_call == caller->callees.size()) {
      opened.erase(place_of(*caller));
      stack.pop_back();
    } else if (const Summary* callee = summary_of(caller->callees[stack.back().next_call++])) {
      if (opened.contains(place_of(*callee))) return {caller->function, callee->function};
      if (!visited.insert(place_of(*callee)) || callee->callees.empty()) continue;
      opened.insert(place_of(*callee));
      stack.push_back({callee, 0});
    }
  }
  return {};
}

}  // namespace spvflow
