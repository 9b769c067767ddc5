#include <algorithm>
#include <unordered_map>

#include "rules/checks/checks.h"
#include "rules/fixes/blocks.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::undefined_id{
    "undefined-id", Severity::Error, "An id that nothing defines.",
    "It is misspelt, or its definition has been deleted. One id is reported once, with its other uses as notes.", R"(
 %entry = OpLabel
          OpBranch %finnish
%finish = OpLabel
          OpReturn)"};

void report_undefined_ids(Context& context) {
  if (context.undefined.empty()) return;
  std::vector<std::vector<Use>> groups;
  std::unordered_map<uint32_t, size_t> group_of;
  for (const auto& [id, inst, operand, as_label] : context.undefined) {
    const auto [group, is_new] = group_of.try_emplace(id.value, groups.size());
    if (is_new) groups.emplace_back();
    groups[group->second].push_back({inst, static_cast<uint32_t>(operand)});
  }
  for (std::vector<Use>& uses : groups) {
    const Id id = uses[0].inst.id(uses[0].operand);
    Finding& finding =
        is_label_operand(uses[0].inst, uses[0].operand)
            ? context.report(rule::undefined_id, uses[0].span(), "no block of {} has the label {}",
                             context.function.name(), context.name(id))
            : context.report(rule::undefined_id, uses[0].span(), "{} is not defined in this module", context.name(id));
    finding.undefined = id;
    for (const Use& use : std::span(uses).subspan(1)) finding.note(use.span(), "also used here");
    finding.fix([all = std::move(uses)](Fixer& fixer) { offer_other_ids(fixer, all); });
  }
}

}  // namespace spvflow
