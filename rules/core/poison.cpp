#include "rules/core/poison.h"

namespace spvflow {

bool touches_poison(const Model& model, Inst inst) {
  return inst.pending() || !model.all_of(inst.used_ids(), [&](Id /*id*/, Defined definition) {
    return definition.sound() && (!definition.type_id() || model.type(definition.type_id()));
  });
}

}  // namespace spvflow
