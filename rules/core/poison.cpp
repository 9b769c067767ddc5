#include "rules/core/poison.h"

namespace spvflow {
namespace {

bool is_poison(const Model& model, Id id) {
  const Defined definition = model.definition(id);
  if (!definition.sound()) return true;
  const Id type = definition.type_id();
  return type && !model.type(type);
}

}  // namespace

bool touches_poison(const Model& model, Inst inst) {
  return inst.pending() || std::ranges::any_of(inst.used_ids(), [&](Id id) { return is_poison(model, id); });
}

}  // namespace spvflow
