#include "analysis/flow/dead_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace spvflow {
namespace {

bool is_jump_away(const Flow& flow, BlockId block) {
  if (flow.node(block).exit == Exit::Leave) return true;
  return std::ranges::any_of(flow.targets(block), [&](BlockId target) {
    const EdgeKind kind = flow.classify({block, target}).kind;
    return kind == EdgeKind::Break || kind == EdgeKind::Continue;
  });
}

std::vector<BlockId> jumps_past_construct(const Flow& flow, BlockId header) {
  constexpr size_t most_jumps = 6;
  constexpr size_t most_blocks = 512;
  const ConstructId construct = flow.innermost(header);
  if (!construct || !flow.reachable(header)) return {};
  const auto inside = [&](BlockId block) { return flow.contains(construct, block); };
  const auto stays = [&](BlockId block) { return inside(block) || block == flow.node(header).continue_target; };
  std::vector<BlockId> jumps;
  std::vector<BlockId> queue{header};
  std::unordered_set<uint32_t> seen{header.value};
  for (size_t i = 0; i < queue.size() && jumps.size() < most_jumps; ++i) {
    const BlockId block = queue[i];
    if (flow.node(block).exit == Exit::Leave || !std::ranges::all_of(flow.targets(block), stays))
      jumps.push_back(block);
    for (const BlockId target : flow.targets(block))
      if (queue.size() < most_blocks && inside(target) && seen.insert(target.value).second) queue.push_back(target);
  }
  std::ranges::sort(jumps);
  return jumps;
}

}  // namespace

bool is_required(const Flow& flow, BlockId block) {
  const auto live = [&](BlockId header) { return header && flow.reachable(header); };
  return live(flow.merge_owner(block)) || live(flow.continue_owner(block));
}

bool has_contents(const Function& function, BlockId block) {
  for (const Inst inst : function.block(block).after_label())
    if (!inst.is(trait::terminator) && inst.op() != Op::Undef && !function.model().is_line_information(inst))
      return true;
  return false;
}

bool is_placeholder(const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  if (flow.reachable(block) || has_contents(function, block)) return false;
  if (const BlockId loop = flow.continue_owner(block); loop && flow.branches(block, loop)) return true;
  return flow.merge_owner(block) && flow.targets(block).size() <= 1;
}

std::vector<std::vector<BlockId>> dead_regions(const Function& function) {
  const Flow& flow = function.flow();
  std::vector<std::vector<BlockId>> regions;
  BlockTable<bool> taken(flow.size());
  for (const BlockId start : flow.order()) {
    if (flow.reachable(start) || taken[start] || is_placeholder(function, start)) continue;
    taken[start] = true;
    std::vector<BlockId>& region = regions.emplace_back(1, start);
    for (size_t i = 0; i < region.size(); ++i)
      for (const BlockId next : flow.structural_successors(region[i]))
        if (!flow.reachable(next) && !taken[next]) {
          taken[next] = true;
          region.push_back(next);
        }
  }
  return regions;
}

std::vector<BlockId> jumps_past(const Function& function, BlockId start) {
  const Flow& flow = function.flow();
  const BlockId header = flow.merge_owner(start) ? flow.merge_owner(start) : flow.continue_owner(start);
  if (!header) {
    // Compilers put what follows a jump in the source into a block of its own, directly below.
    BlockId above(start.value - 1);
    if (!flow.predecessors(start).empty()) above = flow.predecessors(start)[0];
    if (is_placeholder(function, above) && above < start && flow.merge_owner(above))
      return jumps_past_construct(flow, flow.merge_owner(above));
    const bool jumps =
        flow.node(above).exit == Exit::Leave || (flow.node(above).exit == Exit::Branch && is_jump_away(flow, above));
    return jumps && flow.predecessors(start).empty() ? std::vector{above} : std::vector<BlockId>();
  }
  return jumps_past_construct(flow, header);
}

std::string why_unreachable(const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  const bool jumps = !jumps_past(function, block).empty();
  if (const BlockId loop = flow.continue_owner(block); loop && flow.reachable(loop))
    return fmt::format("no path through loop {} comes to its continue target", function.name(loop));
  if (const BlockId header = flow.merge_owner(block); header && flow.reachable(header)) {
    if (flow.node(header).is_loop_header()) return fmt::format("nothing breaks out of loop {}", function.name(header));
    return jumps ? fmt::format("every path from {} jumps away before its merge block", function.name(header))
                 : fmt::format("no path from {} comes to its merge block", function.name(header));
  }
  if (!flow.predecessors(block).empty())
    return fmt::format("only unreachable blocks branch to it ({})", function.names(flow.predecessors(block), ", "));
  return jumps ? "it follows a jump, and nothing branches to it" : "nothing branches to it";
}

}  // namespace spvflow
