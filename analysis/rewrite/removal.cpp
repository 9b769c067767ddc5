#include "analysis/rewrite/removal.h"

#include <algorithm>

#include "analysis/flow/dead_code.h"

#include "analysis/rewrite/block_order.h"
#include "analysis/rewrite/phi_routes.h"

namespace spvflow {
namespace {

// Where a placeholder goes. In a continue construct every block has to lead on to the back edge.
BlockId placeholder_target(const Flow& flow, BlockId block) {
  if (const BlockId loop = flow.continue_owner(block); loop && flow.reachable(loop)) return loop;
  const ConstructId inner = flow.around(block);
  for (ConstructId id = inner; id; id = flow.construct(id).parent) {
    if (flow.construct(id).kind != ConstructKind::Continue) continue;
    const Construct& inside = flow.construct(inner);
    return id == inner ? inside.header : flow.node(inside.header).merge;
  }
  return {};
}

}  // namespace

void Removal::remove(Inst first, Inst last) {
  patch_.remove(first, last);
  for (const Inst inst : InstRange{first, last.next()}) forget(inst);
}

void Removal::forget(Inst inst) {
  gone_.insert(key(inst));
  if (inst.result() && !editor_.module().definition(inst.result()).contested()) ids_.push_back(inst.result());
}

void Removal::mend_references(const std::function<bool(Operand)>& mended) {
  // Mending may remove more, which adds to the list.
  for (size_t i = 0; i < ids_.size(); ++i)  // NOLINT(modernize-loop-convert)
    for (Operand use : editor_.uses(ids_[i]))
      if (!gone_.contains(key(use.inst)) && !(mended && mended(use))) mend(ids_[i], use);
}

void Removal::mend(Id id, Operand use) {
  const Inst user = use.inst;
  const ExtendedSet set = user.is(trait::extended) ? patch_.function().model().set_of({user}) : ExtendedSet();
  const Id type = editor_.module().definition(id).inst().type();
  if (user.op() == Op::GroupDecorate) {
    patch_.remove(use);
  } else if (user.is(trait::annotation) ||
             ((set.debug_info || set.non_semantic) && editor_.uses(user.result()).empty())) {
    remove(user, user);
  } else if (editor_.module().definition(type)) {
    patch_.replace(Span(use), patch_.undef(type));
  }
}

// Dead blocks that branch into the region, or name one of its blocks, would be left pointing at nothing.
std::vector<BlockId> closed_over_references(const Flow& flow, std::vector<BlockId> region) {
  std::set<BlockId> members(region.begin(), region.end());
  const auto add = [&](BlockId block) {
    if (!flow.reachable(block) && members.insert(block).second) region.push_back(block);
  };
  for (size_t next = 0; next < region.size();) {
    const BlockId block = region[next++];
    std::ranges::for_each(flow.structural_successors(block), add);
    if (!is_required(flow, block)) std::ranges::for_each(flow.structural_predecessors(block), add);
  }
  std::ranges::sort(region);
  return region;
}

void remove_dead_blocks(Patch& patch, std::span<const BlockId> region) {
  const Function& function = patch.function();
  const Flow& flow = function.flow();
  const auto in_region = [&](BlockId block) { return std::ranges::binary_search(region, block); };
  Removal removal(patch);

  std::set<Edge> kept;
  for (const BlockId block : region) {
    const Block& dead = function.block(block);
    if (!is_required(flow, block)) {
      const auto [first, last] = extent_of_block(function, block);
      removal.remove(first, last);
      continue;
    }
    if (dead.label.next() != dead.terminator)
      removal.remove(dead.label.next(), function.section().previous(dead.terminator));
    const BlockId target = placeholder_target(flow, block);
    const std::string terminator = target ? "OpBranch " + function.name(target) : "OpUnreachable";
    removal.forget(dead.terminator);
    if (Span(dead.terminator).text() != terminator) patch.replace(Span(dead.terminator), terminator);
    if (target) kept.insert({block, target});
  }

  std::set<Edge> dropped;
  for (const BlockId block : region)
    for (const BlockId target : flow.targets(block))
      if (!in_region(target) && !kept.contains({block, target})) dropped.insert({block, target});
  for (const Edge edge : dropped) drop_phi_pairs(patch, edge);
  for (const Edge edge : kept)
    if (!in_region(edge.to)) add_phi_pairs(patch, edge);
  removal.mend_references([&](Operand use) {
    return Phi::pair_with(use) && use.inst.code().section == &function.section() &&
           dropped.contains({function.block_needing(use), function.block_of(use.inst)});
  });
}

}  // namespace spvflow
