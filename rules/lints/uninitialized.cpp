#include <set>

#include "analysis/flow/lockstep/wording.h"
#include "analysis/flow/unset_reads.h"
#include "rules/core/left_unchecked.h"
#include "rules/core/topic.h"
#include "rules/lints/workgroup_runs.h"

namespace spvflow {
namespace {

const Rule uninitialized_read{
    "uninitialized-read", Severity::Warning,
    "A load of a Function or Workgroup variable that no store reaches, and whose value is used.",
    "The value is undefined, and differs from one driver to the next. It is only a hint where some paths do store "
    "first, since the others may never be taken.",
    R"(
%entry = OpLabel
%total = OpVariable %local Function
  %old = OpLoad %int %total
  %sum = OpIAdd %int %old %n
         OpStore %out %sum
         OpReturn)"};

const DiagnosticCode unset_local{uninitialized_read, "local"};
const DiagnosticCode unset_workgroup_memory{uninitialized_read, "workgroup"};
const DiagnosticCode unset_reads_unchecked{rule::left_unchecked, "uninitialized-reads"};

void offer_initializer(Fixer& fixer, Inst variable) {
  const Function& function = fixer.function();
  const Type held = function.model().type(variable.type()).inner();
  const Type element = held.without_arrays();
  const bool is_data = element.is_bool() || element.number() || element.op() == Op::TypeVector ||
                       element.op() == Op::TypeMatrix || element.op() == Op::TypeStruct;
  if (!is_data) return;
  Patch& patch =
      fixer.offer(fmt::format("Initialise {} with zero", function.name(variable.result())), Safety::ChangesBehaviour);
  const std::string type = function.name(held.id());
  const std::string written_zero = held.number() ? patch.editor().declaration("OpConstant " + type + " 0").name : "";
  patch.append_operands(variable, written_zero.empty()
                                      ? patch.declared("OpConstantNull " + type, "%null_" + type.substr(1))
                                      : patch.declared("OpConstant " + type + " 0", written_zero));
}

void check_unset_reads(const Context& context) {
  if (!context.is_well_formed()) return;
  const UnsetReads found = find_unset_reads(context.function);
  if (const Inst variable = found.first_unchecked)
    context
        .report(unset_reads_unchecked, head_span(variable),
                "{} and the variables after it are not checked for uninitialized reads: too many of this function's "
                "loads are far from their stores",
                context.name(variable.result()))
        .severity = Severity::Hint;
  for (const UnsetRead& read : found.reads) {
    const std::string name = context.name(read.variable.result());
    Finding& finding =
        context.report(unset_local, Load{read.load}.pointer(), "{} {} read before anything is stored to it", name,
                       read.is_certain ? "is" : "may be");
    if (!read.is_certain) finding.severity = Severity::Hint;
    finding.note(head_span(read.variable), name + " has no initialiser");
    if (read.path.back() != Graph::entry)
      finding.note(context.function.label_span(read.path.back()),
                   "nothing is stored to it on the path " + context.function.describe_path(read.path));
    finding.fix([variable = read.variable](Fixer& fixer) { offer_initializer(fixer, variable); });
  }
}

void report_unset_touch(const ModuleContext& context, const lockstep::Run& run, const lockstep::UnsetTouch& read) {
  const Inst inst = read.touch.pointer.inst;
  const Model model(context.module, inst.section());
  const ValueUse use = inst.op() == Op::Load ? use_of_loaded_value(model, inst) : ValueUse::Stored;
  if (use == ValueUse::None) return;
  // Where only some read what is unset, a later test may discard just those values.
  const bool is_certain = read.is_certain && (read.is_for_all || use == ValueUse::Stored);
  if (!is_certain && !context.shows_hints_of(uninitialized_read)) return;
  Finding& finding = context.report(unset_workgroup_memory, read.touch.pointer,
                                    "invocation {} {} {} before any invocation has written it{}", read.touch.lane,
                                    is_certain ? "reads" : "may use", describe_place(model, read.place),
                                    describe_assumptions(run, read.assumptions));
  finding.note_definition(read.place.variable, model.name(read.place.variable) + " has no initialiser");
  if (!is_certain) finding.severity = Severity::Hint;
}

void check_unset_workgroup_memory(const ModuleContext& context) {
  // Entry points may share a variable.
  std::set<std::pair<Id, bool>> reported;
  for (const lockstep::Run* run : workgroup_runs(context, uses_workgroup_memory))
    for (const lockstep::UnsetTouch& read : run->unset_reads)
      if (reported.emplace(read.place.variable, read.is_certain).second) report_unset_touch(context, *run, read);
}

}  // namespace

extern const Topic uninitialized_topic{
    .rules = {&uninitialized_read}, .section = {{check_unset_reads}}, .module = {check_unset_workgroup_memory}};

}  // namespace spvflow
