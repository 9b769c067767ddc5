#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {

const Rule rule::merge_conflict{
    "merge-conflict", Severity::Error, "The markers of a merge conflict that has not been resolved.",
    "spirv-as refuses them. Only a person can choose between the sides, so the file gets no fixes until they are gone.",
    R"(
%entry = OpLabel
         <<<<<<< HEAD
         OpStore %out %one
         =======
         OpStore %out %zero
         >>>>>>> theirs
         OpReturn)"};

Finding conflict_at(Inst marker) {
  Finding finding{&rule::merge_conflict, marker.span(),
                  "this file has an unresolved merge conflict; keep one side, and delete the markers"};
  finding.once_a_file = true;
  return finding;
}

void report_conflict(const Context& context, Inst marker) {
  context.report(rule::merge_conflict, marker.span(), "") = conflict_at(marker);
}

extern const Topic conflicts_topic{.rules = {&rule::merge_conflict}};

}  // namespace spvflow
