#pragma once

#include "analysis/model/module.h"

namespace spvflow {

// Where each id of a module is used, in text order. Costs a pass over the module, and lasts until the next edit.
class Uses {
 public:
  explicit Uses(const Module& module);

  std::span<const Operand> operator[](Id id) const {
    return std::span(uses_).subspan(starts_[id.value], starts_[id.value + 1] - starts_[id.value]);
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Operand> uses_;
};

template <class Visit>
void for_each_use(const Module& module, Visit visit) {
  for (const auto& section : module.sections())
    for (const Inst inst : section->code)
      for (const Operand operand : operands_of(inst))
        if (const Id id = operand.id()) visit(id, operand);
}

}  // namespace spvflow
