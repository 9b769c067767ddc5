#include "analysis/flow/function.h"

#include <algorithm>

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

size_t target_count(Inst terminator) {
  const size_t operands = terminator.operands().size();
  switch (terminator.op()) {
    case Op::Branch: return std::min<size_t>(operands, 1);
    case Op::BranchConditional: return std::clamp<size_t>(operands, 1, 3) - 1;
    case Op::Switch: return operands / 2;
    default: return 0;
  }
}

size_t target_operand(Inst terminator, size_t slot) {
  if (terminator.op() == Op::Branch) return 0;
  return terminator.op() == Op::Switch ? 2 * slot + 1 : slot + 1;
}

bool is_label_operand(Inst inst, size_t operand) {
  switch (inst.op()) {
    case Op::Branch:
    case Op::SelectionMerge: return operand == 0;
    case Op::LoopMerge: return operand < 2;
    case Op::BranchConditional: return operand == 1 || operand == 2;
    case Op::Switch: return operand % 2 == 1;
    case Op::Phi: return operand > 0 && operand % 2 == 0;
    default: return false;
  }
}

Function::Function(const Section& section) : section_(section), flow_(read_blocks()) {}

Graph Function::read_blocks() {
  Graph graph;
  size_t labels = 0;
  for (const Chunk* chunk : section_.chunks) labels += chunk->labels;
  blocks_.reserve(labels);
  graph.nodes.reserve(labels);
  Inst stop = section_.code.stop;
  const auto doubt_last_block = [&] {
    if (!blocks_.empty()) graph.nodes.back().merge_unknown = true;
  };
  for (const Inst inst : section_.code) {
    if (inst.op() <= Op::PlainText) {
      // An unreadable line may have been a label, after the terminator, or a merge instruction, just before it.
      const Inst next = inst.next();
      if (inst.op() == Op::RawWords) {
        const Op encoded = encoded_opcode(inst);
        opaque_ = opaque_ || encoded == Op::Unrecognized || has(encoded, trait::control_flow) ||
                  inst.operands().size() != (*inst.number(0) >> 16);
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
      if (inst.op() == Op::Phi) phis_.push_back({inst, BlockId(size() - 1)});
      if (inst.op() == Op::LoopMerge || inst.op() == Op::SelectionMerge)
        if (const Inst earlier = std::exchange(block.merge, inst)) extra_merges_.push_back(earlier);
    } else if (inst.op() == Op::LoopMerge || inst.op() == Op::SelectionMerge) {
      if (!block.merge) block.merge = inst;
    }
  }
  if (!blocks_.empty()) blocks_.back().stop = stop;
  graph.targets.reserve(size(), 2 * size());
  for (const Block& block : blocks_) read_edges(block, graph);
  return graph;
}

void Function::read_edges(const Block& block, Graph& graph) const {
  Node& node = graph.nodes[BlockId(graph.targets.size())];
  const auto doubtful = [&](Id label) { return module().definition(label).contested; };
  node.merge_unknown = node.merge_unknown || opaque_ || doubtful(block.label.result());
  if (const Inst merge = block.merge) {
    const bool loop = merge.op() == Op::LoopMerge;
    const BlockId merge_block = labelled(merge.id(0));
    const BlockId continue_target = loop ? labelled(merge.id(1)) : BlockId();
    if (merge_block && (!loop || continue_target)) {
      node.merge = merge_block;
      node.continue_target = continue_target;
    }
    node.merge_unknown = node.merge_unknown || !node.merge || merge.damaged();
  }
  if (const Inst terminator = block.terminator) {
    node.exit = exit_of(terminator.op());
    const size_t count = target_count(terminator);
    const size_t least = node.exit == Exit::Conditional ? 2 : static_cast<size_t>(node.exit <= Exit::Switch);
    // After a raw word, a switch's literals and labels cannot be told apart.
    if (terminator.damaged() || count < least || (terminator.raw() && node.exit == Exit::Switch))
      node.exit = Exit::Unknown;
    for (size_t slot = 0; slot < count; ++slot) {
      if (const BlockId target = labelled(terminator.id(target_operand(terminator, slot)))) {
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
  const Definition& first = module().definition(label);
  if (!first.contested) return is_here(first) ? first.block : BlockId();
  const auto rivals = module().definitions().all(label);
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

std::vector<Inst> Function::phis(BlockId id) const {
  std::vector<Inst> found;
  for (const Phi& phi : std::ranges::equal_range(phis_, id, {}, &Phi::block)) found.push_back(phi.inst);
  return found;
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
  for (size_t slot = 0; slot < target_count(terminator); ++slot)
    if (const size_t operand = target_operand(terminator, slot); labelled(terminator.id(operand)) == edge.to)
      return terminator.operand_span(operand);
  return terminator.span();
}

}  // namespace spvflow
