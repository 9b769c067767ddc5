#include <algorithm>
#include <unordered_set>

#include "analysis/base/sorting.h"
#include "analysis/flow/violations.h"
#include "analysis/rewrite/structurize/plan.h"

namespace spvflow::structurizing {
namespace {

using Purpose = Draft::Purpose;

// The branches, and an edge from each header to any dead block that it is to keep.
Adjacency edges_with_kept_dead_blocks(const Attempt& attempt, Draft& draft) {
  const Flow& flow = draft.original();
  Adjacency edges;
  for (const BlockId block : flow.blocks()) {
    for (const Draft::Jump& jump : draft.state(block).jumps) edges.add(jump.target);
    for (const BlockId kept : {attempt.constraints.merge[block], attempt.constraints.continue_target[block]})
      if (kept && !flow.reachable(kept)) edges.add(kept);
    edges.close();
  }
  return edges;
}

class LoopShaper {
 public:
  explicit LoopShaper(Attempt& attempt)
      : attempt_(attempt),
        draft_(attempt.draft),
        flow_(draft_.original()),
        edges_(edges_with_kept_dead_blocks(attempt, draft_)),
        sources_(edges_.reversed()),
        is_entry_(flow_.size()),
        place_(flow_.size()) {}

  void run() {
    DepthFirst walk(edges_);
    walk.walk_from(Graph::entry);
    attempt_.loop_of.resize(flow_.size());
    attempt_.live.resize(flow_.size());
    attempt_.owner.resize(flow_.size());
    for (const BlockId block : walk.preorder) {
      attempt_.live[block] = true;
      for (const BlockId kept : {attempt_.constraints.merge[block], attempt_.constraints.continue_target[block]})
        if (kept && kept != block) attempt_.owner[kept] = block;
    }
    draft_.is_flattened = attempt_.constraints.flattens;
    if (draft_.is_flattened) {
      add_loop({walk.preorder.begin() + 1, walk.preorder.end()}, {});
    } else {
      find_loops({walk.preorder.begin(), walk.preorder.end()});
    }
    for (const LoopId loop : attempt_.loops.indices()) {
      if (attempt_.failed()) return;
      if (attempt_.loops[loop].entries.size() > 1) {
        give_one_entry(loop);
      } else {
        give_one_back_edge(loop);
      }
    }
    for (const BlockId block : walk.preorder)
      if (const BlockId kept = attempt_.constraints.continue_target[block];
          kept && (!attempt_.heads_loop(block) || attempt_.loops[attempt_.loop_of[block]].continue_target != kept))
        attempt_.conflicting_headers.push_back(block);
  }

 private:
  // A loop is a strongly connected part of the graph. Without the edges into its entries, the parts that are still
  // connected are its inner loops.
  void find_loops(std::vector<BlockId> everything) {
    std::vector<std::pair<std::vector<BlockId>, LoopId>> regions{{std::move(everything), LoopId()}};
    while (!regions.empty() && !attempt_.too_deep) {
      const auto [region, parent] = std::move(regions.back());
      regions.pop_back();
      for (std::vector<BlockId>& cycle : cycles_in(region, parent)) {
        const LoopId loop = add_loop(cycle, parent);
        regions.emplace_back(std::move(cycle), loop);
      }
    }
  }

  std::vector<std::vector<BlockId>> cycles_in(const std::vector<BlockId>& region, LoopId loop) {
    for (size_t i = 0; i < region.size(); ++i) place_[region[i]] = BlockId(i);
    Adjacency local;
    for (const BlockId block : region) {
      for (const BlockId target : edges_[block])
        if (attempt_.loop_of[target] == loop && !is_entry_[target]) local.add(place_[target]);
      local.close();
    }
    DepthFirst forward(local);
    for (const BlockId block : local.blocks()) forward.walk_from(block);
    if (forward.retreating.empty()) return {};
    const Adjacency reversed = local.reversed();
    DepthFirst backward(reversed);
    std::vector<std::vector<BlockId>> cycles;
    for (size_t i = region.size(); i-- > 0;) {
      const BlockId root = forward.postorder[i];
      const size_t before = backward.preorder.size();
      backward.walk_from(root);
      const auto members = std::span(backward.preorder).subspan(before);
      if (members.empty() || (members.size() == 1 && std::ranges::count(local[root], root) == 0)) continue;
      cycles.emplace_back();
      for (const BlockId member : members) cycles.back().push_back(region[member.value]);
    }
    return cycles;
  }

