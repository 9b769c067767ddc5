#include "analysis/flow/lockstep/guards.h"

namespace spvflow::lockstep {

GuardId Guards::add(GuardId before, const Decision& decision) {
  return nodes_.add({before, decision, varies(before) || decision.choice == Choice::Varying,
                     keeps_looping(before) || decision.round != Decision::Round::None});
}

GuardId Guards::arrived(GuardId guard, uint32_t call_depth, Position position) const {
  while (guard && nodes_[guard].decision.call_depth == call_depth && nodes_[guard].decision.until <= position)
    guard = nodes_[guard].before;
  return guard;
}

const Decision* Guards::find(GuardId guard, Symbol condition) const {
  for (; guard; guard = nodes_[guard].before) {
    values_.spend(1);
    if (nodes_[guard].decision.condition == condition) return &nodes_[guard].decision;
  }
  return nullptr;
}

bool Guards::has(GuardId guard, const Decision& decision) const {
  const Decision* found = find(guard, decision.condition);
  return found && found->side == decision.side;
}

std::optional<bool> Guards::side_of(GuardId guard, Symbol condition) const {
  const Decision* found = find(guard, condition);
  return found && found->choice == Choice::Uniform ? std::optional(found->side) : std::nullopt;
}

bool Guards::exclude(GuardId a, GuardId b) const {
  for (; a && b && a != b; a = nodes_[a].before)
    if (const Decision& decision = nodes_[a].decision; side_of(b, decision.condition) == !decision.side) return true;
  return false;
}

std::optional<GuardId> Guards::before_both(GuardId a, GuardId b) const {
  if (!a || !b || nodes_[a].before != nodes_[b].before) return std::nullopt;
  const Decision& one = nodes_[a].decision;
  const Decision& other = nodes_[b].decision;
  return one.condition == other.condition && one.side != other.side ? std::optional(nodes_[a].before) : std::nullopt;
}

// What the two have in common, and one new decision for all the rest.
Guards::Merged Guards::merge(GuardId a, GuardId b, Choice choice) {
  if (a == b) return {a, Choice::Varying};
  if (const std::optional<GuardId> before = before_both(a, b); before && choice == Choice::Uniform)
    return {*before, nodes_[a].decision.choice};
  Decision rest{.condition = values_.fresh().symbol, .choice = choice};
  while (a != b) {
    // A guard is added after the one before it.
    GuardId& later = !a || (b && a < b) ? b : a;
    const Decision& dropped = nodes_[later].decision;
    if (dropped.choice == Choice::Varying) rest.choice = Choice::Varying;
    rest.round = std::max(rest.round, dropped.round);
    rest.call_depth = dropped.call_depth;
    rest.until = std::max(rest.until, dropped.until);
    later = nodes_[later].before;
    values_.spend(1);
  }
  return {add(a, rest), rest.choice};
}

}  // namespace spvflow::lockstep
