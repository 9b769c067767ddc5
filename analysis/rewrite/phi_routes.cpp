#include "analysis/rewrite/phi_routes.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/rewrite/evident_values.h"
#include "analysis/rewrite/routes.h"

namespace spvflow {
namespace {

// Phis along a route may have this many pairs, and a few more for each branch, before a variable is shorter.
constexpr size_t pairs_for_any_route = 96;
constexpr size_t pairs_for_each_branch = 4;

class PhiRouter {
 public:
  PhiRouter(const Draft& draft, Additions& additions, SsaRepair* ssa, Patch& patch)
      : draft_(draft),
        additions_(additions),
        ssa_(ssa),
        patch_(patch),
        function_(patch.function()),
        flow_(draft.original()) {}

  void run() {
    for (const auto& [block, state] : draft_.states()) compare_edges(block, state);
    for (const auto& [block, arrivals] : arrivals_) {
      std::vector<Phi> phis = function_.phis(block);
      std::erase_if(phis, [&](Phi phi) { return !function_.model().definition(phi.inst.type()); });
      if (!phis.empty()) reroute(phis, arrivals, sole_parent(block, arrivals));
    }
  }

 private:
  // How the branches that lead to one original block have changed.
  struct Arrivals {
    std::vector<Route::Start> starts;  // those of the blocks in the draft
    std::vector<BlockId> gone;         // former predecessors
    std::vector<BlockId> added;
  };

  void compare_edges(BlockId block, const Draft::BlockState& state) {
    std::set<BlockId> targets;
    std::set<BlockId> meant;
    for (const Draft::Jump& jump : state.jumps) {
      if (jump.meant && meant.insert(jump.meant).second) arrivals_[jump.meant].starts.push_back({block, jump});
      if (targets.insert(jump.target).second && !draft_.is_new(jump.target) &&
          (draft_.is_new(block) || !flow_.branches(block, jump.target)))
        arrivals_[jump.target].added.push_back(block);
    }
    if (draft_.is_new(block)) return;
    for (const BlockId old : flow_.distinct_targets(block)) {
      if (targets.contains(old)) continue;
      arrivals_[old].gone.push_back(block);
      if (const BlockId latch = flow_.node(old).continue_target;
          !meant.contains(old) && meant.contains(latch) && !flow_.branches(block, latch))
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
                                            text_of(extra->value), function_.name(back_edge.from));
      for (const BlockId parent : flow_.predecessors(latch))
        instruction += fmt::format(" {} {}", text_of(usual->value), function_.name(parent));
      patch_.insert_after(function_.block(latch).label, instruction).replace(usual->value, carried);
    }
  }

  using Pairs = std::map<BlockId, Phi::Incoming>;

  // What each start brings the phi. A branch that goes somewhere new has no pair yet.
  std::map<BlockId, std::string> values_at(std::span<const Route::Start> starts, Phi phi, const Pairs& pairs) {
    std::map<BlockId, std::string> values;
    for (const Route::Start& start : starts) {
      const BlockId origin = draft_.states().at(start.from).origin;
      const auto pair = pairs.find(origin);
      const Id value = pair != pairs.end() ? pair->second.value.id()
                                           : evident_phi_values(patch_.editor(), function_, {&phi, 1}, origin)[0];
      if (value) values[start.from] = ssa_ ? ssa_->in(origin, value) : function_.name(value);
    }
    return values;
  }

  // The block's only predecessor, where a whole draft has changed its predecessors and left it one.
  BlockId sole_parent(BlockId block, const Arrivals& arrivals) const {
    const bool is_sole = ssa_ && flow_.reachable(block) && arrivals.added.size() == 1 &&
                         arrivals.gone.size() == flow_.predecessors(block).size();
    return is_sole ? arrivals.added[0] : BlockId();
  }