  // A new header for such an entry would come between a definition and the uses that it dominates.
  bool is_entered_only_from_dead_code(LoopId loop, BlockId entry) const {
    return flow_.reachable(entry) && std::ranges::none_of(sources_[entry], [&](BlockId source) {
             return flow_.reachable(source) && attempt_.loop_of[source] != loop;
           });
  }

  void reject_kept_dead_blocks() {
    if (std::exchange(has_rejected_dead_blocks_, true)) return;
    for (const BlockId block : flow_.blocks())
      if (attempt_.owner[block] && !flow_.reachable(block))
        attempt_.conflicting_headers.push_back(attempt_.owner[block]);
  }

  LoopId add_loop(const std::vector<BlockId>& members, LoopId parent) {
    const LoopId id = attempt_.loops.add({parent, parent ? attempt_.loops[parent].depth + 1 : 1});
    Loop& loop = attempt_.loops[id];
    attempt_.too_deep = attempt_.too_deep || loop.depth > max_nesting;
    for (const BlockId block : members) attempt_.loop_of[block] = id;
    for (const BlockId block : members) {
      const auto leads_in = [&](BlockId source) {
        const bool forks = edges_[source].size() > 1 || sources_[block].size() > 1;
        return attempt_.live[source] && (attempt_.loop_of[source] != id || (attempt_.constraints.flattens && forks));
      };
      if (std::ranges::any_of(sources_[block], leads_in)) loop.entries.push_back(block);
    }
    std::ranges::sort(loop.entries);
    if (loop.entries.size() > 1 && !attempt_.constraints.flattens &&
        std::ranges::any_of(loop.entries, [&](BlockId entry) { return is_entered_only_from_dead_code(id, entry); }))
      reject_kept_dead_blocks();
    for (const BlockId entry : loop.entries) {
      is_entry_[entry] = true;
      // An edge that is only declared cannot be sent elsewhere.
      if (const BlockId owner = attempt_.owner[entry];
          owner && !flow_.reachable(entry) && (loop.entries.size() > 1 || attempt_.loop_of[owner] == id))
        attempt_.conflicting_headers.push_back(owner);
    }
    return id;
  }

  BlockId note_new(BlockId block, LoopId loop) {
    attempt_.loop_of.push_back(loop);
    attempt_.live.push_back(true);
    attempt_.owner.emplace_back();
    return block;
  }

  std::vector<BlockId> live_sources(std::span<const BlockId> blocks) const {
    std::vector<BlockId> found;
    for (const BlockId block : blocks)
      std::ranges::copy_if(flow_.predecessors(block), std::back_inserter(found),
                           [&](BlockId source) { return attempt_.live[source]; });
    sort_each_once(found);
    return found;
  }

  // A phi cannot tell two edges from one switch apart, so each entry after the first gets a case of its own.
  void send_entries_to(BlockId source, const Loop& loop, BlockId goal) {
    std::vector<Draft::Jump>& jumps = draft_.state(source).jumps;
    std::map<BlockId, std::vector<size_t>> slots;
    for (size_t slot = 0; slot < jumps.size(); ++slot)
      if (std::ranges::binary_search(loop.entries, jumps[slot].target)) {
        slots[jumps[slot].target].push_back(slot);
        jumps[slot].target = jumps[slot].goal = goal;
      }
    if (flow_.node(source).exit != Exit::Switch) return;
    for (const auto& [entry, own] : slots) {
      if (entry == slots.begin()->first) continue;
      LoopId around = attempt_.loop_of[source];
      while (around && !attempt_.holds(around, entry)) around = attempt_.loops[around].parent;
      note_new(draft_.split_edge(source, own), around);
    }
  }

