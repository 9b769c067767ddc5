#include "analysis/flow/function.h"

#include <algorithm>

#include "analysis/flow/holes.h"

namespace spvflow {
namespace {

Exit exit_of(Op terminator) {
  switch (terminator) {
    case Op::Branch: return Exit::Branch;
    case Op::BranchConditional: return Exit::Conditional;
    case Op::Switch: return Exit::Switch;
    case Op::Unreachable: return Exit::Unreachable;
    default: return Exit::Leave;
  }
}

bool is_subsequence(std::span<const BlockId> some, std::span<const BlockId> all) {
  for (const BlockId block : all)
    if (!some.empty() && some.front() == block) some = some.subspan(1);
  return some.empty();
}

}  // namespace

Function::Function(const Module& module, const Section& section)
    : module_(module),
      section_(section),
      model_(module, section),
      flow_(std::in_place, read_whole()),
      had_contested_ids_(module.definitions().any_contested()),
      stamps_seen_(section.stamps_issued) {}

Graph Function::read_whole() {
  Graph graph;
  const size_t labels = section_.chunks.back()->labels_above + section_.chunks.back()->labels;
  text_.blocks.reserve(labels);
  graph.nodes.reserve(labels);
  // Declarations have no blocks, and nothing that could hide some.
  if (constexpr Traits may_make_blocks = trait::control_flow | trait::raw_words | trait::plain_text;
      (section_.traits & may_make_blocks) != 0 || model_.facts().fidelity != Fidelity::Exact)
    read_blocks(section_.code, text_, graph);
  if (text_.has_holes && holes_hide_flow(section_, graph)) {
    text_.is_opaque = true;
    for (Node& node : graph.nodes) node.merge_unknown = true;
  }
  return graph;
}

void Function::read_blocks(InstRange code, BlockIndex& text, Graph& graph) const {
  Inst stop = code.stop;
  const auto doubt_last_block = [&] {
    if (!text.blocks.empty()) graph.nodes.back().merge_unknown = true;
  };
  bool is_past_terminator = false;
  for (const Inst inst : code) {
    if ((inst.traits() & (trait::known | trait::control_flow)) == trait::known && !is_past_terminator) continue;
    if (!inst.known()) {
      // An unreadable line may have been a label, after the terminator, or a merge instruction, just before it.
      const Inst next = inst.next();
      if (is_hole(inst)) {
        text.has_holes = true;
      } else if (inst.op() == Op::RawWords) {
        const RawWords raw{inst};
        text.is_opaque = text.is_opaque || !raw.opcode().is(trait::known) || raw.opcode().is(trait::control_flow) ||
                         !raw.is_one_instruction();
      } else if (!text.blocks.empty() &&
                 (text.blocks.back().terminator || (next && next.is(trait::terminator) && !inst.result()))) {
        doubt_last_block();
      }
    }
    if (is_past_terminator && inst.known() && !inst.is(trait::line) &&
        !is_one_of(inst.op(), Op::Label, Op::FunctionEnd))
      text.has_code_after_terminator = true;
    if (!inst.is(trait::control_flow)) continue;
    if (inst.op() == Op::Label) {
      if (!text.blocks.empty()) text.blocks.back().stop = inst;
      text.blocks.push_back({.label = inst});
      is_past_terminator = false;
      graph.nodes.push_back({.merge_unknown = inst.damaged()});
    } else if (inst.op() == Op::FunctionEnd) {
      stop = inst;
    } else if (text.blocks.empty()) {
      continue;
    } else if (Block& block = text.blocks.back(); !block.terminator) {
      is_past_terminator = inst.is(trait::terminator);
      if (is_past_terminator) block.terminator = inst;
      if (inst.op() == Op::Phi) text.phis.push_back({{inst}, BlockId(text.blocks.size() - 1)});
      if (const Inst earlier = inst.is(trait::merge) ? std::exchange(block.merge, inst) : Inst()) {
        text.extra_merges.push_back(earlier);
        // Of a loop's and a selection's, either or both may be meant.
        if (earlier.op() != inst.op()) graph.nodes.back().merge_unknown = true;
      }
    } else if (inst.is(trait::merge)) {
      if (!block.merge) block.merge = inst;
    }
  }
  if (!text.blocks.empty()) text.blocks.back().stop = stop;
  graph.targets.reserve(text.blocks.size(), 2 * text.blocks.size());
  for (const Block& block : text.blocks) read_edges(block, graph);
}

bool Function::read_again(InstRange code, BlockId first) {
  BlockIndex text;
  Graph graph;
  read_blocks(code, text, graph);
  if (!text.is_regular()) return false;
  for (const BlockId local : graph.blocks()) {
    const BlockId block(first.value + local.value);
    if (!take_exits(block, graph.nodes[local], graph.targets[local])) return false;
    text_.blocks[block] = text.blocks[local];
  }
  for (PlacedPhi& placed : text.phis) placed.block.value += first.value;
  const auto old = phis_in({first.value + static_cast<uint32_t>(graph.size()), first.value});
  const auto at = text_.phis.begin() + (old.data() - text_.phis.data());
  if (old.size() == text.phis.size()) {
    std::ranges::copy(text.phis, at);
  } else {
    text_.phis.insert(text_.phis.erase(at, at + std::ssize(old)), text.phis.begin(), text.phis.end());
  }
  return true;
}

bool Function::take_exits(BlockId block, const Node& node, std::span<const BlockId> targets) {
  const Graph& first = first_graph_ ? *first_graph_ : flow_->graph();
  const Node& was = first.nodes[block];
  const bool same_targets = node.exit == was.exit && std::ranges::equal(targets, first.targets[block]);
  if (node == was && same_targets) {
    unresolved_.erase(block);
    return true;
  }
  const bool same_merge = node.merge == was.merge && node.continue_target == was.continue_target;
  const bool merge_fits = node.merge_unknown ? same_merge || !node.merge : same_merge && !was.merge_unknown;
  const bool targets_fit =
      same_targets || (node.exit == Exit::Unknown && is_subsequence(targets, first.targets[block]));
  if (!merge_fits || !targets_fit) return false;
  unresolved_[block] = {node, {targets.begin(), targets.end()}};
  return true;
}

Graph Function::current_graph() const {
  Graph graph{first_graph_->nodes, {}};
  graph.targets.reserve(graph.size(), first_graph_->targets.edge_count());
  auto next = unresolved_.begin();
  for (const BlockId block : graph.blocks()) {
    std::span<const BlockId> targets = first_graph_->targets[block];
    if (next != unresolved_.end() && next->first == block) {
      graph.nodes[block] = next->second.node;
      targets = next++->second.targets;
    }
    for (const BlockId target : targets) graph.targets.add(target);
    graph.targets.close();
  }
  return graph;
}

Function::Followed Function::follow_local_edits() {
  if (!is_regular() || module_.definitions().any_contested()) return Followed::Lost;
  const std::map<BlockId, Exits> unresolved_before = unresolved_;
  const uint32_t seen = std::exchange(stamps_seen_, section_.stamps_issued);
  for (size_t position = 0; position < section_.stamps.size(); ++position) {
    if (section_.stamps[position] < seen) continue;
    // Reads again from the block in which the chunk starts, up to the first label of an unchanged chunk.
    const Chunk& chunk = *section_.chunks[position];
    InstRange code{section_.first(), {}};
    if (chunk.labels_above > 0) code.first = text_.blocks[BlockId(chunk.labels_above - 1)].label;
    while (++position < section_.stamps.size() &&
           (section_.stamps[position] >= seen || section_.chunks[position]->labels == 0)) {
    }
    if (position < section_.stamps.size())
      code.stop = text_.blocks[BlockId(section_.chunks[position]->labels_above)].label;
    if (!read_again(code, BlockId(std::max(chunk.labels_above, 1U) - 1))) return Followed::Lost;
  }
  if (unresolved_ == unresolved_before) return Followed::SameFlow;
  if (!first_graph_) first_graph_ = flow_->graph();
  flow_.emplace(current_graph());
  return Followed::NewFlow;
}

void Function::read_edges(const Block& block, Graph& graph) const {
  Node& node = graph.nodes[BlockId(graph.targets.size())];
  const auto doubtful = [&](Id label) { return module_.definition(label).contested(); };
  node.merge_unknown = node.merge_unknown || text_.is_opaque || doubtful(block.label.result());
  if (const Merge merge{block.merge}; merge.inst) {
    const bool loop = merge.is_loop();
    const BlockId merge_block = labelled(merge.merge_block().id());
    const BlockId continue_target = loop ? labelled(merge.continue_target().id()) : BlockId();
    if (merge_block && (!loop || continue_target)) {
      node.merge = merge_block;
      node.continue_target = continue_target;
    }
    node.merge_unknown = node.merge_unknown || !node.merge || merge.inst.damaged();
  }
  if (const Inst terminator = block.terminator) {
    node.exit = exit_of(terminator.op());
    const size_t count = Terminator{terminator}.target_count();
    const size_t least = node.exit == Exit::Conditional ? 2 : static_cast<size_t>(node.ends_in_branch());
    // After a raw word, a switch's literals and labels cannot be told apart.
    if (terminator.damaged() || count < least || (terminator.raw() && node.exit == Exit::Switch))
      node.exit = Exit::Unknown;
    for (size_t slot = 0; slot < count; ++slot) {
      if (const BlockId target = labelled(Terminator{terminator}.target(slot).id())) {
        graph.targets.add(target);
      } else {
        node.exit = Exit::Unknown;
      }
    }
  }
  graph.targets.close();
}

BlockId Function::labelled(Id label) const {
  const auto is_here = [&](const Definition& definition) {
    return definition.op == Op::Label && &definition.section() == &section_;
  };
  const Definition& first = module_.definition(label);
  if (!first.contested()) return is_here(first) ? first.block : BlockId();
  const auto rivals = module_.definitions().all(label);
  const auto here = std::ranges::partition_point(rivals, [&](const Definition& rival) {
    return rival.op != Op::RawWords && rival.code->index < section_.chunks.front()->index;
  });
  return here != rivals.end() && is_here(*here) ? here->block : BlockId();
}

BlockId Function::block_of(Inst inst) const {
  const auto later =
      std::ranges::partition_point(text_.blocks, [&](const Block& block) { return !inst.comes_before(block.label); });
  return later == text_.blocks.begin() ? BlockId() : BlockId(static_cast<size_t>(later - text_.blocks.begin() - 1));
}

IndexRange<BlockId> Function::blocks_starting_in(InstRange code) const {
  const auto labels_above = [&](Inst inst) {
    const auto is_above = [&](const Block& block) { return !inst || block.label.comes_before(inst); };
    return static_cast<uint32_t>(std::ranges::partition_point(text_.blocks, is_above) - text_.blocks.begin());
  };
  return {.stop = labels_above(code.stop), .first = labels_above(code.first)};
}

std::span<const Function::PlacedPhi> Function::phis_in(IndexRange<BlockId> blocks) const {
  return {std::ranges::lower_bound(text_.phis, BlockId(blocks.first), {}, &PlacedPhi::block),
          std::ranges::lower_bound(text_.phis, BlockId(blocks.stop), {}, &PlacedPhi::block)};
}

BlockId Function::block_needing(Operand use) const {
  const std::optional<Phi::Incoming> pair = Phi::pair_with(use);
  return pair ? labelled(pair->parent.id()) : block_of(use.inst);
}

std::vector<Phi> Function::phis(BlockId id) const {
  std::vector<Phi> found;
  for (const PlacedPhi& placed : std::ranges::equal_range(text_.phis, id, {}, &PlacedPhi::block))
    found.push_back(placed.phi);
  return found;
}

std::optional<Phi::Incoming> Function::pair_for(Phi phi, BlockId parent) const {
  for (const Phi::Incoming pair : phi.incoming())
    if (labelled(pair.parent.id()) == parent) return pair;
  return std::nullopt;
}

std::string Function::name() const { return name(section_.function_id()); }

std::string Function::names(std::span<const BlockId> ids, std::string_view separator, size_t at_most) const {
  std::string text;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (i > 0) text += separator;
    if (ids.size() > at_most && i == 2) {
      text.append("…").append(separator);
      i = ids.size() - (at_most - 3);
    }
    text += name(ids[i]);
  }
  return text;
}

std::string Function::describe_path(std::span<const BlockId> path) const {
  return (path.front() == Graph::entry ? "" : name(Graph::entry) + " → … → ") + names(path, " → ");
}

Span Function::edge_span(Edge edge) const {
  const Inst terminator = text_.blocks[edge.from].terminator;
  if (!terminator) return Span(last(edge.from));
  for (const Operand target : Terminator{terminator}.targets())
    if (labelled(target.id()) == edge.to) return Span(target);
  return Span(terminator);
}

}  // namespace spvflow
