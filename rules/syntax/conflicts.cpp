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

void report_conflict(const Reporter& reporter, Inst marker) {
  reporter
      .report(rule::merge_conflict, marker,
              "this file has an unresolved merge conflict; keep one side, and delete the markers")
      .blames(Cause::Kind::OnceInFile);
}

extern const Topic conflicts_topic{.rules = {&rule::merge_conflict}};

}  // namespace spvflow
