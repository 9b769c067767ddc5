#include "analysis/blame/suspects.h"

#include <algorithm>
#include "analysis/blame/guesses.h"

namespace spvflow {
namespace {

using Kind = Repair::Kind;

constexpr size_t most_headers = 10;
constexpr size_t most_edges = 8;
constexpr size_t farthest = 256;

class Suspects {
 public:
  Suspects(const Flow& flow, const Violation& violation) : flow_(flow), violation_(violation) {
    add_header(violation.kind == ViolationKind::BackEdgeToNonLoop ? violation.other : violation.header);
    if (violation.kind == ViolationKind::SharedMerge) add_header(violation.other);
    for (const BlockId start : {violation.block, violation.other, violation.header}) add_declarations_above(start);
    // A lost merge instruction is likelier than a wrong operand, so it is tried before the search can stop.
    std::ranges::stable_partition(headers_, [&](BlockId block) { return !flow.node(block).is_header(); });
    find_edges();
  }

  std::vector<std::vector<Repair>> repairs(std::span<const Edge> phi_edges) const {
    std::vector<std::vector<Repair>> groups;
    for (const BlockId header : headers_) groups.push_back(redeclarations(header));
    std::vector<Repair> branches = loop_closings();
    for (const Edge edge : edges_) add_retargets(edge, phi_edges, branches);
    const auto undeclared =
        std::ranges::count_if(headers_, [&](BlockId block) { return !flow_.node(block).is_header(); });
    groups.insert(groups.begin() + std::min(std::max<ptrdiff_t>(undeclared, 1), std::ssize(groups)),
                  std::move(branches));
    return groups;
  }

 private:
  bool could_be_header(BlockId block) const {
    const Node& node = flow_.node(block);
    if (node.merge_unknown || !node.ends_in_branch()) return false;
    return node.is_header() || node.exit != Exit::Branch || !latches_of(flow_, block).empty();
  }

  void add_header(BlockId block) {
    if (block && headers_.size() < most_headers && std::ranges::count(headers_, block) == 0 && could_be_header(block))
      headers_.push_back(block);
  }

  // A wrong merge instruction causes violations both in its own construct and at the block that it names.
  void add_declarations_above(BlockId start) {
    const size_t limit = headers_.size() + 5;
    BlockId block = start;
    for (size_t steps = 0; block && steps < farthest && headers_.size() < limit; ++steps) {
      BlockId closed;
      for (const BlockId owner : flow_.structural_predecessors(block)) {
        const Node& node = flow_.node(owner);
        if (node.merge != block && node.continue_target != block) continue;
        if (node.merge == block && flow_.structural_dominators().parent(block) == owner) closed = owner;
        if (steps < 4 || owner != closed) add_header(owner);
      }
      if (block != skipped_) add_header(block);
      // A construct that has ended above is passed over whole.
      skipped_ = steps < 4 ? BlockId() : closed;
      block = closed || !flow_.reachable(block) ? flow_.structural_dominators().parent(block)
                                                : flow_.dominators().parent(block);
    }
  }

  void add_edge(Edge edge) {
    if (edges_.size() < most_edges && std::ranges::count(edges_, edge) == 0) edges_.push_back(edge);
  }

  // Branches from outside into the text that lies between a header and its merge block.
  void add_intruders(BlockId header) {
    const BlockId merge = flow_.node(header).merge;
    if (!merge) return;
    for (size_t i = header.value + 1; i <= std::min<size_t>(merge.value, header.value + farthest); ++i)
      for (const BlockId from : flow_.predecessors(BlockId(i)))
        if (from < header || (from >= merge && !flow_.node(BlockId(i)).is_loop_header())) add_edge({from, BlockId(i)});
  }

  void find_edges() {
    const auto& [kind, header, block, other] = violation_;
    if (block && other && flow_.branches(block, other)) add_edge({block, other});
    if (kind == ViolationKind::SeveralBackEdges)
      for (const Edge edge : flow_.back_edges_to(header)) add_edge(edge);
    if (header) add_intruders(header);
    if (kind == ViolationKind::CaseNotDominated) add_edge({header, block});
    if (kind == ViolationKind::MergeNotDominated || kind == ViolationKind::CaseNotDominated)
      for (const BlockId from : flow_.predecessors(block))
        if (!flow_.structural_dominators().dominates(header, from)) add_edge({from, block});
    for (const BlockId from : continue_blocks())
      for (const BlockId to : flow_.targets(from)) add_edge({from, to});
    if (kind == ViolationKind::MissingSelectionMerge)
      for (const BlockId to : flow_.targets(block)) add_edge({block, to});
  }

