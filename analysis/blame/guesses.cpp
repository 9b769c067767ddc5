#include "analysis/blame/guesses.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/blame/repair.h"

namespace spvflow {
namespace {

constexpr size_t search_width = 256;

void add_new(std::vector<BlockId>& list, BlockId block) {
  if (block && std::ranges::count(list, block) == 0) list.push_back(block);
}

// The nearest blocks that `is_wanted`: those below `from` in the text first.
template <class Wanted>
void add_nearby(std::vector<BlockId>& list, const Flow& flow, BlockId from, Wanted is_wanted) {
  const size_t limit = list.size() + 3;
  for (size_t i = from.value + 1; i < std::min(flow.size(), from.value + 4 * search_width) && list.size() < limit; ++i)
    if (is_wanted(BlockId(i))) add_new(list, BlockId(i));
  for (size_t i = from.value; i-- > 1 && i + search_width > from.value && list.size() < limit;)
    if (is_wanted(BlockId(i))) add_new(list, BlockId(i));
}

std::unordered_set<uint32_t> cycle_through(const Flow& flow, BlockId header) {
  std::vector<BlockId> queue = latches_of(flow, header);
  std::unordered_set<uint32_t> members{header.value};
  for (size_t i = 0; i < queue.size() && i < 8 * search_width; ++i)
    if (members.insert(queue[i].value).second)
      for (const BlockId from : flow.predecessors(queue[i])) queue.push_back(from);
  return members;
}

// A header other than `header` that names the block as its merge block or continue target.
BlockId other_owner(const Flow& flow, BlockId block, BlockId header) {
  if (!flow.merge_owner(block) && !flow.continue_owner(block)) return {};
  for (const BlockId from : flow.structural_predecessors(block))
    if (from != header && (flow.node(from).merge == block || flow.node(from).continue_target == block)) return from;
  return {};
}

}  // namespace

size_t forward_predecessor_count(const Flow& flow, BlockId block) {
  return flow.predecessors(block).size() - flow.back_edges_to(block).size();
}

MergeGuesses guess_merges(const Flow& flow, BlockId header) {
  MergeGuesses guesses;
  const bool is_loop = !latches_of(flow, header).empty();
  const auto cycle = cycle_through(flow, header);
  const auto in_cycle = [&](BlockId block) { return cycle.contains(block.value); };
  const auto rank = [&](BlockId block) {
    const auto sources = flow.predecessors(block);
    const bool nested = !is_loop && flow.node(header).exit != Exit::Switch && flow.around(block) &&
                        flow.dominators().strictly_dominates(header, flow.construct(flow.around(block)).header);
    int place = 3;
    if (!sources.empty() && flow.node(sources[0]).exit == Exit::Branch) place = 2;
    if (std::ranges::any_of(sources, in_cycle)) place = 1;
    if (forward_predecessor_count(flow, block) > 1) place = 0;
    return place + (nested ? 4 : 0);
  };

  std::vector<std::pair<int, BlockId>> ranked;
  std::unordered_set<uint32_t> seen{header.value};
  std::vector<BlockId> queue{header};
  const auto reach = [&](BlockId block) {
    if (queue.size() >= search_width || seen.contains(block.value)) return;
    const BlockId owner = other_owner(flow, block, header);
    const bool outside = flow.reachable(block) && flow.reachable(header) && !flow.dominators().dominates(header, block);
    if (outside || (owner && !seen.contains(owner.value))) {
      if (guesses.exits.size() < 3) add_new(guesses.exits, block);
      return;
    }
    seen.insert(block.value);
    queue.push_back(block);
    if (!owner && !in_cycle(block)) ranked.emplace_back(rank(block), block);
  };
  // The last target first: compilers put the merge block on the false side.
  std::for_each(flow.targets(header).rbegin(), flow.targets(header).rend(), reach);
  for (size_t i = 1; i < queue.size(); ++i) std::ranges::for_each(flow.structural_successors(queue[i]), reach);
  std::ranges::stable_sort(ranked, {}, &std::pair<int, BlockId>::first);
  for (const auto& [place, block] : std::span(ranked).first(std::min<size_t>(ranked.size(), 8)))
    guesses.merges.push_back(block);
  add_nearby(guesses.merges, flow, header, [&](BlockId block) {
    return !flow.reachable(block) && !other_owner(flow, block, header) && !in_cycle(block) &&
           flow.predecessors(block).empty();
  });
  return guesses;
}

std::vector<BlockId> guess_continue_targets(const Flow& flow, BlockId header) {
  std::vector<BlockId> guesses;
  const std::vector<BlockId> latches = latches_of(flow, header);
  BlockId block = latches.empty() ? BlockId() : latches.back();
  for (size_t steps = 0; block && steps < search_width && guesses.size() < 5; ++steps) {
    if (block == header ? guesses.empty() : !other_owner(flow, block, header)) add_new(guesses, block);
    if (block == header) break;
    const auto sources = flow.structural_predecessors(block);
    if (flow.merge_owner(block) && flow.merge_owner(block) != header) {
      block = flow.merge_owner(block);
    } else if (flow.reachable(block)) {
      block = flow.dominators().parent(block);
    } else {
      block = sources.empty() ? BlockId() : sources.back();
    }
  }
  return guesses;
}

std::vector<BlockId> guess_targets(const Flow& flow, BlockId from) {
  std::vector<BlockId> guesses;
  add_nearby(guesses, flow, from,
             [&](BlockId block) { return forward_predecessor_count(flow, block) == 0 && block != Graph::entry; });
  if (const ConstructId inner = flow.innermost(from)) {
    const Construct& inside = flow.construct(inner);
    if (inside.loop && flow.construct(inside.loop).kind == ConstructKind::Continue)
      add_new(guesses, flow.construct(inside.loop).header);
    if (inside.kind == ConstructKind::Loop) add_new(guesses, flow.node(inside.header).continue_target);
    if (const BlockId below(from.value + 1);
        inside.kind == ConstructKind::Case && below.value < flow.size() && flow.is_case(below)) {
      add_new(guesses, flow.node(inside.header).merge);
      add_new(guesses, below);
    }
    for (const ConstructId id : {inner, inside.breaks, inside.loop})
      if (id) add_new(guesses, flow.node(flow.construct(id).header).merge);
    if (inside.loop) add_new(guesses, flow.node(flow.construct(inside.loop).header).continue_target);
  }
  if (from.value + 1 < flow.size()) add_new(guesses, BlockId(from.value + 1));
  return guesses;
}

}  // namespace spvflow
