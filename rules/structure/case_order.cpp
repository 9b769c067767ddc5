#include "rules/structure/case_order.h"

#include "analysis/flow/violations.h"

namespace spvflow {

void offer_case_order(Fixer& fixer, BlockId header) {
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  const Terminator choice = function.terminator(header);
  const auto targets = flow.targets(header);
  std::map<BlockId, BlockId> falls_into;
  std::map<BlockId, BlockId> fallen_from;
  for (const auto& [from_case, edge] : find_fallthroughs(flow)) {
    falls_into[from_case] = edge.to;
    fallen_from[edge.to] = from_case;
  }
  std::map<BlockId, std::vector<size_t>> slots;
  for (size_t slot = 1; slot < targets.size(); ++slot) slots[targets[slot]].push_back(slot);
  // Each chain of fallthroughs is written where its first case stood.
  std::vector<size_t> order;
  for (const BlockId target : targets.subspan(1)) {
    BlockId before = fallen_from[target];
    if (before == targets[0] && !slots.contains(before)) before = fallen_from[before];
    if (before) continue;
    size_t steps = 0;
    for (BlockId link = target; link && steps++ <= targets.size(); link = falls_into[link]) {
      if (!slots.contains(link)) continue;
      if (slots[link].empty()) break;
      order.insert(order.end(), slots[link].begin(), slots[link].end());
      slots[link].clear();
    }
  }
  if (order.size() + 1 != targets.size()) return;
  Patch& patch = fixer.offer("List each case directly before the one it falls into", Safety::Safe);
  for (size_t i = 0; i < order.size(); ++i)
    if (order[i] != i + 1)
      patch.replace(choice.literal(i + 1), std::string(choice.literal(order[i]).text()))
          .replace(choice.target(i + 1), std::string(choice.target(order[i]).text()));
}

}  // namespace spvflow
