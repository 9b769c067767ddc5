#include "analysis/model/call_graph.h"

#include <algorithm>

namespace spvflow {

CallGraph::CallGraph(std::span<const Summary* const> summaries) {
  std::vector<Id> roots;
  functions_.reserve(summaries.size());
  for (const Summary* summary : summaries) {
    if (summary->function) {
      const auto [kept, is_new] = functions_.try_emplace(summary->function.value, *summary);
      if (std::vector<Id>& named = kept->second.functions_named; !is_new)
        named.insert(named.end(), summary->functions_named.begin(), summary->functions_named.end());
    } else {
      roots.insert(roots.end(), summary->functions_named.begin(), summary->functions_named.end());
    }
    for (const Id callee : summary->callees) called_.insert(callee.value);
  }
  // With no entry point or export, the module is a fragment and every function is its purpose.
  if (roots.empty()) return;
  const std::unordered_set<uint32_t> used = reached_from(roots);
  for (const Summary* summary : summaries)
    if (summary->function && !used.contains(summary->function.value)) unused_.push_back(summary->function);
}

std::unordered_set<uint32_t> CallGraph::reached_from(std::span<const Id> start) const {
  std::unordered_set<uint32_t> reached;
  for (std::vector<Id> queue(start.begin(), start.end()); !queue.empty();) {
    const Id id = queue.back();
    queue.pop_back();
    if (!reached.insert(id.value).second) continue;
    if (const Summary* summary = summary_of(id))
      queue.insert(queue.end(), summary->functions_named.begin(), summary->functions_named.end());
  }
  return reached;
}

const Summary* CallGraph::summary_of(Id function) const {
  const auto found = functions_.find(function.value);
  return found == functions_.end() ? nullptr : &found->second;
}

std::unordered_set<uint32_t> CallGraph::leading_to(Id function) const {
  std::unordered_map<uint32_t, std::vector<uint32_t>> callers;
  for (const auto& [caller, summary] : functions_)
    for (const Id callee : summary.callees) callers[callee.value].push_back(caller);
  std::unordered_set<uint32_t> found{function.value};
  for (std::vector<uint32_t> queue{function.value}; !queue.empty();) {
    const uint32_t callee = queue.back();
    queue.pop_back();
    for (const uint32_t caller : callers[callee])
      if (found.insert(caller).second) queue.push_back(caller);
  }
  return found;
}

std::vector<const Summary*> CallGraph::called_from(std::span<const Id> start, Visited& visited) const {
  std::vector<const Summary*> reached;
  const auto enter = [&](Id callee) {
    if (const Summary* summary = summary_of(callee); summary && visited.insert(summary).second)
      reached.push_back(summary);
  };
  std::ranges::for_each(start, enter);
  for (size_t next = 0; next < reached.size();) std::ranges::for_each(reached[next++]->callees, enter);
  return reached;
}

std::pair<Id, Id> CallGraph::recursive_call(Id function, Visited& visited) const {
  const Summary* start = summary_of(function);
  if (!start || !visited.insert(start).second) return {};
  Visited on_stack{start};
  for (std::vector<std::pair<const Summary*, size_t>> stack{{start, 0}}; !stack.empty();) {
    const Summary* caller = stack.back().first;
    if (stack.back().second == caller->callees.size()) {
      on_stack.erase(caller);
      stack.pop_back();
    } else if (const Summary* callee = summary_of(caller->callees[stack.back().second++])) {
      if (on_stack.contains(callee)) return {caller->function, callee->function};
      if (!visited.insert(callee).second) continue;
      on_stack.insert(callee);
      stack.emplace_back(callee, 0);
    }
  }
  return {};
}

}  // namespace spvflow
