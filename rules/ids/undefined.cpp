#include "rules/ids/undefined.h"

#include <set>

#include "analysis/base/holes.h"
#include "analysis/base/spelling.h"
#include "analysis/model/uses.h"
#include "rules/core/topic.h"
#include "rules/ids/other_ids.h"

namespace spvflow {
namespace {

const Rule undefined_id{
    "undefined-id", Severity::Error, "An id that nothing defines.",
    "It is misspelt, or its definition has been deleted. One id is reported once, with its other uses as notes.", R"(
 %entry = OpLabel
          OpBranch %finnish
%finish = OpLabel
          OpReturn)"};

const DiagnosticCode undefined_label{undefined_id, "label"};
const DiagnosticCode undefined_operand{undefined_id, "operand"};
const DiagnosticCode undefined_declarations{undefined_id, "no-declarations"};

void report_undefined(const Context& context, const std::vector<Operand>& uses) {
  const Id id = uses[0].id();
  Finding& finding =
      is_label_operand(uses[0])
          ? context.report(undefined_label, uses[0], "no block of {} has the label {}", context.function.name(),
                           context.name(id))
          : context.report(undefined_operand, uses[0], "{} is not defined in this module", context.name(id));
  finding.blames({Cause::Kind::UndefinedId, id});
  for (const Operand use : std::span(uses).subspan(1)) finding.note(use, "also used here");
  finding.fix([uses](Fixer& fixer) { offer_other_ids(fixer, uses); });
}

// Functions that were pasted without what stands above them are one slip.
void check_for_declarations(const ModuleContext& context) {
  if (context.module.origin().missing_part != MissingPart::NoDeclarations) return;
  Operand first;
  std::set<Id> missing;
  for_each_use(context.module, [&](Id id, Operand use) {
    if (context.module.definition(id) || is_label_operand(use)) return;
    missing.insert(id);
    // Not at a constant that a fix has put above them, or that fix would seem to bring an error.
    if (!first && use.inst.section().is_function()) first = use;
  });
  if (!first) return;
  context.report(undefined_declarations, first, "the declarations above this code are missing, so {}{} not defined",
                 context.module.ids().name(first.id()),
                 missing.size() > 1 ? fmt::format(" and {} are", counted(missing.size() - 1, "other id")) : " is");
}

}  // namespace

void UndefinedIds::add(Operand use) {
  if (context_.lost_labels.accounts_for(use.id()) || may_be_defined_elsewhere(use)) return;
  const auto [place, is_new] = places_.try_emplace(use.id(), uses_.size());
  if (is_new) uses_.emplace_back();
  uses_[place->second].push_back(use);
}

// Of a fragment's ids, only the labels of a function with no holes are sure to be here.
bool UndefinedIds::may_be_defined_elsewhere(Operand use) {
  if (context_.facts.fidelity != Fidelity::Partial) return false;
  if (!is_label_operand(use) || use.inst.raw() || function_.is_opaque() || context_.structure.holes().any() ||
      is_hole(context_.name(use.id())))
    return true;
  if (!has_holed_labels_)
    has_holed_labels_ = std::ranges::any_of(std::views::iota(size_t{0}, function_.size()),
                                            [&](size_t block) { return is_hole(context_.name(BlockId(block))); });
  return *has_holed_labels_;
}

void UndefinedIds::report() const {
  for (const std::vector<Operand>& uses : uses_) report_undefined(context_, uses);
}

extern const Topic undefined_ids_topic{.rules = {&undefined_id}, .module = {check_for_declarations}};

}  // namespace spvflow
