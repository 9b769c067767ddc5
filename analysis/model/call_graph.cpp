#include "analysis/model/call_graph.h"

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

Reach CallGraph::called_from(Id function) const {
  Reach reach;
  std::unordered_set<uint32_t> seen;
  const auto enter = [&](Id callee, size_t caller) {
    if (const Summary* summary = summary_of(callee); summary && seen.insert(callee.value).second)
      reach.steps.push_back({summary, caller});
  };
  enter(function, 0);
  for (size_t i = 0; i < reach.steps.size(); ++i)
    for (const Id callee : reach.steps[i].summary->callees) enter(callee, i);
  return reach;
}

std::pair<Id, Id> CallGraph::recursive_call(const Reach& reach) const {
  if (reach.steps.empty()) return {};
  enum class Visit : uint8_t { Open, Done };
  std::unordered_map<const Summary*, Visit> visits{{reach.steps[0].summary, Visit::Open}};
  for (std::vector<std::pair<const Summary*, size_t>> stack{{reach.steps[0].summary, 0}}; !stack.empty();) {
    const Summary* caller = stack.back().first;
    if (stack.back().second == caller->callees.size()) {
      visits[caller] = Visit::Done;
      stack.pop_back();
    } else if (const Summary* callee = summary_of(caller->callees[stack.back().second++])) {
      const auto [visit, is_new] = visits.try_emplace(callee, Visit::Open);
      if (!is_new && visit->second == Visit::Open) return {caller->function, callee->function};
      if (is_new) stack.emplace_back(callee, 0);
    }
  }
  return {};
}

bool Reach::contains(Id function) const {
  return std::ranges::any_of(steps, [&](const Step& step) { return step.summary->function == function; });
}

}  // namespace spvflow