  void give_one_entry(LoopId id) {
    Loop& loop = attempt_.loops[id];
    const BlockId first = loop.entries.front();
    const std::vector<BlockId> sources = live_sources(loop.entries);
    BlockId last = first;
    for (const BlockId source : sources)
      if (attempt_.holds(id, source)) last = std::max(last, source);

    loop.header = note_new(draft_.add_block(Purpose::Header, first, BlockId(first.value - 1), {}), id);
    loop.latch = loop.continue_target = note_new(draft_.add_block(Purpose::Continue, first, last, loop.header), id);
    Draft::BlockState& header = draft_.state(loop.header);
    header.node.exit = loop.entries.size() == 2 ? Exit::Conditional : Exit::Switch;
    header.choices = loop.entries;
    header.chooses_entry = true;
    for (const BlockId entry : loop.entries) header.jumps.push_back({entry, {}, entry});
    for (const BlockId source : sources)
      send_entries_to(source, loop, attempt_.holds(id, source) ? loop.latch : loop.header);
  }

  // It may end the continue construct as it is: it repeats this loop, and else at most leaves it.
  bool is_plain_latch(LoopId id, BlockId latch) {
    const Draft::BlockState& state = draft_.state(latch);
    return attempt_.loop_of[latch] == id && state.node.exit != Exit::Switch &&
           std::ranges::all_of(state.jumps, [&](const Draft::Jump& jump) {
             return jump.target == attempt_.loops[id].header || !attempt_.holds(id, jump.target);
           });
  }

  // Whether every path from `start` comes to the latch, and no path comes to the latch but through `start`.
  bool is_continue_construct(LoopId id, BlockId start, BlockId latch) {
    const BlockId header = attempt_.loops[id].header;
    if (start == header || latch == header) return start == latch;
    const LoopId inner = attempt_.loop_of[start];
    if (inner != id &&
        !(inner && attempt_.loops[inner].parent == id && attempt_.loops[inner].entries == std::vector{start}))
      return false;
    std::vector<BlockId> members{latch};
    std::unordered_set<uint32_t> seen{latch.value};
    for (size_t i = 0; i < members.size(); ++i)
      for (const BlockId source : sources_[members[i]]) {
        if (!attempt_.live[source] || (members[i] == start && (inner == id || !attempt_.holds(inner, source))))
          continue;
        if (source == header || !attempt_.holds(id, source)) return false;
        if (seen.insert(source.value).second) members.push_back(source);
      }
    const auto is_member = [&](BlockId block) { return seen.contains(block.value); };
    return is_member(start) && std::ranges::all_of(members, [&](BlockId member) {
             const BlockId owner = attempt_.owner[member];
             return (member == start || !owner || is_member(owner)) &&
                    (member == latch || std::ranges::all_of(edges_[member], is_member));
           });
  }

  void give_one_back_edge(LoopId id) {
    Loop& loop = attempt_.loops[id];
    const BlockId header = loop.header = loop.entries.front();
    std::vector<BlockId> latches = live_sources(loop.entries);
    std::erase_if(latches, [&](BlockId source) { return !attempt_.holds(id, source); });
    const BlockId kept = attempt_.constraints.continue_target[header];
    if (latches.size() == 1 && is_plain_latch(id, latches[0])) {
      loop.latch = latches[0];
      if (kept && is_continue_construct(id, kept, loop.latch)) {
        loop.continue_target = kept;
      } else if (loop.latch == header || !attempt_.owner[loop.latch]) {
        loop.continue_target = loop.latch;
      }
      if (loop.continue_target) return;
    }
    const BlockId last = latches.empty() ? header : std::max(header, latches.back());
    loop.latch = loop.continue_target = note_new(draft_.add_block(Purpose::Continue, header, last, header), id);
    for (const BlockId source : latches) send_entries_to(source, loop, loop.latch);
  }

  Attempt& attempt_;
  Draft& draft_;
  const Flow& flow_;
  Adjacency edges_;
  Adjacency sources_;
  BlockTable<bool> is_entry_;
  BlockTable<BlockId> place_;  // in the region at hand
  bool has_rejected_dead_blocks_ = false;
};

}  // namespace

void shape_loops(Attempt& attempt) { LoopShaper(attempt).run(); }

}  // namespace spvflow::structurizing
