#include <bit>

#include "rules/checks/checks.h"
#include "rules/fixes/fixer.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::misplaced_merge{
    "misplaced-merge", Severity::Error, "A merge instruction that is not directly before a branch of its kind.",
    "OpLoopMerge goes directly before OpBranch or OpBranchConditional, and OpSelectionMerge directly before "
    "OpBranchConditional or OpSwitch. Not even OpLine may come between.",
    R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpStore %out %one
         OpBranchConditional %cond %then %merge
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule rule::conflicting_loop_controls{
    "conflicting-loop-controls", Severity::Error, "Loop controls that contradict each other.",
    "DontUnroll excludes Unroll, PeelCount and PartialCount, and IterationMultiple cannot be zero.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %loop Unroll|DontUnroll
         OpBranchConditional %cond %loop %done
 %done = OpLabel
         OpReturn)"};

namespace {

void check_loop_controls(Context& context, Inst merge) {
  const uint32_t mask = merge.number(2).value_or(0);
  if (mask == 0 || merge.chunk().is_listing) return;
  const auto controls = grammar::opcode(Op::LoopMerge).operands[2].kind().enumerants;
  const auto bit = [&](std::string_view name) { return grammar::find(controls, name)->number; };
  for (const std::string_view other : {"Unroll", "PeelCount", "PartialCount"})
    if ((mask & bit("DontUnroll")) != 0 && (mask & bit(other)) != 0) {
      context.report(rule::conflicting_loop_controls, merge.operand_span(2),
                     "DontUnroll contradicts {}; keep one of them", other);
      return;
    }
  const uint32_t with_parameter = bit("DependencyLength") | bit("MinIterations") | bit("MaxIterations");
  const size_t multiple = 3 + static_cast<size_t>(std::popcount(mask & with_parameter));
  if ((mask & bit("IterationMultiple")) != 0 && merge.number(multiple) == 0U)
    context.report(rule::conflicting_loop_controls, merge.operand_span(multiple),
                   "IterationMultiple must be at least 1");
}

void offer_merge_removal(Finding& finding, Inst merge) {
  finding.fix([merge](Fixer& fixer) {
    fixer.offer(fmt::format("Remove this {}", name_of(merge.op())), Safety::Unsafe).remove(merge);
  });
}

void check_place(Context& context, const Block& block) {
  const Inst merge = block.merge;
  const Inst terminator = block.terminator;
  const bool loop = merge.op() == Op::LoopMerge;
  if (terminator.op() != Op::BranchConditional && terminator.op() != (loop ? Op::Branch : Op::Switch)) {
    Finding& finding = context.report(
        rule::misplaced_merge, merge.opcode_span(), "{} goes before {}, not before {}", name_of(merge.op()),
        loop ? "OpBranch or OpBranchConditional" : "OpBranchConditional or OpSwitch", name_of(terminator.op()));
    offer_merge_removal(finding.note(terminator.span(), "the block ends with this"), merge);
  } else if (const Inst next = merge.next();
             next != terminator && (!next || (next.op() > Op::PlainText && !next.damaged()))) {
    context
        .report(rule::misplaced_merge, merge.opcode_span(), "{} must come directly before the block's {}",
                name_of(merge.op()), name_of(terminator.op()))
        .note(terminator.span(), "directly before this")
        .fix([merge, terminator](Fixer& fixer) {
          fixer
              .offer(fmt::format("Move the {} to just before the {}", name_of(merge.op()), name_of(terminator.op())),
                     Safety::Safe)
              .move_after(fixer.function().section().previous(terminator), merge, merge);
        });
  }
}

}  // namespace

void check_merge_instruction(Context& context, BlockId id) {
  const Block& block = context.function.block(id);
  if (!block.merge || block.merge.damaged()) return;
  if (context.flow.node(id).merge_unknown)
    for (size_t operand = 0; is_label_operand(block.merge, operand); ++operand)
      check_label_operand(context, block.merge, operand);
  if (block.merge.op() == Op::LoopMerge && block.merge.sound()) check_loop_controls(context, block.merge);
  if (block.terminator && !block.terminator.damaged()) check_place(context, block);
}

void check_extra_merges(Context& context) {
  if (context.function.is_opaque()) return;
  for (const Inst extra : context.function.extra_merges())
    if (!extra.damaged())
      offer_merge_removal(context.report(rule::misplaced_merge, extra.opcode_span(),
                                         "a block has at most one merge instruction, and another follows this one"),
                          extra);
}

}  // namespace spvflow
