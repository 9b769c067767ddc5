#include "analysis/rewrite/routes.h"

#include <algorithm>

namespace spvflow {
namespace {

BlockId next_towards(const Draft::BlockState& state, BlockId goal) {
  const auto choice = std::ranges::lower_bound(state.choices, goal);
  const bool is_chosen = choice != state.choices.end() && *choice == goal;
  return (is_chosen ? state.jumps[static_cast<size_t>(choice - state.choices.begin())] : state.jumps.back()).target;
}

}  // namespace

Route::Route(const Draft& draft, const Additions& additions, std::span<const Start> starts, size_t most_edges) {
  std::set<BlockId> seen;
  size_t edge_count = 0;
  // Each path stops where it joins an earlier one, so reversing the paths gives a topological order.
  for (const auto& [start, jump] : starts) {
    const size_t before = order_.size();
    BlockId goal = jump.goal;
    for (Edge edge{start, jump.target}; draft.is_new(edge.to);) {
      edges_.insert(edge);
      if (!seen.insert(edge.to).second) break;
      if ((edge_count += additions.sources(edge.to).size()) > most_edges) {
        is_too_long_ = true;
        return;
      }
      order_.push_back(edge.to);
      if (edge.to == goal) goal = jump.meant;
      edge = {edge.to, next_towards(draft.states().at(edge.to), goal)};
    }
    std::reverse(order_.begin() + static_cast<ptrdiff_t>(before), order_.end());
  }
  std::ranges::reverse(order_);
}

std::map<BlockId, std::string> Route::carry(std::map<BlockId, std::string> values, Additions& additions,
                                            const std::string& type, const std::function<std::string(BlockId)>& hint,
                                            Id like) const {
  for (const BlockId block : order_) {
    std::vector<Additions::Arrival> arrivals;
    for (const BlockId source : additions.sources(block))
      arrivals.push_back({source, edges_.contains({source, block}) ? values[source] : ""});
    values[block] = additions.join(block, type, arrivals, hint(block), like);
  }
  return values;
}

}  // namespace spvflow
