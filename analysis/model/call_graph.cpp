#include "analysis/model/call_graph.h"

namespace spvflow {

CallGraph::CallGraph(std::span<const Summary* const> summaries) {
  std::vector<Id> roots;
  for (const Summary* summary : summaries) {
    std::vector<Id>& named = summary->function ? named_by_[summary->function.value] : roots;
    named.insert(named.end(), summary->functions_named.begin(), summary->functions_named.end());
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
    if (const auto named = named_by_.find(id.value); named != named_by_.end())
      queue.insert(queue.end(), named->second.begin(), named->second.end());
  }
  return reached;
}

}  // namespace spvflow
