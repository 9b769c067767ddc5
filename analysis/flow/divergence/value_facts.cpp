#include "analysis/flow/divergence/value_facts.h"

namespace spvflow::divergence {

FactId ValueFacts::add(const Fact& fact, std::span<const FactId> causes) {
  if (fact.source.differs == differs::never && std::ranges::none_of(causes, &FactId::operator bool)) return {};
  const FactId added(graph_.facts.size());
  LoopId loop = fact.loop;
  for (const FactId cause : causes) {
    if (!cause) continue;
    graph_.link(cause, added);
    // An inner loop has the lower number, and none the highest.
    loop = std::min(loop, graph_.facts[cause].loop);
  }
  graph_.facts.emplace_back(fact).loop = loop;
  return added;
}

FactId ValueFacts::fact_of(Id id) {
  if (const FactId* local = graph_.values.find(id)) return seen_here(*local);
  if (const Definition& found = module_.definition(id); found.reliable() && !found.section().is_function()) return {};
  return add({.kind = FactKind::Value, .subject = id, .source = {differs::for_all_we_know}});
}

Value ValueFacts::value_of(Id id) {
  Value value{fact_of(id)};
  if (const FactList* members = members_.find(id))
    for (const FactId member : *members) value.members.push_back(seen_here(member));
  return value;
}

Type ValueFacts::type_of(Id id) const {
  const Definition& found = module_.definition(id);
  return found && (&found.section() == &function_.section() || !found.section().is_function())
             ? function_.model().type_of(id)
             : Type();
}

Value ValueFacts::joined(FactList members) {
  if (members.size() == 1) return {members[0]};
  const FactId whole = add({}, members);
  return {whole, std::move(members)};
}

FactList ValueFacts::spread(const Value& value, size_t count, Type type) {
  if (count > 1 && value.members.size() == count) return value.members;
  FactList members(count, count > 1 && is_aggregate(type) ? weakened(value.whole) : value.whole);
  return members;
}

void ValueFacts::define(Inst inst, const Value& value) {
  const Id id = inst.result();
  if (!function_.model().decorations(id).empty() && define_as_decorated(inst, value.whole)) return;
  graph_.values.set(id, value.whole);
  if (!value.members.empty()) members_.set(id, value.members);
}

bool ValueFacts::define_as_decorated(Inst inst, FactId whole) {
  const Id id = inst.result();
  if (const Questions passes = globals_.decorated_limit(id); passes != differs::certainly) {
    graph_.values.set(id, add({.passes = passes}, {whole}));
    return true;
  }
  if (!function_.model().has_decoration(id, spv::Decoration::NonUniform)) return false;
  graph_.values.set(id,
                    add({}, {whole, add({FactKind::Value, inst, {}, loop(), {differs::possibly, Reason::Decorated}})}));
  return true;
}

void ValueFacts::define_as(Inst inst, Value value) {
  const auto named = [&](FactId fact) { return coordinates.copied(fact, add({FactKind::Value, inst}, {fact})); };
  value.whole = named(value.whole);
  for (FactId& member : value.members) member = named(member);
  define(inst, value);
}

}  // namespace spvflow::divergence
