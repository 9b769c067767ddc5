#include "analysis/rewrite/evident_values.h"

namespace spvflow {
namespace {

// A lost operand's value is computed nearby, and a search of the whole function for each would be quadratic.
constexpr size_t most_instructions_searched = 512;

bool is_unused(ModuleEditor& editor, Id value) {
  return std::ranges::all_of(editor.uses(value), Annotation::is_target);
}

// Values that are at hand where `block` ends, nearest first, down to the end of `top` if that is given.
std::vector<Inst> values_at_end_of(const Function& function, BlockId block, BlockId top) {
  std::vector<Inst> found;
  size_t searched = 0;
  for (; block; block = block == top ? BlockId() : function.flow().dominators().parent(block))
    for (Inst inst = function.last(block); inst != function.block(block).label;
         inst = function.section().previous(inst)) {
      if (++searched > most_instructions_searched) return found;
      if (inst.result() && inst.type() && inst.op() != Op::Undef) found.push_back(inst);
    }
  return found;
}

// An empty block on an edge brings what its own parent would.
Id value_passed_on(const Function& function, Phi phi, BlockId parent) {
  const auto sources = function.flow().predecessors(parent);
  const Block& block = function.block(parent);
  if (sources.size() != 1 || block.label.next() != block.terminator) return {};
  const auto pair = function.pair_for(phi, sources[0]);
  const bool is_stale = pair && !function.flow().branches(sources[0], function.block_of(phi.inst));
  return is_stale ? pair->value.id() : Id();
}

}  // namespace

std::vector<Id> evident_phi_values(ModuleEditor& editor, const Function& function, std::span<const Phi> phis,
                                   BlockId parent) {
  const Dominators& tree = function.flow().dominators();
  const BlockId block = function.block_of(phis[0].inst);
  std::vector<Id> values(phis.size());
  if (!function.flow().reachable(parent)) return values;

  std::map<Id, std::vector<size_t>> wanting;
  for (size_t i = 0; i < phis.size(); ++i)
    if (!(values[i] = value_passed_on(function, phis[i], parent))) wanting[phis[i].inst.type()].push_back(i);
  std::map<Id, std::vector<Id>> unused;
  for (const Inst inst :
       values_at_end_of(function, parent, tree.dominates(block, parent) ? block : BlockId()) | std::views::reverse)
    if (wanting.contains(inst.type()) && (inst.op() != Op::Phi || function.block_of(inst) != block) &&
        is_unused(editor, inst.result()))
      unused[inst.type()].push_back(inst.result());
  std::map<Id, std::vector<Id>> unused_constants;
  size_t searched = 0;
  for (const Inst inst : editor.module().sections().front()->code) {
    if (++searched > 8 * most_instructions_searched) return values;
    if (inst.is(trait::constant) && wanting.contains(inst.type()) && is_unused(editor, inst.result()))
      unused_constants[inst.type()].push_back(inst.result());
  }
  // Only where there is just one for each phi.
  for (const auto& [type, indices] : wanting)
    if (const std::vector<Id>& found = unused.contains(type) ? unused[type] : unused_constants[type];
        found.size() == indices.size())
      for (size_t i = 0; i < found.size(); ++i) values[indices[i]] = found[i];
  return values;
}

Id evident_result(ModuleEditor& editor, const Function& function, BlockId block) {
  for (const Inst inst : values_at_end_of(function, block, {}))
    if (inst.type() == function.declaration().type() && is_unused(editor, inst.result())) return inst.result();
  return {};
}

}  // namespace spvflow
