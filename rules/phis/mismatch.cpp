#include "rules/phis/mismatch.h"

namespace spvflow {
namespace {

bool is_in_doubt(const Context& context, BlockId parent) {
  const Block& block = context.function.block(parent);
  const bool hides_a_block =
      block.terminator && block.terminator.next() != block.stop && context.function.last(parent).is(trait::terminator);
  return context.flow.node(parent).exit == Exit::Unknown || context.structure.is_branch_blamed(parent) || hides_a_block;
}

}  // namespace

bool Mismatch::same_as(const Mismatch& other) const {
  const auto parent = [](Phi::Incoming pair) { return pair.parent.id(); };
  return reversed.empty() && other.reversed.empty() && missing == other.missing &&
         std::ranges::equal(surplus, other.surplus, {}, parent, parent);
}

bool is_available(const Context& context, Id value, BlockId parent) {
  const Flow& flow = context.structure.mended_flow();
  const Defined definition = context.model.definition(value);
  if (!definition.reliable() || !definition.block() || !flow.reachable(parent)) return true;
  const Inst terminator = context.function.block(definition.block()).terminator;
  return flow.dominators().dominates(definition.block(), parent) ||
         (terminator && terminator.comes_before(definition.inst()));
}

Mismatch compare_parents(const Context& context, Phi phi, BlockId block) {
  const Function& function = context.function;
  const auto parents = context.structure.mended_flow().predecessors(block);
  Mismatch mismatch{phi};
  // Compilers list the parents in one of two orders, which spares nearly every phi the search below.
  const auto listed =
      phi.incoming() | std::views::transform([&](Phi::Incoming pair) {
        return context.model.definition(pair.parent.id()).reliable() ? function.labelled(pair.parent.id()) : BlockId();
      });
  if (std::ranges::equal(listed, parents) || std::ranges::equal(listed, parents | std::views::reverse)) return mismatch;

  std::vector<std::optional<Phi::Incoming>> pair_for(parents.size());
  size_t unreadable = 0;
  for (const Phi::Incoming pair : phi.incoming()) {
    BlockId parent = function.labelled(pair.parent.id());
    const Defined named = context.model.definition(pair.parent.id());
    if (!parent && named.reliable() && function.labelled(pair.value.id())) {
      mismatch.reversed.push_back(pair);
      parent = function.labelled(pair.value.id());
    }
    const auto rank = static_cast<size_t>(std::ranges::lower_bound(parents, parent) - parents.begin());
    if (!named.reliable() || (!parent && (named.op() == Op::Label || named.damaged()))) {
      ++unreadable;  // reported as an id
    } else if (rank == parents.size() || parents[rank] != parent) {
      if (!parent || !is_in_doubt(context, parent)) mismatch.surplus.push_back(pair);
    } else if (!pair_for[rank]) {
      pair_for[rank] = pair;
    } else {
      // Of two pairs for one parent, the wrong one is that whose value cannot come from there.
      mismatch.surplus.push_back(
          is_available(context, pair_for[rank]->value.id(), parent) ? pair : std::exchange(*pair_for[rank], pair));
    }
  }
  for (size_t rank = 0; rank < parents.size(); ++rank)
    if (!pair_for[rank] && !is_in_doubt(context, parents[rank])) mismatch.missing.push_back(parents[rank]);
  if (mismatch.missing.size() <= unreadable) mismatch.missing.clear();
  return mismatch;
}

}  // namespace spvflow
