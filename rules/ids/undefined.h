#pragma once

#include <map>

#include "rules/core/context.h"

namespace spvflow {

// The uses of ids that nothing defines, in one section. Each id is reported once.
class UndefinedIds {
 public:
  explicit UndefinedIds(const Context& context) : context_(context), function_(context.function) {}

  void add(Operand use);
  void report() const;

 private:
  bool may_be_defined_elsewhere(Operand use);

  const Context& context_;
  const Function& function_;
  std::optional<bool> has_holed_labels_;
  std::vector<std::vector<Operand>> uses_;
  std::map<Id, size_t> places_;  // among those
};

}  // namespace spvflow
