#include "analysis/rewrite/ssa_repair.h"

#include <fmt/format.h>

namespace spvflow {
namespace {

// Past this many edges, phis would grow faster than the function, and one variable is shorter.
constexpr size_t most_edges_for_phis = 96;
constexpr int longest_recomputed_chain = 64;

}  // namespace

void SsaRepair::mend_uses(const std::function<bool(Inst)>& goes) {
  for (const BlockId block : function_.blocks())
    for (const Inst inst : function_.block(block).after_label()) {
      if (inst.op() == Op::Phi || (inst.is(trait::terminator) && goes(inst))) continue;
      for (const Operand use : operands_from(inst, 0)) {
        const Defined definition = function_.model().definition(use.id());
        if (!definition.block() || definition.op() == Op::Label ||
            flow_.dominators().dominates(definition.block(), block))
          continue;
        const std::string value = in(block, use.id());
        if (value != text_of(use)) patch_.replace(use, value.empty() ? patch_.undef(definition.type_id()) : value);
      }
    }
}

std::string SsaRepair::in(BlockId block, Id value, int depth) {
  const Defined definition = function_.model().definition(value);
  const BlockId home = definition.block();
  const Type type = function_.model().type(definition.type_id());
  if (!home || !type || type.is_void() || !flow_.reachable(block) || flow_.dominators().dominates(home, block))
    return function_.name(value);
  if (!flow_.reachable(home)) return "";
  if (const auto known = known_.find({value, block}); known != known_.end()) return known->second;

  std::optional<std::string> found;
  if (can_recompute(definition.inst()) && depth < longest_recomputed_chain) {
    found = recomputed(block, definition.inst(), depth);
  } else if (!variables_only_ && !variables_.contains(value) && !type.is_image_or_sampler()) {
    found = through_phis(block, definition.inst(), home);
  }
  return known_[{value, block}] = found ? *found : through_variable(block, definition.inst(), home);
}

// The blocks from which this one gets the value: its predecessors if a path from the definition can join here, and else
// its immediate dominator.
std::vector<BlockId> SsaRepair::sources_to_ask(BlockId block, BlockId home) const {
  const Dominators& tree = flow_.dominators();
  if (tree.dominates(home, block) || tree.dominates(block, home) || !flow_.reachable(block)) return {};
  if (!tree.dominates(tree.parent(block), home)) return {tree.parent(block)};
  std::vector<BlockId> sources;
  for (const BlockId source : flow_.predecessors(block))
    if (!tree.dominates(block, source)) sources.push_back(source);
  return sources;
}

std::optional<std::string> SsaRepair::through_phis(BlockId block, Inst definition, BlockId home) {
  const Id value = definition.result();
  std::vector<BlockId> order;  // each after those that it asks
  std::set<BlockId> seen;
  size_t edges = 0;
  for (std::vector<std::pair<BlockId, bool>> stack{{block, false}}; !stack.empty();) {
    const auto [next, is_ready] = stack.back();
    stack.pop_back();
    if (is_ready) order.push_back(next);
    if (is_ready || known_.contains({value, next}) || !seen.insert(next).second) continue;
    if (flow_.predecessors(next).size() > most_edges_for_phis && !flow_.dominators().dominates(home, next))
      return std::nullopt;
    stack.emplace_back(next, true);
    for (const BlockId source : sources_to_ask(next, home)) {
      if (++edges > most_edges_for_phis) return std::nullopt;
      stack.emplace_back(source, false);
    }
  }
  for (const BlockId next : order) {
    std::vector<Additions::Arrival> arrivals;
    for (const BlockId source : sources_to_ask(next, home)) arrivals.push_back({source, known_.at({value, source})});
    std::string& result = known_[{value, next}];
    if (arrivals.size() < 2) {
      if (!arrivals.empty()) result = arrivals[0].value;
      if (flow_.dominators().dominates(home, next)) result = function_.name(value);
      continue;
    }
    const size_t phis_before = additions_[next].phis.size();
    result = additions_.join(next, function_.name(definition.type()), arrivals, function_.name(value) + "_phi", value);
    if (additions_[next].phis.size() == phis_before) continue;
    additions_.decorate_like(value, result);
    // The definition is outside any loop that starts here, so each trip hands the value on unchanged.
    for (const BlockId latch : flow_.predecessors(next))
      if (flow_.dominators().dominates(next, latch))
        additions_[next].phis.back() += fmt::format(" {} {}", result, additions_.label(latch));
  }
  return known_.at({value, block});
}

std::string SsaRepair::through_variable(BlockId block, Inst definition, BlockId home) {
  const Id value = definition.result();
  const std::string name = function_.name(value);
  const auto [variable, is_new] = variables_.try_emplace(value);
  if (is_new) {
    variable->second = additions_.variable(definition.type(), name + "_kept", value);
    additions_[home].bottom.push_back(fmt::format("OpStore {} {}", variable->second, name));
  }
  std::string loaded = patch_.fresh_id(name + "_again", value);
  additions_[block].top.push_back(
      fmt::format("{} = OpLoad {} {}", loaded, function_.name(definition.type()), variable->second));
  additions_.decorate_like(value, loaded);
  return loaded;
}

// A pointer, image or sampler cannot pass through a phi, but what makes one gives the same result anywhere.
bool SsaRepair::can_recompute(Inst definition) const {
  const Model& model = function_.model();
  const Type type = model.type(definition.type());
  if (!type.is_pointer() && !type.is_image_or_sampler()) return false;
  if (definition.op() == Op::Load) {
    const Type pointer = model.type_of((*operands_from(definition, 1).begin()).id());
    return pointer.is_pointer() && pointer.storage_class() == spv::StorageClass::UniformConstant;
  }
  return definition.op() == Op::CopyObject || definition.op() == Op::Image || definition.op() == Op::SampledImage ||
         definition.op() == Op::ImageTexelPointer || name_of(definition).find("AccessChain") != std::string_view::npos;
}

std::string SsaRepair::recomputed(BlockId block, Inst definition, int depth) {
  const Id value = definition.result();
  std::string copy = patch_.fresh_id(function_.name(value) + "_again", value);
  std::string instruction = fmt::format("{} = {}", copy, name_of(definition));
  for (const Operand operand : operands_from(definition, 0)) {
    const std::string text = operand.id() ? in(block, operand.id(), depth + 1) : std::string(text_of(operand));
    instruction += " " + (text.empty() ? patch_.undef(function_.model().definition(operand.id()).type_id()) : text);
  }
  for (const Operand use : patch_.editor().uses(value)) {
    if (!Annotation::is_target(use)) continue;
    std::string annotation = fmt::format("{} {}", name_of(use.inst), copy);
    for (const Operand operand : operands_from(use.inst, use.position + 1))
      annotation.append(" ").append(text_of(operand));
    patch_.declare_after(use.inst, annotation);
  }
  Inst line = definition;
  while (!line.is(trait::line) && line.op() != Op::Label) line = function_.section().previous(line);
  std::vector<std::string>& top = additions_[block].top;
  if (line.op() == Op::Line) {
    if (!top.empty() && top.back() == "OpNoLine") top.pop_back();
    top.emplace_back(Span(line).text());
  }
  top.push_back(std::move(instruction));
  if (line.op() == Op::Line) top.emplace_back("OpNoLine");
  return copy;
}

}  // namespace spvflow