  // A phi with one parent chooses nothing. The last phi on the route takes over its id, or else it becomes a copy.
  void dissolve(Phi phi, const Route& route, const std::string& value, const std::map<BlockId, std::string>& brought) {
    const std::string name = function_.name(phi.inst.result());
    // A phi that restores SSA may stand on the route too, and has other users.
    const bool is_own = std::ranges::none_of(brought, [&](const auto& start) { return start.second == value; });
    for (const BlockId block : route.blocks())
      if (std::vector<std::string>& phis = additions_[block].phis;
          is_own && !phis.empty() && phis.back().starts_with(value + " = ")) {
        phis.back().replace(0, value.size(), name);
        patch_.remove(phi.inst);
        return;
      }
    patch_.replace(Span(phi.inst), fmt::format("{} = OpCopyObject {} {}", name, function_.name(phi.inst.type()),
                                               value.empty() ? patch_.undef(phi.inst.type()) : value));
  }

  void reroute(std::span<const Phi> phis, const Arrivals& arrivals, BlockId sole) {
    const bool can_use_variables = ssa_ && std::ranges::none_of(phis, [&](Phi phi) {
                                     return function_.model().type(phi.inst.type()).is_pointer();
                                   });
    const Route route(
        draft_, additions_, arrivals.starts,
        can_use_variables ? pairs_for_any_route + pairs_for_each_branch * arrivals.starts.size() : SIZE_MAX);
    for (const Phi phi : phis) {
      Pairs pairs;
      for (const Phi::Incoming pair : phi.incoming()) pairs.try_emplace(function_.labelled(pair.parent.id()), pair);
      std::map<BlockId, std::string> values = values_at(arrivals.starts, phi, pairs);
      const Id result = phi.inst.result();
      if (route.is_too_long()) {
        replace_by_variable(phi, values);
      } else {
        const auto hint = [&](BlockId on_the_way) {
          return function_.name(result) + (draft_.is_new_latch(on_the_way) ? "_next" : "_inner");
        };
        const std::map<BlockId, std::string> brought = values;
        values = route.carry(std::move(values), additions_, function_.name(phi.inst.type()), hint, result);
        if (sole) {
          dissolve(phi, route, values[sole], brought);
        } else {
          update_pairs(phi, pairs, arrivals, values);
        }
      }
    }
  }

  void replace_by_variable(Phi phi, const std::map<BlockId, std::string>& values) {
    const std::string name = function_.name(phi.inst.result());
    const std::string variable = additions_.variable(phi.inst.type(), name + "_kept", phi.inst.result());
    for (const auto& [from, value] : values)
      if (!value.empty()) additions_[from].bottom.push_back(fmt::format("OpStore {} {}", variable, value));
    patch_.replace(Span(phi.inst), fmt::format("{} = OpLoad {} {}", name, function_.name(phi.inst.type()), variable));
  }

  // A new predecessor takes the place of one that has gone.
  void update_pairs(Phi phi, Pairs pairs, const Arrivals& arrivals, std::map<BlockId, std::string>& values) {
    const auto value_from = [&](BlockId parent) {
      return values[parent].empty() ? patch_.undef(phi.inst.type()) : values[parent];
    };
    std::vector<Phi::Incoming> spare;
    for (const BlockId parent : arrivals.gone | std::views::reverse)
      if (const auto gone = pairs.extract(parent)) spare.push_back(gone.mapped());
    for (const auto& [parent, pair] : pairs)
      if (values.contains(parent) && values[parent] != text_of(pair.value))
        patch_.replace(pair.value, value_from(parent));
    for (const BlockId parent : arrivals.added) {
      if (pairs.contains(parent)) continue;
      const std::string value = value_from(parent);
      if (spare.empty()) {
        patch_.append_operands(phi.inst, value + " " + additions_.label(parent));
        continue;
      }
      if (text_of(spare.back().value) != value) patch_.replace(spare.back().value, value);
      patch_.replace(spare.back().parent, additions_.label(parent));
      spare.pop_back();
    }
    for (const Phi::Incoming pair : spare) patch_.remove(pair);
  }

  const Draft& draft_;
  Additions& additions_;
  SsaRepair* ssa_;
  Patch& patch_;
  const Function& function_;
  const Flow& flow_;
  std::map<BlockId, Arrivals> arrivals_;
};

}  // namespace

void reroute_phis(const Draft& draft, Additions& additions, SsaRepair* ssa, Patch& patch) {
  PhiRouter(draft, additions, ssa, patch).run();
}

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
