#include <algorithm>

#include "analysis/model/values.h"
#include "rules/checks/checks.h"
#include "rules/fixes/blocks.h"
#include "rules/fixes/removal.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::missing_label{"missing-label", Severity::Error, "A function whose code does not start with a label.",
                               "Every instruction of a function stands in a block, and a block starts with OpLabel.",
                               R"(
OpStore %out %one
OpReturn)"};

const Rule rule::missing_terminator{"missing-terminator", Severity::Error,
                                    "A block that does not end in a branch, a return or the like.",
                                    "Control never falls from one block into the next.", R"(
%entry = OpLabel
         OpStore %out %one
 %next = OpLabel
         OpReturn)"};

const Rule rule::code_after_terminator{
    "code-after-terminator", Severity::Error, "Instructions between a block's terminator and the next label.",
    "They are in no block. They are left over, or belong above the terminator, or have lost their label.", R"(
%entry = OpLabel
         OpReturn
         OpStore %out %one)"};

const Rule rule::unclosed_function{"unclosed-function", Severity::Error, "A function with no OpFunctionEnd.",
                                   "Functions do not nest, and the module cannot end inside one.", R"(
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpReturn)"};

const Rule rule::misplaced_instruction{
    "misplaced-instruction", Severity::Error, "Code outside a function, or a declaration inside one.",
    "Types, constants, names and decorations come before the first function, parameters directly after their "
    "OpFunction, and all that executes in a block.",
    R"(
%entry = OpLabel
  %two = OpConstant %int 2
         OpReturn)"};

const Rule rule::misplaced_variable{"misplaced-variable", Severity::Error, "A local variable below other instructions.",
                                    "All of a function's variables come first in its first block.", R"(
%entry = OpLabel
         OpStore %out %one
 %temp = OpVariable %local Function
         OpReturn)"};

const Rule rule::misplaced_phi{
    "misplaced-phi", Severity::Error, "An OpPhi below other instructions, or in the first block.",
    "Phis take their values on entry to the block, so they come first. The first block has no parent to choose by.", R"(
%entry = OpLabel
         OpBranch %next
 %next = OpLabel
         OpStore %out %one
    %x = OpPhi %int %one %entry
         OpReturn)"};

