#include "rules/structure/construct_rules.h"

namespace spvflow {

const Rule rule::branch_to_first_block{
    "branch-to-first-block", Severity::Error, "A branch to the first block of a function.",
    "The first block runs exactly once. A loop at the start of a function needs a block before it.", R"(
%loop = OpLabel
        OpLoopMerge %done %loop None
        OpBranchConditional %cond %loop %done
%done = OpLabel
        OpReturn)"};

const Rule rule::shared_merge_block{
    "shared-merge-block", Severity::Error, "A block that two headers name as their merge block.",
    "Each construct ends at a block of its own, even where that block only branches on to the next.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %inner %merge
%inner = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule rule::bad_loop_merge{
    "bad-loop-merge", Severity::Error, "An OpLoopMerge whose merge block is not where the loop ends.",
    "The merge block is where every break goes. It lies outside the loop, and is reached only through the header.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %body %latch None
         OpBranchConditional %cond %body %done
 %body = OpLabel
         OpBranch %latch
%latch = OpLabel
         OpBranch %loop
 %done = OpLabel
         OpReturn)"};

const Rule rule::bad_selection_merge{
    "bad-selection-merge", Severity::Error, "An OpSelectionMerge whose merge block is not where the arms meet.",
    "The merge block is reached only through the header, and has no part in an enclosing construct's structure.", R"(
%entry = OpLabel
         OpSelectionMerge %else None
         OpBranchConditional %cond %then %else
 %then = OpLabel
         OpBranch %merge
 %else = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule rule::bad_continue_target{
    "bad-continue-target", Severity::Error, "An OpLoopMerge whose continue target does not lead to the back edge.",
    "Every path to the back edge passes the continue target, and every path from the continue target takes the back-edge block.",
    R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %body None
         OpBranch %body
 %body = OpLabel
         OpBranchConditional %cond %latch %done
%latch = OpLabel
         OpBranch %loop
 %done = OpLabel
         OpReturn)"};

const Rule rule::missing_selection_merge{
    "missing-selection-merge", Severity::Error, "A switch or a two-way branch with no OpSelectionMerge.",
    "In a shader, invocations that part must be told where they meet again. A conditional break, continue or back edge needs no merge.",
    R"(
%entry = OpLabel
         OpBranchConditional %cond %then %merge
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule rule::back_edge_to_non_loop{
    "back-edge-to-non-loop", Severity::Error, "A branch that closes a cycle at a block with no OpLoopMerge.",
    "In a shader every cycle, even in dead code, goes through the header of a loop.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %latch None
         OpBranch %test
 %test = OpLabel
         OpBranchConditional %cond %latch %done
%latch = OpLabel
         OpBranch %test
 %done = OpLabel
         OpReturn)"};

const Rule rule::missing_loop_merge{
    "missing-loop-merge", Severity::Error, "A loop whose header has no OpLoopMerge.",
    "In a shader, the block that a back edge goes to declares the loop's merge block and continue target.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpBranchConditional %cond %latch %done
%latch = OpLabel
         OpBranch %loop
 %done = OpLabel
         OpReturn)"};

const Rule rule::irreducible_cycle{
    "irreducible-cycle", Severity::Error, "A cycle that can be entered at more than one block.",
    "A loop has one header, so no OpLoopMerge can declare it. `spvflow structurize` gives it a header that chooses the entry by a flag.",
    R"(
%entry = OpLabel
         OpSelectionMerge %done None
         OpBranchConditional %cond %ping %pong
 %ping = OpLabel
         OpBranch %pong
 %pong = OpLabel
         OpBranchConditional %cond %ping %done
 %done = OpLabel
         OpReturn)"};

const Rule rule::missing_back_edge{
    "missing-back-edge", Severity::Error, "A loop header that nothing branches back to.",
    "A loop has exactly one back edge, even if it never repeats: its continue target then holds just that branch.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %latch None
         OpBranch %done
%latch = OpLabel
         OpUnreachable
 %done = OpLabel
         OpReturn)"};

const Rule rule::multiple_back_edges{
    "multiple-back-edges", Severity::Error, "A loop header that several blocks branch back to.",
    "A loop has exactly one back edge. A `continue` goes to the continue target, not to the header.", R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
         OpLoopMerge %done %latch None
         OpBranchConditional %cond %body %done
 %body = OpLabel
         OpSelectionMerge %rest None
         OpBranchConditional %cond %skip %rest
 %skip = OpLabel
         OpBranch %loop
 %rest = OpLabel
         OpBranch %latch
%latch = OpLabel
         OpBranch %loop
 %done = OpLabel
         OpReturn)"};

const Rule rule::bad_construct_entry{
    "bad-construct-entry", Severity::Error, "A branch into the middle of a construct.",
    "A construct is entered only at its header, and a continue target only from its own loop.", R"(
%entry = OpLabel
         OpBranch %body
 %loop = OpLabel
         OpLoopMerge %done %latch None
         OpBranch %body
 %body = OpLabel
         OpBranchConditional %cond %latch %done
%latch = OpLabel
         OpBranch %loop
 %done = OpLabel
         OpReturn)"};

const Rule rule::bad_construct_exit{
    "bad-construct-exit", Severity::Error, "A branch that leaves a construct in no structured way.",
    "A construct is left to its merge block, by a break from the innermost loop or switch, or by a continue of the innermost loop.",
    R"(
%entry = OpLabel
         OpSelectionMerge %outer None
         OpBranchConditional %cond %test %outer
 %test = OpLabel
         OpSelectionMerge %inner None
         OpBranchConditional %cond %then %inner
 %then = OpLabel
         OpBranch %outer
%inner = OpLabel
         OpBranch %outer
%outer = OpLabel
         OpReturn)"};

const Rule rule::bad_fallthrough{"bad-fallthrough", Severity::Error,
                                 "A case that falls into two cases, or two that fall into one.",
                                 "Fallthrough forms simple chains, as it does in C.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpSwitch %n %merge 1 %a 2 %b 3 %c
    %a = OpLabel
         OpBranch %c
    %b = OpLabel
         OpBranch %c
    %c = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule rule::case_out_of_order{
    "case-out-of-order", Severity::Error, "A case that falls into one that is not next in the OpSwitch.",
    "The operand list gives the order of fallthrough. A case that falls into an unlisted default is held to where the default falls.",
    R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpSwitch %n %merge 2 %b 1 %a
    %a = OpLabel
         OpBranch %b
    %b = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule rule::nesting_too_deep{"nesting-too-deep", Severity::Error, "Constructs nested more than 1,023 deep.",
                                  "This is a limit of the specification. Move the inner part into a function.", ""};

std::vector<const Rule*> construct_rules() {
  return {&rule::branch_to_first_block, &rule::shared_merge_block,  &rule::bad_loop_merge,
          &rule::bad_selection_merge,   &rule::bad_continue_target, &rule::missing_selection_merge,
          &rule::back_edge_to_non_loop, &rule::missing_loop_merge,  &rule::irreducible_cycle,
          &rule::missing_back_edge,     &rule::multiple_back_edges, &rule::bad_construct_entry,
          &rule::bad_construct_exit,    &rule::bad_fallthrough,     &rule::case_out_of_order,
          &rule::nesting_too_deep};
}

}  // namespace spvflow
