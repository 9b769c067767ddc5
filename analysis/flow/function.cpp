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

}  // namespace

Function::Function(const Module& module, const Section& section)
    : module_(module), section_(section), model_(module, section), flow_(read_blocks()) {}

Graph Function::read_blocks() {
  Graph graph;
  size_t labels = 0;
  for (const Chunk* chunk : section_.chunks) labels += chunk->labels;
  blocks_.reserve(labels);
  graph.nodes.reserve(labels);
  Inst stop = section_.code.stop;
  bool has_holes = false;
  const auto doubt_last_block = [&] {
    if (!blocks_.empty()) graph.nodes.back().merge_unknown = true;
  };
  for (const Inst inst : section_.code) {
    if (!inst.known()) {
      // An unreadable line may have been a label, after the terminator, or a merge instruction, just before it.
      const Inst next = inst.next();
      if (is_hole(inst)) {
        has_holes = true;
      } else if (inst.op() == Op::RawWords) {
        const RawWords raw{inst};
        opaque_ = opaque_ || raw.opcode() == Op::Unrecognized || has(raw.opcode(), trait::control_flow) ||
                  !raw.is_one_instruction();
      } else if (!blocks_.empty() &&
                 (blocks_.back().terminator || (next && next.is(trait::terminator) && !inst.result()))) {
        doubt_last_block();
      }
    }
    if (!inst.is(trait::control_flow)) continue;
    if (inst.op() == Op::Label) {
      if (!blocks_.empty()) blocks_.back().stop = inst;
      blocks_.push_back({.label = inst});
      graph.nodes.push_back({.merge_unknown = inst.damaged()});
    } else if (inst.op() == Op::FunctionEnd) {
      stop = inst;
    } else if (blocks_.empty()) {
      continue;
    } else if (Block& block = blocks_.back(); !block.terminator) {
      if (inst.is(trait::terminator)) block.terminator = inst;
      if (inst.op() == Op::Phi) phis_.push_back({{inst}, BlockId(size() - 1)});
      if (inst.is(trait::merge))
        if (const Inst earlier = std::exchange(block.merge, inst)) extra_merges_.push_back(earlier);
    } else if (inst.is(trait::merge)) {
      if (!block.merge) block.merge = inst;
    }
  }
  if (!blocks_.empty()) blocks_.back().stop = stop;
  graph.targets.reserve(size(), 2 * size());
  for (const Block& block : blocks_) read_edges(block, graph);
  if (has_holes && holes_hide_flow(section_, graph)) {
    opaque_ = true;
    for (Node& node : graph.nodes) node.merge_unknown = true;
  }
  return graph;
}

void Function::read_edges(const Block& block, Graph& graph) const {
  Node& node = graph.nodes[BlockId(graph.targets.size())];
  const auto doubtful = [&](Id label) { return module_.definition(label).contested; };
  node.merge_unknown = node.merge_unknown || opaque_ || doubtful(block.label.result());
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
  if (!first.contested) return is_here(first) ? first.block : BlockId();
  const auto rivals = module_.definitions().all(label);
  const auto here = std::ranges::partition_point(rivals, [&](const Definition& rival) {
    return rival.op != Op::RawWords && rival.chunk->index < section_.chunks.front()->index;
  });
  return here != rivals.end() && is_here(*here) ? here->block : BlockId();
}

BlockId Function::block_of(Inst inst) const {
  const auto later =
      std::ranges::partition_point(blocks_, [&](const Block& block) { return !inst.comes_before(block.label); });
  return later == blocks_.begin() ? BlockId() : BlockId(static_cast<size_t>(later - blocks_.begin() - 1));
}

BlockId Function::block_needing(Operand use) const {
  const std::optional<Phi::Incoming> pair = Phi::pair_with(use);
  return pair ? labelled(pair->parent.id()) : block_of(use.inst);
}

std::vector<Phi> Function::phis(BlockId id) const {
  std::vector<Phi> found;
  for (const PlacedPhi& placed : std::ranges::equal_range(phis_, id, {}, &PlacedPhi::block))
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
  const Inst terminator = blocks_[edge.from].terminator;
  if (!terminator) return last(edge.from).span();
  for (const Operand target : Terminator{terminator}.targets())
    if (labelled(target.id()) == edge.to) return target.span();
  return terminator.span();
}

}  // namespace spvflow
