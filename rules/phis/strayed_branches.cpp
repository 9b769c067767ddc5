#include "rules/phis/strayed_branches.h"

namespace spvflow {
namespace {

// Wider branches and phis are not searched, which keeps the work linear.
constexpr size_t most_witnesses = 128;

// The first phi of `target`, if all that is wrong with it is the lack of a pair for `parent`.
Inst phi_lacking_only(const Function& function, const Structure& structure, BlockId target, BlockId parent) {
  const auto phis = function.phis_in({target.value + 1, target.value});
  if (phis.empty() || !phis[0].phi.inst.sound() || phis[0].phi.inst.operand_count() > most_witnesses ||
      function.flow().predecessors(target).size() > most_witnesses)
    return {};
  const Mismatch mismatch = compare_parents(function, structure, phis[0].phi, target);
  return only_parent_at_fault(function, mismatch) == parent && mismatch.surplus.empty() ? phis[0].phi.inst : Inst();
}

}  // namespace

BlockId only_parent_at_fault(const Function& function, const Mismatch& mismatch) {
  if (!mismatch.reversed.empty() || mismatch.surplus.size() + mismatch.missing.size() != 1) return {};
  return mismatch.missing.empty() ? function.labelled(mismatch.surplus[0].parent.id()) : mismatch.missing[0];
}

std::optional<StrayedBranch> find_strayed_branch(const Function& function, const Structure& structure,
                                                 const Mismatch& mismatch) {
  const Flow& flow = function.flow();
  const BlockId block = function.block_of(mismatch.phi.inst);
  const BlockId parent = only_parent_at_fault(function, mismatch);
  if (!parent || flow.branches(parent, block) || !flow.node(parent).ends_in_branch() || !flow.complete())
    return std::nullopt;
  const auto targets = flow.targets(parent);
  for (uint32_t slot = 0; slot < targets.size() && targets.size() <= most_witnesses; ++slot)
    if (const Inst unprepared = phi_lacking_only(function, structure, targets[slot], parent))
      return StrayedBranch{parent, slot, unprepared};
  if (!flow.reachable(parent) || flow.reachable(block) || flow.node(parent).exit == Exit::Switch) return std::nullopt;
  // The branch has cut the block off.
  return StrayedBranch{parent, targets.size() == 1 ? std::optional(0U) : std::nullopt, {}};
}

}  // namespace spvflow
