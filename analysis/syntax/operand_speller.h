#pragma once

#include "analysis/ir/inst.h"
#include "analysis/ir/number.h"

namespace spvflow {

// Writes the operands of a binary, other than ids, as spirv-dis does.
class OperandSpeller {
 public:
  explicit OperandSpeller(size_t id_count) : numbers_(id_count) {}

  // In the order of the module, since a number takes its form from an earlier type.
  void learn(Inst inst);
  // A string comes without quotes or escapes. Any other is empty if it has no spelling.
  std::string spell(Operand operand) const;

 private:
  std::vector<NumberType> types_{NumberType()};
  Table<Id, uint32_t> numbers_;  // for a type, and for a value of it, its place in `types_`
};

}  // namespace spvflow