namespace {

// Instructions that may stand between a function's blocks, or that may be anything.
bool floats(Inst inst) {
  if (inst.is(trait::extended)) return set_of(inst).debug_info || inst.damaged();
  return inst.is(trait::line) || inst.op() <= Op::PlainText;
}

bool keeps_block_start(Inst inst) {
  if (inst.is(trait::extended)) return inst.damaged() || (set_of(inst).debug_info && !set_of(inst).non_semantic);
  return inst.is(trait::line) || inst.op() <= Op::PlainText || inst.damaged();
}

bool is_declaration(Inst inst) {
  return inst.is(trait::type | trait::setting | trait::annotation) ||
         (inst.is(trait::constant) && !inst.is(trait::graph));
}

bool needs_function(Inst inst) {
  if (inst.is(trait::variable)) return inst.sound() && inst.operand_span(1).text() == "Function";
  if (!inst.is(trait::extended)) return inst.is(trait::needs_block);
  const ExtendedSet set = set_of(inst);
  return !set.instructions.empty() && !set.non_semantic && !set.debug_info;
}

// The first and last of `range` that `matter`.
template <class Matters>
std::pair<Inst, Inst> ends_of(InstRange range, Matters matters) {
  std::pair<Inst, Inst> ends;
  for (const Inst inst : range)
    if (matters(inst)) ends = {ends.first ? ends.first : inst, inst};
  return ends;
}

void offer_label(Fixer& fixer, Inst first, Id lost) {
  const Function& function = fixer.function();
  Patch& patch = fixer.offer(lost ? "Start the block " + function.name(lost) + " here" : "Start a block here",
                             Safety::Unsafe, lost ? Proof::Compare : Proof::Confirm);
  patch.insert_before(first,
                      (lost ? function.name(lost) : patch.fresh_id("%block", fixer.typical_id())) + " = OpLabel");
}

void check_outside_functions(Context& context) {
  const InstRange code = context.section.code;
  if (context.section.traits & trait::graph) return;
  const bool below_functions = &context.section != context.section.module.sections().front().get();
  const auto executes = [&](Inst inst) {
    return !inst.damaged() && (needs_function(inst) || (below_functions && inst.op() == Op::Undef));
  };
  const auto [first, last] = ends_of(code, executes);
  if (!first) return;
  // A line that could not be read may have been the OpFunction.
  if (ends_of({code.first, first}, [](Inst inst) { return inst.op() <= Op::PlainText; }).first) return;
  context.structure_holds = false;
  if (first == last && first.op() == Op::FunctionEnd) {
    context.report(rule::misplaced_instruction, first.span(), "there is no function for this OpFunctionEnd to close")
        .fix([stray = first](Fixer& fixer) { fixer.offer("Remove the OpFunctionEnd", Safety::Safe).remove(stray); });
    return;
  }
  Finding& finding = context.report(
      rule::misplaced_instruction, first.span(), "this {} must be in a block of a function{}", name_of(first.op()),
      last.op() == Op::FunctionEnd ? "; an OpFunction is missing above, or an OpFunctionEnd came too early" : "");
  if (last != first) finding.note(last.span(), "the code outside functions runs to here");
}

void check_function_start(Context& context) {
  const Function& function = context.function;
  const Inst stop = function.size() > 0 ? function.block(Graph::entry).label : Inst();
  const InstRange head{function.declaration().next(), stop};
  const auto [first, last] = ends_of(head, [](Inst inst) {
    return !floats(inst) && inst.op() != Op::FunctionParameter && inst.op() != Op::FunctionEnd;
  });
  if (!first) return;
  context.structure_holds = false;
  if (ends_of({head.first, first.next()}, [](Inst inst) { return inst.op() <= Op::PlainText || inst.damaged(); }).first)
    return;
  const auto lost = context.claim_lost_label();
  context.report(rule::missing_label, first.span(), "the code of {} must start with an OpLabel", function.name())
      .fix([start = first, id = lost ? lost->id : Id()](Fixer& fixer) { offer_label(fixer, start, id); });
}

void check_after_terminator(Context& context, BlockId id) {
  const Block& block = context.function.block(id);
  const InstRange tail{block.terminator.next(), block.stop};
  const auto [first, last] = ends_of(tail, [&](Inst inst) { return !floats(inst) && inst != block.merge; });
  if (!first || block.terminator.damaged() || context.flow.node(id).merge_unknown || first.damaged()) return;
  // With no OpFunctionEnd, what follows the last block was never meant to be in the function.
  if (!block.stop && !last.is(trait::terminator)) return;
  const auto lost = last.is(trait::terminator) ? context.claim_lost_label() : std::nullopt;
  Finding& finding =
      context.report(rule::code_after_terminator, first.span().through(last.span()),
                     "this code follows the terminator of {}, so it is in no block; {}", context.name(id),
                     lost ? fmt::format("the label {} is missing above it", context.name(lost->id))
                     : last.is(trait::terminator) ? "remove it or give it a label"
                                                  : "remove it or move it up");
  finding.note(block.terminator.span(), "the block ends here");
  if (lost) finding.note(lost->inst.operand_span(lost->operand), "no block has this label");
  finding.fix([id, start = first, end = last, label = lost ? lost->id : Id()](Fixer& fixer) {
    // Code that has no terminator of its own may have been meant for this block.
    const bool may_belong = !end.is(trait::terminator);
    if (!label) {
      Removal removal(fixer,
                      fixer.offer("Remove the code after the terminator", may_belong ? Safety::Unsafe : Safety::Safe));
      removal.remove(start, end);
      // Code that is still in use is not left over, and the proof then turns this fix down.
      removal.mend_references([](const Use& use) { return !use.inst.is(trait::annotation); });
    }
    if (!may_belong) return offer_label(fixer, start, label);
    const Block& own = fixer.function().block(id);
    const Inst closing = own.merge && own.merge.comes_before(own.terminator) ? own.merge : own.terminator;
    fixer.offer(fmt::format("Move the code above the {}", name_of(closing.op())), Safety::Unsafe)
        .move_after(fixer.function().section().previous(closing), start, end);
  });
}

void report_out_of_place(Context& context, Inst inst, BlockId id, Inst intruder) {
  const Function& function = context.function;
  const bool phi = inst.op() == Op::Phi;
  if (phi && id == Graph::entry) {
    if (context.flow.predecessors(id).empty())
      context.report(rule::misplaced_phi, inst.opcode_span(),
                     "the first block has no predecessors, so it can have no OpPhi");
    return;
  }
  Finding& finding = phi ? context.report(rule::misplaced_phi, inst.opcode_span(),
                                          "an OpPhi must come before all other instructions of {}", context.name(id))
                         : context.report(rule::misplaced_variable, inst.opcode_span(),
                                          "a variable must come before all other instructions of the first block, {}",
                                          context.name(Graph::entry));
  if (intruder) finding.note(intruder.span(), "this comes before it");
  // All that the same intruder displaces move together.
  std::vector<Inst> moved;
  for (const Inst later : InstRange{inst, function.block(id).stop})
    if (phi ? later.op() == Op::Phi : later.is(trait::variable)) moved.push_back(later);
  for (const Inst other : std::span(moved).subspan(1)) finding.note(other.opcode_span(), "so must this one");
  finding.fix([moved, phi, home = phi ? id : Graph::entry](Fixer& fixer) {
    Inst anchor = fixer.function().block(home).label;
    while (anchor.next() && (phi ? anchor.next().op() == Op::Phi : anchor.next().is(trait::variable))) ++anchor;
    // A variable with an initialiser is set once on entry, wherever it was written.
    Patch& patch = fixer.offer(
        fmt::format("Move {} to the top of {}", fixer.function().name(moved[0].result()), fixer.function().name(home)),
        Safety::Safe);
    for (const Inst one : moved) patch.move_after(anchor, one, one);
  });
}

void check_block(Context& context, BlockId id) {
  const Block& block = context.function.block(id);
  Inst intruder;
  bool reported_phi = false;
  bool reported_variable = false;
  for (const Inst inst : InstRange{block.label.next(), block.terminator ? block.terminator : block.stop}) {
    if (inst.op() == Op::Phi) {
      if ((intruder || id == Graph::entry) && !std::exchange(reported_phi, true))
        report_out_of_place(context, inst, id, intruder);
    } else if (inst.is(trait::variable) && (intruder || id != Graph::entry)) {
      if (!std::exchange(reported_variable, true)) report_out_of_place(context, inst, id, intruder);
    } else if ((is_declaration(inst) || inst.op() == Op::FunctionParameter) && !inst.damaged()) {
      context.report(rule::misplaced_instruction, inst.opcode_span(), "{} cannot stand in a block; it belongs {}",
                     name_of(inst.op()),
                     inst.op() == Op::FunctionParameter ? "directly after the OpFunction" : "above the first function");
    } else if (!intruder && !inst.is(trait::variable) && inst != block.merge && !keeps_block_start(inst)) {
      intruder = inst;
    }
  }
  if (block.terminator) {
    if (block.terminator.next() != block.stop) check_after_terminator(context, id);
    return;
  }
  const Inst last = context.function.last(id);
  if (last.op() <= Op::PlainText || last.damaged() || (block.stop && block.stop.damaged())) return;
  Finding& finding =
      context.report(rule::missing_terminator, last.span(),
                     "block {} ends here without a terminator, such as OpBranch or OpReturn", context.name(id));
  if (last != block.label) finding.note(context.function.label_span(id), "the block starts here");
  finding.fix([id](Fixer& fixer) { offer_terminators(fixer, id); });
}

void check_function_end(Context& context) {
  const Function& function = context.function;
  if (context.section.chunks.back()->closes_function()) return;
  const Inst last = context.section.previous({});
  const Inst terminator = function.size() > 0 ? function.block(BlockId(function.size() - 1)).terminator : Inst();
  // A line that could not be read may have been the OpFunctionEnd.
  if (last.op() <= Op::PlainText) return;
  const Inst anchor = terminator ? terminator : last;
  context
      .report(rule::unclosed_function, anchor.span(), "function {} needs an OpFunctionEnd after this", function.name())
      .note(function.declaration().head_span(), "it starts here")
      .fix([anchor](Fixer& fixer) {
        fixer.offer("Add OpFunctionEnd", Safety::Safe).insert_after(anchor, "OpFunctionEnd");
      });
}

}  // namespace

void check_block_layout(Context& context, BlockId block) {
  if (context.section.is_function() && context.section.code.first == context.section.first())
    check_block(context, block);
}

void check_layout(Context& context) {
  if (context.function.is_opaque()) return;
  if (!context.section.is_function()) {
    if (!context.section.module.is_listing()) check_outside_functions(context);
    return;
  }
  if (context.section.code.first != context.section.first()) return;
  check_function_start(context);
  check_function_end(context);
}

}  // namespace spvflow
