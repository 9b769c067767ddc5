
#include "analysis/base/holes.h"
#include "analysis/base/spelling.h"
#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {

const Rule rule::unknown_extended_instruction{
    "unknown-extended-instruction", Severity::Error,
    "An extended instruction, or a set of them, that spirv-as does not know.",
    "The instructions of an unknown set whose name starts with `NonSemantic.` are written as numbers.",
    R"(
OpCapability Shader
OpCapability Linkage
%glsl = OpExtInstImport "GLSL.std.45"
OpMemoryModel Logical GLSL450)"};

namespace {

const DiagnosticCode unknown_extended_set{rule::unknown_extended_instruction, "unknown-set"};
const DiagnosticCode set_is_no_import{rule::unknown_extended_instruction, "not-a-set"};

void check_import(const Context& context, Inst inst) {
  // One in a function is an error for its place.
  if (inst.set().known() || context.facts.fidelity == Fidelity::Approximate || context.section.is_function()) return;
  const Operand written = Import{inst}.name();
  const std::string name = written.string();
  if (context.facts.fidelity == Fidelity::Partial && is_hole(name)) return;
  Nearest nearest(name, 4);
  for (const std::string& known : inst.grammar().import_names()) nearest.offer(known);
  // These are followed by any revision.
  for (const ExtendedSet& set : inst.grammar().sets)
    if (set.import_name.ends_with('.')) nearest.offer(std::string(set.import_name) + name.substr(name.rfind('.') + 1));
  // Any name will do after this prefix.
  if (const size_t dot = name.find('.'); dot != std::string::npos) nearest.offer("NonSemantic" + name.substr(dot));
  if (report_if_newer(context, written, nearest.best())) return;
  Finding& finding = context.report(unknown_extended_set, written, "{} is not a known set of extended instructions",
                                    in_backticks(name));
  if (nearest.best().empty()) return;
  const std::string quoted = '"' + nearest.best() + '"';
  finding.message += fmt::format("; did you mean {}?", quoted);
  finding.fix([written, quoted](Fixer& fixer) {
    fixer.offer("Write " + quoted, Safety::Unsafe, Verification::None).replace(written, quoted);
  });
}

void check_set(const Context& context, Inst inst) {
  const Operand set = Extended{inst}.set();
  const Defined import = context.model.definition(set.id());
  if (!import.sound() || import.op() == Op::ExtInstImport || inst.damaged() ||
      context.facts.fidelity == Fidelity::Approximate)
    return;
  context.report(set_is_no_import, set, "{} is not the result of an OpExtInstImport", context.name(set.id()))
      .note_definition(set.id(), "defined here");
}

}  // namespace

extern const Topic extended_instructions_topic{.rules = {&rule::unknown_extended_instruction},
                                               .instruction = {on({Op::ExtInstImport}, check_import, Needs::SoundText),
                                                               on(trait::extended, check_set, Needs::Nothing)}};

}  // namespace spvflow
