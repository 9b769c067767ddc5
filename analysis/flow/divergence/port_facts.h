#pragma once

#include "analysis/flow/divergence/memory_facts.h"

namespace spvflow::divergence {

// Traces what crosses a function's boundary: its own inputs and outputs, and those of the calls that it makes.
class PortFacts {
 public:
  PortFacts(const Function& function, const Storage& storage, const Control& control, Dependences& graph,
            ValueFacts& values, MemoryFacts& memory)
      : function_(function), storage_(storage), control_(control), graph_(graph), values_(values), memory_(memory) {}

  // Before the first block.
  void add_inputs();
  // Which invocations run the current instruction.
  FactId active_set() { return graph_.either(values_.block_runs(), memory_.content(Storage::active_set)); }
  // `effects` are the callee's.
  void add_call(Call call, const Effects& effects, const Globals& globals);
  // The current block returns this value, or none.
  void add_return(Id value);
  // After the last block. `exits` are the blocks at which an invocation can end.
  void add_outputs(std::span<const BlockId> exits);

 private:
  struct Return {
    BlockId block;
    std::vector<FactId> outputs;  // in the order of the function's outputs
  };

  Type result_type() const;
  FactId input(Port port, Id subject);
  void add_variable_ports(const TrackedVariable& variable);
  void add_active_set_output(std::span<const BlockId> exits);

  const Function& function_;
  const Storage& storage_;
  const Control& control_;
  Dependences& graph_;
  ValueFacts& values_;
  MemoryFacts& memory_;
  std::vector<CellId> output_cells_;  // those that the caller sees after a return
  std::vector<Return> returns_;
};

}  // namespace spvflow::divergence
