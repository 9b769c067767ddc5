
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule misplaced_merge{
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

const Rule conflicting_loop_controls{
    "conflicting-loop-controls", Severity::Error, "Loop controls that contradict each other.",
    "DontUnroll excludes Unroll, PeelCount and PartialCount, and IterationMultiple cannot be zero.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %loop Unroll|DontUnroll
         OpBranchConditional %cond %loop %done
 %done = OpLabel
         OpReturn)"};

void check_loop_controls(const Context& context, Merge merge) {
  using enum spv::LoopControlMask;
  for (const auto& [other, name] :
       {std::pair(Unroll, "Unroll"), std::pair(PeelCount, "PeelCount"), std::pair(PartialCount, "PartialCount")})
    if (merge.has(DontUnroll) && merge.has(other)) {
      context.report(conflicting_loop_controls, merge.controls(), "DontUnroll contradicts {}; keep one of them", name);
      return;
    }
  if (const Operand multiple = merge.iteration_multiple(); multiple && multiple.number() == 0U)
    context.report(conflicting_loop_controls, multiple, "IterationMultiple must be at least 1");
}

void offer_merge_removal(Finding& finding, Inst merge) {
  finding
      .fix([merge](Fixer& fixer) {
        fixer.offer(fmt::format("Remove this {}", name_of(merge)), Safety::Unsafe).remove(merge);
      })
      .blames(Cause::Kind::Structure);
}

void check_place(const Context& context, const Block& block) {
  const Inst merge = block.merge;
  const Inst terminator = block.terminator;
  const bool loop = merge.op() == Op::LoopMerge;
  if (terminator.op() != Op::BranchConditional && terminator.op() != (loop ? Op::Branch : Op::Switch)) {
    Finding& finding = context.report(
        misplaced_merge, opcode_span(merge), "{} goes before {}, not before {}", name_of(merge),
        loop ? "OpBranch or OpBranchConditional" : "OpBranchConditional or OpSwitch", name_of(terminator));
    offer_merge_removal(finding.note(terminator, "the block ends with this"), merge);
  } else if (const Inst next = merge.next(); next != terminator && (!next || (next.known() && !next.damaged()))) {
    context
        .report(misplaced_merge, opcode_span(merge), "{} must come directly before the block's {}", name_of(merge),
                name_of(terminator))
        .note(terminator, "directly before this")
        .fix([merge, terminator](Fixer& fixer) {
          fixer
              .offer(fmt::format("Move the {} to just before the {}", name_of(merge), name_of(terminator)),
                     Safety::Safe)
              .move_after(fixer.function().section().previous(terminator), merge, merge);
        })
        .blames(Cause::Kind::Structure);
  }
}

void check_merge_instruction(const Context& context, BlockId id) {
  const Block& block = context.function.block(id);
  if (!block.merge || block.merge.damaged()) return;
  if (block.merge.op() == Op::LoopMerge && block.merge.sound()) check_loop_controls(context, {block.merge});
  if (block.terminator && !block.terminator.damaged()) check_place(context, block);
}

void check_extra_merges(const Context& context) {
  if (context.function.is_opaque()) return;
  for (const Inst extra : context.function.extra_merges())
    if (!extra.damaged())
      offer_merge_removal(context.report(misplaced_merge, opcode_span(extra),
                                         "a block has at most one merge instruction, and another follows this one"),
                          extra);
}

}  // namespace

extern const Topic merge_instructions_topic{.rules = {&misplaced_merge, &conflicting_loop_controls},
                                            .instruction = {on_blocks<check_merge_instruction>()},
                                            .section = {{check_extra_merges}}};

}  // namespace spvflow