  // The blocks that may be meant to have the back edge: the continue target, and those after it that it dominates.
  std::vector<BlockId> continue_blocks() const {
    const ViolationKind kind = violation_.kind;
    if (kind != ViolationKind::NoBackEdge && kind != ViolationKind::ContinueEscapes) return {};
    const BlockId target = flow_.node(violation_.header).continue_target;
    std::vector<BlockId> blocks{target};
    for (size_t i = target.value + 1;
         i < std::min<size_t>(flow_.size(), target.value + farthest) && blocks.size() < most_edges; ++i)
      if (flow_.structural_dominators().dominates(target, BlockId(i))) blocks.emplace_back(i);
    return blocks;
  }

  std::vector<Repair> redeclarations(BlockId header) const {
    const Node& node = flow_.node(header);
    const MergeGuesses guesses = guess_merges(flow_, header);
    const std::vector<BlockId> continues =
        node.exit == Exit::Switch ? std::vector<BlockId>() : guess_continue_targets(flow_, header);
    std::vector<Repair> found;
    const auto declare = [&](BlockId merge, BlockId continue_target) {
      if (merge != node.merge || continue_target != node.continue_target)
        found.push_back({Kind::Redeclare, header, merge, continue_target});
    };
    if (node.is_loop_header()) declare(node.continue_target, node.merge);
    if (node.is_header())
      for (const BlockId continue_target : continues) declare(node.merge, continue_target);
    std::vector<BlockId> kept{node.continue_target};
    if (!node.is_loop_header() && !continues.empty()) {
      kept = continues;
      if (node.exit != Exit::Branch) kept.emplace_back();
    }
    for (const BlockId merge : guesses.merges)
      for (const BlockId continue_target : kept) declare(merge, continue_target);
    for (const BlockId onward : guesses.exits) found.push_back({Kind::FreshMerge, header, onward, kept[0]});
    found.push_back({Kind::FreshMerge, header, {}, kept[0]});
    if (node.is_loop_header() && !continues.empty()) found.push_back({Kind::FreshContinue, header, header});
    if (node.is_loop_header() && continues.empty() && node.exit == Exit::Conditional) declare(node.merge, {});
    if (continues.empty()) declare({}, {});
    return found;
  }

  std::vector<Repair> loop_closings() const {
    std::vector<Repair> found;
    for (const BlockId block : continue_blocks())
      if (flow_.targets(block).empty()) found.push_back({Kind::CloseLoop, block, violation_.header});
    return found;
  }

  void add_retargets(Edge edge, std::span<const Edge> phi_edges, std::vector<Repair>& found) const {
    std::vector<BlockId> guesses;
    for (const Edge expected : std::ranges::equal_range(phi_edges, edge.from, {}, &Edge::from))
      guesses.push_back(expected.to);
    if (const BlockId header = violation_.header; header && violation_.kind == ViolationKind::NoBackEdge)
      guesses.push_back(header);
    for (const BlockId guess : guess_targets(flow_, edge.from)) guesses.push_back(guess);
    const auto targets = flow_.targets(edge.from);
    size_t slots_tried = 0;
    for (uint32_t slot = 0; slot < targets.size() && slots_tried < 2; ++slot) {
      if (targets[slot] != edge.to || flow_.node(edge.from).exit == Exit::Unknown) continue;
      ++slots_tried;
      for (const BlockId guess : guesses) {
        const bool pointless = guess == edge.to || (targets.size() == 2 && guess == targets[1 - slot] &&
                                                    flow_.node(edge.from).exit != Exit::Switch);
        if (!pointless) found.push_back({Kind::Retarget, edge.from, guess, {}, slot});
      }
    }
  }

  const Flow& flow_;
  const Violation& violation_;
  std::vector<BlockId> headers_;
  std::vector<Edge> edges_;
  BlockId skipped_;
};

}  // namespace

std::vector<std::vector<Repair>> suspect_repairs(const Flow& flow, const Violation& violation,
                                                 std::span<const Edge> phi_edges) {
  return Suspects(flow, violation).repairs(phi_edges);
}

}  // namespace spvflow
