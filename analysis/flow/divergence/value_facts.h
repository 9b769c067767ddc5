#pragma once

#include "analysis/flow/divergence/control.h"
#include "analysis/flow/divergence/coordinates.h"

namespace spvflow::divergence {

// The facts of a value: one for the whole, and one for each member if they are tracked separately.
struct Value {
  FactId whole;
  FactList members;
};

// Structs and arrays. One of their members may be uniform though another is not, which is rare in a vector.
inline bool is_aggregate(Type type) { return type.op() == Op::TypeStruct || type.is_array(); }

// Adds facts to a function's dependences, and keeps those of each SSA value.
class ValueFacts {
 public:
  ValueFacts(const Module& module, const Function& function, const Globals& globals, const NaturalLoops& loops,
             Control& control, Dependences& graph)
      : module_(module), function_(function), globals_(globals), loops_(loops), control_(control), graph_(graph) {}

  BlockId block = Graph::entry;  // the one that is being traced
  Coordinates coordinates;

  LoopId loop() const { return loops_.innermost(block); }
  FactId block_runs() const { return control_.runs(block); }
  FactId seen_here(FactId fact) { return control_.seen_from(block, fact); }

  // None if the fact is no source and all its causes are uniform.
  FactId add(const Fact& fact, std::span<const FactId> causes);
  FactId add(const Fact& fact, std::initializer_list<FactId> causes = {}) { return add(fact, std::span(causes)); }
  // The same, but at most possibly divergent.
  FactId weakened(FactId fact) { return add({.passes = differs::possibly}, {fact}); }
  // A fact that is uniform, but may be another in each round of the current loop.
  FactId changing() { return loop() ? graph_.facts.add({.loop = loop()}) : FactId(); }
  FactId unknown(Inst inst) { return add({FactKind::Value, inst, {}, loop(), {differs::for_all_we_know}}); }

  FactId fact_of(Id id);
  Value value_of(Id id);
  // None for another function's id, so that the dependences do not change with that function's text.
  Type type_of(Id id) const;
  // The value that has these members.
  Value joined(FactList members);
  // A fact for each of `count` members.
  FactList spread(const Value& value, size_t count, Type type);

  // Records the instruction's result, as its Uniform or NonUniform decoration modifies it.
  void define(Inst inst, const Value& value);
  // Likewise, and makes the instruction a step in explanations.
  void define_as(Inst inst, Value value);

 private:
  // False if no decoration has a say.
  bool define_as_decorated(Inst inst, FactId whole);

  const Module& module_;
  const Function& function_;
  const Globals& globals_;
  const NaturalLoops& loops_;
  Control& control_;
  Dependences& graph_;
  IdMap<FactList> members_;
};

}  // namespace spvflow::divergence
