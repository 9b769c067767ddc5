#pragma once

#include "analysis/flow/divergence/storage.h"
#include "analysis/flow/divergence/value_facts.h"

namespace spvflow::divergence {

// Traces which descriptor of an array each access to a resource goes through.
class DescriptorFacts {
 public:
  DescriptorFacts(const Model& model, const Globals& globals, const Storage& storage, ValueFacts& values,
                  Dependences& graph)
      : model_(model), globals_(globals), storage_(storage), values_(values), graph_(graph) {}

  // Before the instruction's own result is traced.
  void visit(Inst inst);

 private:
  void derive(Inst chain);
  FactId descriptor_of(Id pointer);
  void note_access(Operand operand, FactId descriptor);
  void note_pointer(Operand pointer);

  const Model& model_;
  const Globals& globals_;
  const Storage& storage_;
  ValueFacts& values_;
  Dependences& graph_;
  // Of pointers. A pointer's own fact will not do, since that also has the indices within a buffer.
  IdMap<FactId> descriptors_;
};

}  // namespace spvflow::divergence
