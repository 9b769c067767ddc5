// What a known set of extended instructions must be, for its import or for an instruction that refers forward.

#include <cstdlib>

#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode unknown_ml_revision{rule::unknown_extended_instruction, "unknown-revision"};
const DiagnosticCode semantic_forward_reference{rule::unknown_extended_instruction, "forward-in-semantic-set"};

const DiagnosticCode no_forward_reference{rule::unknown_extended_instruction, "nothing-forward"};

// Arm's experimental set has one revision, which ends its name.
void check_ml_revision(const Context& context, Inst inst) {
  constexpr std::string_view stem = "Arm.ExperimentalMLOperations.";
  if (inst.set().import_name != stem || context.facts.fidelity != Fidelity::Exact) return;
  const Operand written = Import{inst}.name();
  const std::string revision = written.string().erase(0, stem.size());
  char* end = nullptr;
  if (std::strtoul(revision.c_str(), &end, 10) != 1 || *end != '\0')
    context.report(unknown_ml_revision, written, "the only revision of this set is \"{}1\"", stem);
}

void check_forward_set(const Context& context, Inst inst) {
  if (context.facts.fidelity != Fidelity::Exact) return;
  const auto is_above = [&](Id id) {
    const Defined definition = context.model.definition(id);
    return definition && definition.comes_before(inst);
  };
  if (inst.set().known() && !inst.set().non_semantic) {
    context.report(semantic_forward_reference, opcode_span(inst),
                   "{} is only for non-semantic sets, and {} is not one; use OpExtInst", name_of(inst),
                   context.name(Extended{inst}.set().id()));
  } else if (std::ranges::all_of(inst.used_ids(), is_above)) {
    context
        .report(no_forward_reference, opcode_span(inst),
                "all the operands of {} are defined above it, so it is an OpExtInst", context.name(inst.result()))
        .fix([inst](Fixer& fixer) {
          fixer.offer("Write OpExtInst", Safety::Safe).replace(opcode_span(inst), "OpExtInst");
        });
  }
}

}  // namespace

extern const Topic set_uses_topic{
    .instruction = {on({Op::ExtInstImport}, check_ml_revision, Needs::SoundText),
                    on({Op::ExtInstWithForwardRefsKHR}, check_forward_set, Needs::SoundText)}};

}  // namespace spvflow
