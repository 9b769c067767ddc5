// Loops and branches that do not do what their form suggests.

#include "rules/core/flow_fixes.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule infinite_loop{"infinite-loop", Severity::Warning, "A reachable loop from which no path leaves the function.",
                         "An invocation that enters it hangs the device, or the driver removes the loop as undefined.",
                         R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %loop None
         OpBranch %loop
 %done = OpLabel
         OpUnreachable)"};

const Rule loop_never_repeats{"loop-never-repeats", Severity::Hint, "A loop whose back edge is unreachable.",
                              "It runs at most once. Compilers do this on purpose, to have something to break out of.",
                              R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %latch None
         OpBranch %done
%latch = OpLabel
         OpBranch %loop
 %done = OpLabel
         OpReturn)"};

const Rule constant_condition{"constant-condition", Severity::Hint, "A branch or switch on a constant.",
                              "One side is never taken. Specialization constants do not count.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %true %then %merge
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

void check_loops(const Context& context) {
  if (!context.is_well_formed()) return;
  const Flow& flow = context.flow;
  for (const BlockId block : flow.infinite_loops()) {
    const Inst merge = context.function.block(block).merge;
    context.report(infinite_loop, flow.node(block).is_loop_header() ? Span(merge) : context.function.label_span(block),
                   "the loop at {} never ends: no path from it breaks, returns or kills", context.name(block));
  }
  if (!context.is_on(loop_never_repeats)) return;
  for (const Edge edge : flow.back_edges())
    if (flow.node(edge.to).is_loop_header() && flow.reachable(edge.to) && !flow.reachable(edge.from))
      context
          .report(loop_never_repeats, opcode_span(context.function.block(edge.to).merge), "loop {} runs at most once",
                  context.name(edge.to))
          .note(context.function.edge_span(edge), "its back edge is unreachable");
}

std::optional<BlockId> constant_target(const Context& context, BlockId block) {
  const Terminator branch = context.function.terminator(block);
  const Constant subject = context.model.constant(branch.subject().id());
  const std::optional<uint64_t> value = subject.bits();
  if (!value) return std::nullopt;
  const auto targets = context.flow.targets(block);
  if (branch.inst.op() == Op::BranchConditional)
    return subject.type().is_bool() ? std::optional(targets[*value != 0 ? 0 : 1]) : std::nullopt;
  const std::optional<NumberType> number = subject.type().number();
  if (!number) return std::nullopt;
  for (size_t slot = 1; slot < targets.size(); ++slot) {
    const std::optional<uint64_t> literal = literal_bits(branch.literal(slot), *number);
    if (!literal) return std::nullopt;
    if (literal == value) return targets[slot];
  }
  return targets[0];
}

void check_constant_condition(const Context& context, BlockId block) {
  const Flow& flow = context.flow;
  if (!context.is_well_formed() || flow.targets(block).size() < 2 || !context.is_on(constant_condition) ||
      !flow.reachable(block))
    return;
  const std::optional<BlockId> taken = constant_target(context, block);
  if (!taken) return;
  const BlockList<BlockId> targets = flow.distinct_targets(block);
  std::vector<BlockId> others(targets.begin(), targets.end());
  std::erase(others, *taken);
  if (others.empty()) return;
  const Operand subject = context.function.terminator(block).subject();
  context
      .report(constant_condition, subject, "{} is a constant, so this always goes to {} and never to {}",
              context.name(subject.id()), context.name(*taken), context.function.names(others, ", "))
      .fix([block, target = *taken](Fixer& fixer) { offer_plain_branch(fixer, block, target, Safety::Unsafe); });
}

}  // namespace

extern const Topic idle_flow_topic{.rules = {&infinite_loop, &loop_never_repeats, &constant_condition},
                                   .instruction = {on_blocks<check_constant_condition>()},
                                   .section = {{check_loops, SectionHook::Reads::Graph}}};

}  // namespace spvflow
