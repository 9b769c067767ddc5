#include "analysis/model/uses.h"

#include <numeric>

namespace spvflow {

Uses::Uses(const Module& module) : starts_(module.id_count() + 2) {
  for_each_use(module, [&](Id id, Operand /*use*/) { ++starts_[id.value + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  uses_.resize(starts_.back());
  for_each_use(module, [&](Id id, Operand use) { uses_[starts_[id.value + 1]++] = use; });
}

}  // namespace spvflow
