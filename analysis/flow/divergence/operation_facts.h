#pragma once

#include "analysis/flow/divergence/memory_facts.h"

namespace spvflow::divergence {

// Traces the instructions that compute a value from their operands, member by member where it can.
class OperationFacts {
 public:
  OperationFacts(const Model& model, ValueFacts& values, MemoryFacts& memory)
      : model_(model), values_(values), memory_(memory) {}

  void construct(Inst inst);
  void extract(Inst inst);
  void insert(Inst inst);
  void shuffle(Inst inst);
  // Any other, by its transfer function.
  void compute(Inst inst);

 private:
  // A scalar has one.
  FactList components_of(Id id);
  // The value of a scalar constant, or of one component of a constant vector.
  std::optional<uint64_t> number_in(Id id, size_t component) const;
  // False, with nothing defined, unless every operand is a scalar or as long as the result.
  bool compute_components(Inst inst);
  FactId compute_component(Inst inst, size_t component, std::span<const FactId> causes);

  const Model& model_;
  ValueFacts& values_;
  MemoryFacts& memory_;
};

}  // namespace spvflow::divergence
