
#include "analysis/flow/dead_code.h"
#include "analysis/base/spelling.h"
#include "analysis/flow/wording.h"
#include "rules/core/flow_fixes.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule dead_after_break{
    "dead-after-break",
    Severity::Warning,
    "Code that never runs, because every way to it left by break, continue, return or kill.",
    "It is a merge block, a continue construct, or a block after such a jump. A merge block that holds only its "
    "terminator, or a continue target only its back edge, has to exist and is never reported.",
    R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %latch None
         OpBranch %done
%latch = OpLabel
         OpStore %out %one
         OpBranch %loop
 %done = OpLabel
         OpReturn)",
    true};

const Rule unreachable_block{
    "unreachable-block",
    Severity::Warning,
    "Any other block that nothing reaches.",
    "It is left over, or a branch to it is missing. One warning covers all the blocks that hang on it.",
    R"(
 %entry = OpLabel
          OpBranch %done
%orphan = OpLabel
          OpBranch %done
  %done = OpLabel
          OpReturn)",
    true};

std::string describe_jump(const Function& function, BlockId block) {
  const Flow& flow = function.flow();
  for (const BlockId target : flow.targets(block))
    if (const EdgeKind kind = flow.classify({block, target}).kind;
        kind == EdgeKind::Break || kind == EdgeKind::Continue)
      return describe_edge(function, {block, target});
  return flow.targets(block).empty() ? "control leaves the function here" : "control leaves here";
}

// From the region's first label through the blocks of the region that follow it directly.
Span extent_of(const Function& function, std::vector<BlockId> region) {
  const BlockId start = region[0];
  std::ranges::sort(region);
  BlockId last = start;
  while (std::ranges::binary_search(region, BlockId(last.value + 1))) ++last.value;
  return Span(function.block(start).label).through(function.block(last).terminator);
}

void check_dead_code(const Context& context) {
  if (!context.is_well_formed() || context.flow.all_reachable()) return;
  const Function& function = context.function;
  for (std::vector<BlockId>& region : dead_regions(function)) {
    const BlockId start = region[0];
    const std::vector<BlockId> jumps = jumps_past(function, start);
    const bool holds_code = std::ranges::any_of(region, [&](BlockId block) { return has_contents(function, block); });
    const std::string subject = region.size() == 1 ? context.name(start) + " never runs"
                                                   : fmt::format("{} and {} never run", context.name(start),
                                                                 counted(region.size() - 1, "later block"));
    Finding& finding = context.report(holds_code && !jumps.empty() ? dead_after_break : unreachable_block,
                                      extent_of(function, region), "{}: {}", subject, why_unreachable(function, start));
    for (const BlockId jump : jumps) finding.note(function.block(jump).terminator, describe_jump(function, jump));
    finding.fix([blocks = std::move(region)](Fixer& fixer) { offer_dead_code_removal(fixer, blocks); });
  }
}

}  // namespace

extern const Topic dead_code_topic{.rules = {&dead_after_break, &unreachable_block}, .section = {{check_dead_code}}};

}  // namespace spvflow
