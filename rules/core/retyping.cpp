#include "rules/core/retyping.h"

#include "rules/core/fixer.h"

namespace spvflow {

Id type_of_all_values(const Model& model, Phi phi) {
  Id common;
  for (const Phi::Incoming pair : phi.incoming()) {
    if (pair.value.id() == phi.inst.result()) continue;
    const Id type = model.type_of(pair.value.id()).id();
    if (!type || (common && type != common)) return {};
    common = type;
  }
  return common;
}

void offer_retyping(Finding& finding, Id value, std::vector<Id> types) {
  finding.fix([value, types = std::move(types), others = std::move(finding.offer_fixes)](Fixer& fixer) {
    if (others) others(fixer);
    const Model& model = fixer.function().model();
    for (const Id type : types)
      fixer.offer(fmt::format("Give {} the type {}", model.name(value), model.name(type)), Safety::Unsafe)
          .replace(result_type_of(fixer.module().definition(value).inst()), model.name(type));
  });
}

void blame_result_type(Finding& finding, Inst definition, std::vector<Id> types) {
  finding.poisons(definition.result()).explains_earlier = true;
  offer_retyping(finding, definition.result(), std::move(types));
}

}  // namespace spvflow
