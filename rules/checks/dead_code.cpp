#include "analysis/flow/dead_code.h"

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/flow/wording.h"
#include "analysis/model/values.h"
#include "rules/checks/checks.h"
#include "rules/fixes/edges.h"
#include "rules/fixes/removal.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::dead_after_break{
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

const Rule rule::unreachable_block{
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

const Rule rule::infinite_loop{
    "infinite-loop", Severity::Warning, "A reachable loop from which no path leaves the function.",
    "An invocation that enters it hangs the device, or the driver removes the loop as undefined.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %loop None
         OpBranch %loop
 %done = OpLabel
         OpUnreachable)"};

const Rule rule::loop_never_repeats{
    "loop-never-repeats", Severity::Hint, "A loop whose back edge is unreachable.",
    "It runs at most once. Compilers do this on purpose, to have something to break out of.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %latch None
         OpBranch %done
%latch = OpLabel
         OpBranch %loop
 %done = OpLabel
         OpReturn)"};

const Rule rule::constant_condition{"constant-condition", Severity::Hint, "A branch or switch on a constant.",
                                    "One side is never taken. Specialization constants do not count.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %true %then %merge
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

namespace {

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
  return function.block(start).label.span().through(function.block(last).terminator.span());
}

std::optional<BlockId> constant_target(Context& context, BlockId block) {
  const Inst inst = context.function.block(block).terminator;
  if (!has(context.definition(inst.id(0)).op, trait::constant)) return std::nullopt;
  const Inst type = context.type_of(inst.id(0));
  const std::optional<uint64_t> value = type ? constant_bits(context.section.module, inst.id(0)) : std::nullopt;
  if (!value) return std::nullopt;
  const auto targets = context.flow.targets(block);
  if (inst.op() == Op::BranchConditional)
    return type.op() == Op::TypeBool ? std::optional(targets[*value != 0 ? 0 : 1]) : std::nullopt;
  const std::optional<NumberType> number = number_type(type);
  if (!number) return std::nullopt;
  for (size_t slot = 1; slot < targets.size(); ++slot) {
    const std::optional<uint64_t> literal = literal_bits(inst, 2 * slot, *number);
    if (!literal) return std::nullopt;
    if (literal == value) return targets[slot];
  }
  return targets[0];
}

}  // namespace

void check_dead_code(Context& context) {
  if (context.flow.all_reachable()) return;
  const Function& function = context.function;
  for (std::vector<BlockId>& region : dead_regions(function)) {
    const BlockId start = region[0];
    const std::vector<BlockId> jumps = jumps_past(function, start);
    const bool holds_code = std::ranges::any_of(region, [&](BlockId block) { return has_contents(function, block); });
    const std::string subject = region.size() == 1 ? context.name(start) + " never runs"
                                                   : fmt::format("{} and {} never run", context.name(start),
                                                                 counted(region.size() - 1, "later block"));
    Finding& finding = context.report(holds_code && !jumps.empty() ? rule::dead_after_break : rule::unreachable_block,
                                      extent_of(function, region), "{}: {}", subject, why_unreachable(function, start));
    for (const BlockId jump : jumps)
      finding.note(function.block(jump).terminator.span(), describe_jump(function, jump));
    finding.fix([blocks = std::move(region)](Fixer& fixer) { offer_dead_code_removal(fixer, blocks); });
  }
}

void check_loops(Context& context) {
  const Flow& flow = context.flow;
  for (const BlockId block : flow.traps()) {
    const Inst merge = context.function.block(block).merge;
    context.report(rule::infinite_loop,
                   flow.node(block).is_loop_header() ? merge.span() : context.function.label_span(block),
                   "the loop at {} never ends: no path from it breaks, returns or kills", context.name(block));
  }
  for (const Edge edge : flow.back_edges())
    if (flow.node(edge.to).is_loop_header() && flow.reachable(edge.to) && !flow.reachable(edge.from))
      context
          .report(rule::loop_never_repeats, context.function.block(edge.to).merge.opcode_span(),
                  "loop {} runs at most once", context.name(edge.to))
          .note(context.function.edge_span(edge), "its back edge is unreachable");
}

void check_constant_condition(Context& context, BlockId block) {
  const Flow& flow = context.flow;
  if (flow.targets(block).size() < 2 || !flow.reachable(block)) return;
  const std::optional<BlockId> taken = constant_target(context, block);
  if (!taken) return;
  std::vector<BlockId> others = flow.distinct_targets(block);
  std::erase(others, *taken);
  if (others.empty()) return;
  const Inst inst = context.function.block(block).terminator;
  context
      .report(rule::constant_condition, inst.operand_span(0),
              "{} is a constant, so this always goes to {} and never to {}", context.name(inst.id(0)),
              context.name(*taken), context.function.names(others, ", "))
      .fix([block, target = *taken](Fixer& fixer) { offer_plain_branch(fixer, block, target, Safety::Unsafe); });
}

}  // namespace spvflow
