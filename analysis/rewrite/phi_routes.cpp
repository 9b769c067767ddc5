#include "analysis/rewrite/phi_routes.h"

#include <fmt/format.h>

#include <algorithm>

namespace spvflow {
namespace {

// How the ways into one original block differ from what they were.
struct Arrivals {
  std::vector<BlockId> gone;
  std::vector<BlockId> added;
};

class PhiRouter {
 public:
  PhiRouter(const Draft& draft, NewBlocks& blocks, Patch& patch)
      : draft_(draft), blocks_(blocks), patch_(patch), function_(patch.function()), flow_(draft.original()) {}

  void run() {
    for (const auto& [block, sketch] : draft_.sketches()) compare_edges(block, sketch);
    for (const auto& [block, arrivals] : arrivals_)
      for (const Phi phi : function_.phis(block))
        if (function_.model().definition(phi.inst.type())) reroute(phi, block, arrivals);
  }

 private:
  void compare_edges(BlockId block, const Draft::Sketch& sketch) {
    std::set<BlockId> targets;
    for (const Draft::Jump& jump : sketch.jumps) {
      if (!targets.insert(jump.target).second) continue;
      if (draft_.is_new(jump.target)) {
        sources_[jump.target].push_back(block);
      } else if (draft_.is_new(block) || !flow_.branches(block, jump.target)) {
        arrivals_[jump.target].added.push_back(block);
      }
    }
    if (draft_.is_new(block)) return;
    for (const BlockId old : flow_.distinct_targets(block)) {
      if (targets.contains(old)) continue;
      arrivals_[old].gone.push_back(block);
      if (const BlockId latch = flow_.node(old).continue_target;
          targets.contains(latch) && !flow_.branches(block, latch))
        carry_through_continue_target({block, old});
    }
  }

  // An extra back edge now goes to the continue target: what it brought to the header's phis passes through a phi
  // there. A value that the continue target computes is left alone, since that code now runs on this path too.
  void carry_through_continue_target(Edge back_edge) {
    const BlockId latch = flow_.node(back_edge.to).continue_target;
    for (const Phi phi : function_.phis(back_edge.to)) {
      const auto extra = function_.pair_for(phi, back_edge.from);
      const auto usual = function_.pair_for(phi, latch);
      if (!extra || !usual || extra->value.id() == usual->value.id() ||
          function_.model().definition(usual->value.id()).block() == latch)
        continue;
      const std::string carried = patch_.fresh_id(function_.name(phi.inst.result()) + "_next", phi.inst.result());
      std::string instruction = fmt::format("{} = OpPhi {} {} {}", carried, function_.name(phi.inst.type()),
                                            extra->value.text(), function_.name(back_edge.from));
      for (const BlockId parent : flow_.predecessors(latch))
        instruction += fmt::format(" {} {}", usual->value.text(), function_.name(parent));
      patch_.insert_after(function_.block(latch).label, instruction).replace(usual->value, carried);
    }
  }

  std::string label(BlockId block) const {
    return draft_.is_new(block) ? blocks_.at(block).label : function_.name(block);
  }

  // What the phi takes from `parent`.
  std::string value_from(Phi phi, BlockId parent) {
    if (!draft_.is_new(parent)) {
      const auto pair = pairs_.find(parent);
      return pair != pairs_.end() ? std::string(pair->second.value.text()) : patch_.undef(phi.inst.type());
    }
    std::set<std::string> distinct;
    std::string pairs;
    for (const BlockId source : sources_[parent])
      pairs += fmt::format(" {} {}", *distinct.insert(value_from(phi, source)).first, label(source));
    if (distinct.size() < 2) return distinct.empty() ? patch_.undef(phi.inst.type()) : *distinct.begin();
    std::string carried = patch_.fresh_id(function_.name(phi.inst.result()) + "_inner", phi.inst.result());
    blocks_[parent].phis.push_back(fmt::format("{} = OpPhi {}{}", carried, function_.name(phi.inst.type()), pairs));
    return carried;
  }

  void reroute(Phi phi, BlockId /*block*/, const Arrivals& arrivals) {
    pairs_.clear();
    for (const Phi::Incoming pair : phi.incoming()) pairs_.try_emplace(function_.labelled(pair.parent.id()), pair);
    std::vector<Phi::Incoming> spare;
    for (const BlockId parent : arrivals.gone | std::views::reverse)
      if (pairs_.contains(parent)) spare.push_back(pairs_.at(parent));
    for (const BlockId parent : arrivals.added) {
      if (pairs_.contains(parent)) continue;
      const std::string value = value_from(phi, parent);
      if (spare.empty()) {
        patch_.append_operands(phi.inst, value + " " + label(parent));
        continue;
      }
      if (spare.back().value.text() != value) patch_.replace(spare.back().value, value);
      patch_.replace(spare.back().parent, label(parent));
      spare.pop_back();
    }
    for (const Phi::Incoming pair : spare) patch_.remove(pair);
  }

  const Draft& draft_;
  NewBlocks& blocks_;
  Patch& patch_;
  const Function& function_;
  const Flow& flow_;
  std::map<BlockId, Arrivals> arrivals_;
  std::map<BlockId, std::vector<BlockId>> sources_;  // of each new block
  std::map<BlockId, Phi::Incoming> pairs_;           // of the phi in hand, by parent
};

}  // namespace

void reroute_phis(const Draft& draft, NewBlocks& blocks, Patch& patch) { PhiRouter(draft, blocks, patch).run(); }

void drop_phi_pairs(Patch& patch, Edge edge) {
  for (const Phi phi : patch.function().phis(edge.to))
    if (const auto pair = patch.function().pair_for(phi, edge.from)) patch.remove(*pair);
}

void add_phi_pairs(Patch& patch, Edge edge) {
  const Function& function = patch.function();
  for (const Phi phi : function.phis(edge.to))
    if (function.model().definition(phi.inst.type()) && !function.pair_for(phi, edge.from))
      patch.append_operands(phi.inst, patch.undef(phi.inst.type()) + " " + function.name(edge.from));
}

}  // namespace spvflow
