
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

const DiagnosticCode merge_before_wrong_branch{misplaced_merge, "wrong-branch"};
const DiagnosticCode merge_apart_from_branch{misplaced_merge, "apart-from-branch"};
const DiagnosticCode second_merge{misplaced_merge, "second-merge"};
const DiagnosticCode loop_and_selection_merge{misplaced_merge, "loop-and-selection"};
const DiagnosticCode contradicted_dont_unroll{conflicting_loop_controls, "dont-unroll"};
const DiagnosticCode zero_iteration_multiple{conflicting_loop_controls, "zero-multiple"};

void check_loop_controls(const Context& context, Merge merge) {
  using enum spv::LoopControlMask;
  for (const auto& [other, name] :
       {std::pair(Unroll, "Unroll"), std::pair(PeelCount, "PeelCount"), std::pair(PartialCount, "PartialCount")})
    if (merge.has(DontUnroll) && merge.has(other)) {
      context.report(contradicted_dont_unroll, merge.controls(), "DontUnroll contradicts {}; keep one of them", name);
      return;
    }
  if (const Operand multiple = merge.iteration_multiple(); multiple && multiple.number() == 0U)
    context.report(zero_iteration_multiple, multiple, "IterationMultiple must be at least 1");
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
        merge_before_wrong_branch, opcode_span(merge), "{} goes before {}, not before {}", name_of(merge),
        loop ? "OpBranch or OpBranchConditional" : "OpBranchConditional or OpSwitch", name_of(terminator));
    offer_merge_removal(finding.note(terminator, "the block ends with this"), merge);
  } else if (const Inst next = merge.next(); next != terminator && (!next || (next.known() && !next.damaged()))) {
    context
        .report(merge_apart_from_branch, opcode_span(merge), "{} must come directly before the block's {}",
                name_of(merge), name_of(terminator))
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
  // Where it follows a merge of the other kind, that is the error.
  const Inst above = context.function.extra_merges().empty() ? Inst() : context.section.previous(block.merge);
  if (above && above.is(trait::merge) && above.op() != block.merge.op()) return;
  if (block.terminator && !block.terminator.damaged()) check_place(context, block);
}

// The loop keeps its header, and the selection gets the branch.
void offer_selection_block(Fixer& fixer, Inst loop, Inst selection) {
  const Function& function = fixer.function();
  const BlockId header = function.block_of(loop);
  Patch& patch = fixer.offer("Start a new block for the selection", Safety::Unsafe);
  const std::string label = patch.fresh_id("%body", patch.typical_id());
  if (selection.comes_before(loop)) patch.move_after(function.section().previous(selection), loop, loop);
  patch.insert_before(selection, "OpBranch " + label).insert_before(selection, label + " = OpLabel");
  for (const Operand use : fixer.uses(function.block(header).label.result()))
    if (use.inst.op() == Op::Phi) patch.replace(use, label);
}

void report_loop_and_selection(const Context& context, Inst earlier, Inst later) {
  const auto [loop, selection] = earlier.op() == Op::LoopMerge ? std::pair(earlier, later) : std::pair(later, earlier);
  context
      .report(loop_and_selection_merge, opcode_span(selection),
              "{} cannot start both a loop and a selection; the selection needs a block of its own",
              context.name(context.function.block_of(loop)))
      .note(loop, "the loop is declared here")
      .fix([merges = std::array{selection, loop}](Fixer& fixer) {
        offer_selection_block(fixer, merges[1], merges[0]);
        for (const Inst merge : merges)
          fixer.offer(fmt::format("Remove the {}", name_of(merge)), Safety::Unsafe).remove(merge);
      });
}

void check_extra_merges(const Context& context) {
  if (context.function.is_opaque()) return;
  for (const Inst extra : context.function.extra_merges()) {
    if (extra.damaged()) continue;
    const Inst last = context.function.block(context.function.block_of(extra)).merge;
    if (last.op() != extra.op() && !last.damaged()) {
      report_loop_and_selection(context, extra, last);
    } else {
      offer_merge_removal(context.report(second_merge, opcode_span(extra),
                                         "a block has at most one merge instruction, and another follows this one"),
                          extra);
    }
  }
}

}  // namespace

extern const Topic merge_instructions_topic{.rules = {&misplaced_merge, &conflicting_loop_controls},
                                            .instruction = {on_blocks<check_merge_instruction>()},
                                            .section = {{check_extra_merges}}};

}  // namespace spvflow
