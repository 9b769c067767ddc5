
#include "analysis/rewrite/removal.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule unused_function{"unused-function",
                           Severity::Hint,
                           "A function that no entry point, export or other reference reaches.",
                           "It is never called, and drivers still have to read it.",
                           R"(
  %main = OpFunction %void None %fn
 %entry = OpLabel
          OpReturn
          OpFunctionEnd
%helper = OpFunction %void None %fn
 %start = OpLabel
          OpReturn
          OpFunctionEnd)",
                           true};

void offer_function_removal(Fixer& fixer) {
  const Section& section = fixer.function().section();
  Removal removal(fixer.offer_deletion("Remove the function " + fixer.function().name()));
  removal.remove(section.first(), section.previous({}));
  // An OpLine above it would come to speak of the next function.
  if (const uint32_t index = section.chunks.front()->index; !section.place.is_first) {
    const Section& above = *fixer.text().chunk(index - 1).section;
    for (Inst inst = above.previous({}); inst && inst.is(trait::line); inst = above.previous(inst))
      removal.remove(inst, inst);
  }
  removal.mend_references();
}

void check_unused_functions(const ModuleContext& context) {
  if (context.module.facts().fidelity == Fidelity::Partial) return;
  for (const Id function : context.calls.unused_functions())
    if (const Definition& definition = context.module.definition(function); definition.reliable())
      context
          .report(unused_function, head_span(definition.inst()), "no entry point or export reaches {}",
                  context.module.ids().name(function))
          .fix(offer_function_removal)
          .needs_every_id();
}

}  // namespace

extern const Topic unused_functions_topic{.rules = {&unused_function}, .module = {check_unused_functions}};

}  // namespace spvflow
