#include "rules/phis/mismatch.h"

namespace spvflow {
namespace {

bool is_in_doubt(const Function& function, const Structure& structure, BlockId parent) {
  const Block& block = function.block(parent);
  const bool hides_a_block =
      block.terminator && block.terminator.next() != block.stop && function.last(parent).is(trait::terminator);
  return function.flow().node(parent).exit == Exit::Unknown || structure.is_branch_blamed(parent) || hides_a_block ||
         structure.holes().first_in(parent);
}

}  // namespace

bool Mismatch::same_as(const Mismatch& other) const {
  const auto parent = [](Phi::Incoming pair) { return pair.parent.id(); };
  return reversed.empty() && other.reversed.empty() && missing == other.missing &&
         std::ranges::equal(surplus, other.surplus, {}, parent, parent);
}

bool is_available(const Function& function, const Structure& structure, Id value, BlockId parent) {
  const Flow& flow = structure.mended_flow();
  const Defined definition = function.model().definition(value);
  if (!definition.reliable() || !definition.block() || !flow.reachable(parent)) return true;
  const Inst terminator = function.block(definition.block()).terminator;
  return flow.dominators().dominates(definition.block(), parent) ||
         (terminator && terminator.comes_before(definition.inst()));
}

Mismatch compare_parents(const Function& function, const Structure& structure, Phi phi, BlockId block) {
  const auto parents = structure.mended_flow().predecessors(block);
  Mismatch mismatch{phi};
  // Compilers list the parents in one of two orders, which spares nearly every phi the search below.
  const auto listed = phi.incoming() | std::views::transform([&](Phi::Incoming pair) {
                        return function.model().definition(pair.parent.id()).reliable()
                                   ? function.labelled(pair.parent.id())
                                   : BlockId();
                      });
  if (std::ranges::equal(listed, parents) || std::ranges::equal(listed, parents | std::views::reverse)) return mismatch;

  std::vector<std::optional<Phi::Incoming>> pair_for(parents.size());
  size_t unreadable = 0;
  for (const Phi::Incoming pair : phi.incoming()) {
    BlockId parent = function.labelled(pair.parent.id());
    const Defined named = function.model().definition(pair.parent.id());
    if (!parent && named.reliable() && function.labelled(pair.value.id())) {
      mismatch.reversed.push_back(pair);
      parent = function.labelled(pair.value.id());
    }
    const auto rank = static_cast<size_t>(std::ranges::lower_bound(parents, parent) - parents.begin());
    if (!named.reliable() || (!parent && (named.op() == Op::Label || named.damaged()))) {
      ++unreadable;  // reported as an id
    } else if (rank == parents.size() || parents[rank] != parent) {
      if (!parent || !is_in_doubt(function, structure, parent)) mismatch.surplus.push_back(pair);
    } else if (!pair_for[rank]) {
      pair_for[rank] = pair;
    } else {
      // Of two pairs for one parent, the wrong one is that whose value cannot come from there.
      mismatch.surplus.push_back(is_available(function, structure, pair_for[rank]->value.id(), parent)
                                     ? pair
                                     : std::exchange(*pair_for[rank], pair));
    }
  }
  for (size_t rank = 0; rank < parents.size(); ++rank)
    if (!pair_for[rank] && !is_in_doubt(function, structure, parents[rank])) mismatch.missing.push_back(parents[rank]);
  if (mismatch.missing.size() <= unreadable) mismatch.missing.clear();
  return mismatch;
}

}  // namespace spvflow
