#include "rules/lints/concerns.h"

#include "analysis/flow/divergence/storage.h"
#include "rules/core/left_unchecked.h"

namespace spvflow {
namespace {

const DiagnosticCode divergence_unchecked{rule::left_unchecked, "divergence"};

}  // namespace

bool any_function(const ModuleContext& context, Concern concern) {
  return std::ranges::any_of(context.calls.functions(),
                             [&](const Summary& summary) { return concern(context.module, summary); });
}

bool uses_workgroup_memory(const Module& module, const Summary& summary) {
  for (const Id id : summary.globals)
    if (const Definition& global = module.definition(id);
        global && names(Variable{global.inst()}.storage_class(), spv::StorageClass::Workgroup))
      return true;
  if (module.facts().shader || !summary.function) return false;
  // A kernel may be given it as an argument.
  const Definition& function = module.definition(summary.function);
  const Model model(module, function.section());
  for (Inst inst = function.inst().next(); inst && inst.op() != Op::Label; ++inst)
    if (divergence::points_into_workgroup(model.type(inst.type()))) return true;
  return false;
}

void report_untraced_functions(const ModuleContext& context, const Divergence& divergence) {
  for (const Section* function : divergence.functions_past_bound())
    if (context.is_first_to_report(divergence_unchecked, function->function_id()))
      context
          .report(
              divergence_unchecked, head_span(function->first()),
              "{} is not checked for divergent barriers, derivatives and descriptors: too many of its values cross too many branches",
              context.module.ids().name(function->function_id()))
          .severity = Severity::Hint;
}

}  // namespace spvflow
