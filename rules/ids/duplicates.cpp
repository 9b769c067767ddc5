
#include "rules/core/topic.h"
#include "rules/ids/other_ids.h"

namespace spvflow {
namespace {

const Rule duplicate_id{"duplicate-id", Severity::Error, "An id that is defined twice.",
                        "Ids belong to the whole module, so two functions cannot share a name either.", R"(
%entry = OpLabel
  %sum = OpIAdd %int %n %one
  %sum = OpIAdd %int %n %n
         OpReturn)"};

void report_duplicate(const Context& context, Inst inst) {
  const Id id = inst.result();
  Finding& finding = context
                         .report(duplicate_id, head_span(inst), "{} is already defined; give one of the two another id",
                                 context.name(id))
                         .note_definition(id, "first defined here");
  // A block was copied, and its label was to become the one that branches name and nothing defines.
  if (const Operand lost = inst.op() == Op::Label ? context.lost_labels.meant_for(inst) : Operand())
    finding.note(lost, "no block has this label, so it may be the one that was meant")
        .fix([inst, label = lost.id()](Fixer& fixer) {
          offer_renamed_definition(fixer, inst, label);
          offer_renamed_definition(fixer, fixer.module().definition(inst.result()).inst(), label);
        });
}

void check_duplicates(const Context& context) {
  if (!context.model.has_contested_ids()) return;
  for (const Inst inst : context.section.code) {
    const Defined first = context.model.definition(inst.result());
    if (first.contested() && first.inst() != inst && !first.damaged() && !inst.damaged())
      report_duplicate(context, inst);
  }
}

}  // namespace

extern const Topic duplicate_ids_topic{.rules = {&duplicate_id}, .section = {{check_duplicates}}};

}  // namespace spvflow
