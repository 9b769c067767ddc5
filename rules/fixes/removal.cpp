#include "rules/fixes/removal.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/flow/dead_code.h"
#include "analysis/model/values.h"
#include "rules/fixes/edges.h"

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

// Dead blocks that branch into the region, or name one of its blocks, would be left pointing at nothing.
void close_over_references(const Flow& flow, std::vector<BlockId>& region) {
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
}

}  // namespace

void Removal::remove(Inst first, Inst last) {
  patch_.remove(first, last);
  for (const Inst inst : InstRange{first, last.next()}) forget(inst);
}

void Removal::forget(Inst inst) {
  gone_.insert(key(inst));
  if (inst.result() && !fixer_.module().definition(inst.result()).contested) ids_.push_back(inst.result());
}

void Removal::mend_references(const std::function<bool(const Use&)>& mended) {
  // Mending may remove more, which adds to the list.
  for (size_t i = 0; i < ids_.size(); ++i)  // NOLINT(modernize-loop-convert)
    for (const Use& use : fixer_.uses(ids_[i]))
      if (!gone_.contains(key(use.inst)) && !(mended && mended(use))) mend(ids_[i], use);
}

void Removal::mend(Id id, const Use& use) {
  const Inst user = use.inst;
  const Id type = fixer_.module().definition(id).inst().type();
  if (user.op() == Op::GroupDecorate) {
    patch_.remove_operands(user, use.operand, 1);
  } else if (user.is(trait::annotation) ||
             (user.is(trait::extended) && (set_of(user).debug_info || set_of(user).non_semantic) &&
              fixer_.uses(user.result()).empty())) {
    remove(user, user);
  } else if (fixer_.module().definition(type)) {
    patch_.replace(use.span(), patch_.undef(type));
  }
}

void offer_dead_code_removal(Fixer& fixer, std::vector<BlockId> region) {
  const Function& function = fixer.function();
  const Flow& flow = function.flow();
  const BlockId start = region.front();
  close_over_references(flow, region);
  const auto in_region = [&](BlockId block) { return std::ranges::binary_search(region, block); };
  std::string title = region.size() == 1 ? "Delete " + function.name(start)
                                         : fmt::format("Delete the {} from {}", counted(region.size(), "dead block"),
                                                       function.name(start));
  if (is_required(flow, start))
    title = fmt::format("Delete the dead code, leaving {} as a placeholder", function.name(start));
  Patch& patch = fixer.offer(title, Safety::Safe);
  Removal removal(fixer, patch);

  std::set<Edge> kept;
  for (const BlockId block : region) {
    const Block& dead = function.block(block);
    if (!is_required(flow, block)) {
      removal.remove(dead.label, function.last(block));
      continue;
    }
    if (dead.label.next() != dead.terminator)
      removal.remove(dead.label.next(), function.section().previous(dead.terminator));
    const BlockId target = placeholder_target(flow, block);
    const std::string terminator = target ? "OpBranch " + function.name(target) : "OpUnreachable";
    removal.forget(dead.terminator);
    if (dead.terminator.span().text() != terminator) patch.replace(dead.terminator.span(), terminator);
    if (target) kept.insert({block, target});
  }

  std::set<Edge> dropped;
  for (const BlockId block : region)
    for (const BlockId target : flow.targets(block))
      if (!in_region(target) && !kept.contains({block, target})) dropped.insert({block, target});
  for (const Edge edge : dropped) drop_phi_pairs(patch, function, edge);
  for (const Edge edge : kept)
    if (!in_region(edge.to)) add_phi_pairs(patch, function, edge);
  removal.mend_references([&](const Use& use) {
    if (use.inst.op() != Op::Phi || use.operand == 0 || use.inst.chunk().section != &function.section()) return false;
    const BlockId parent = function.labelled(use.inst.id(use.operand + use.operand % 2));
    return dropped.contains({parent, function.block_of(use.inst)});
  });
}

void offer_function_removal(Fixer& fixer) {
  const Section& section = fixer.function().section();
  Removal removal(fixer, fixer.offer("Remove the function " + fixer.function().name(), Safety::Safe));
  removal.remove(section.first(), section.previous({}));
  removal.mend_references();
}

}  // namespace spvflow
