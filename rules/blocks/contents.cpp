
#include "analysis/blame/guesses.h"
#include "analysis/flow/strays.h"
#include "analysis/rewrite/removal.h"
#include "rules/blocks/shared.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule missing_terminator{"missing-terminator", Severity::Error,
                              "A block that does not end in a branch, a return or the like.",
                              "Control never falls from one block into the next.", R"(
%entry = OpLabel
         OpStore %out %one
 %next = OpLabel
         OpReturn)"};

const Rule code_after_its_terminator{
    "code-after-terminator", Severity::Error, "Instructions between a block's terminator and the next label.",
    "They are in no block. They are left over, or belong above the terminator, or have lost their label.", R"(
%entry = OpLabel
         OpReturn
         OpStore %out %one)"};

const Rule misplaced_variable{"misplaced-variable", Severity::Error, "A local variable below other instructions.",
                              "All of a function's variables come first in its first block.", R"(
%entry = OpLabel
         OpStore %out %one
 %temp = OpVariable %local Function
         OpReturn)"};

const Rule misplaced_phi{
    "misplaced-phi", Severity::Error, "An OpPhi below other instructions, or in the first block.",
    "Phis take their values on entry to the block, so they come first. The first block has no parent to choose by.", R"(
%entry = OpLabel
         OpBranch %next
 %next = OpLabel
         OpStore %out %one
    %x = OpPhi %int %one %entry
         OpReturn)"};

bool keeps_block_start(const Model& model, Inst inst) {
  if (inst.is(trait::extended)) {
    const ExtendedSet set = model.set_of({inst});
    return inst.damaged() || (set.debug_info && !set.non_semantic);
  }
  return inst.is(trait::line) || !inst.known() || inst.damaged();
}

bool is_declaration(Inst inst) {
  return inst.is(trait::type | trait::setting | trait::annotation) ||
         (inst.is(trait::constant) && !inst.is(trait::graph));
}

void offer_terminators(Fixer& fixer, BlockId block) {
  const Function& function = fixer.function();
  const Block& open = function.block(block);
  // A selection needs a condition, which is past guessing.
  if (open.merge && open.merge.op() == Op::SelectionMerge) return;
  const auto offer = [&](const std::string& terminator) {
    fixer.offer("End the block with " + terminator, Safety::Unsafe, Proof::Compare)
        .insert_after(function.last(block), terminator);
  };
  for (const BlockId target : guess_targets(function.flow(), block)) offer("OpBranch " + function.name(target));
  const Inst declaration = function.declaration();
  offer(declaration && function.model().type(declaration.type()).is_void() && function.flow().reachable(block)
            ? "OpReturn"
            : "OpUnreachable");
}

void check_after_terminator(const Context& context, BlockId id) {
  const Block& block = context.function.block(id);
  const auto [first, last] = code_after_terminator(context.function, id);
  if (!first) return;
  const Operand lost = context.lost_labels.meant_for(first);
  Finding& finding =
      context.report(code_after_its_terminator, first.span().through(last.span()),
                     "this code follows the terminator of {}, so it is in no block; {}", context.name(id),
                     lost ? fmt::format("the label {} is missing above it", context.name(lost.id()))
                     : last.is(trait::terminator) ? "remove it or give it a label"
                                                  : "remove it or move it up");
  finding.note(block.terminator.span(), "the block ends here");
  if (lost) finding.note(lost.span(), "no block has this label");
  finding.fix([id, start = first, end = last, label = lost ? lost.id() : Id()](Fixer& fixer) {
    // Code that has no terminator of its own may have been meant for this block.
    const bool may_belong = !end.is(trait::terminator);
    if (!label) {
      Removal removal(fixer.offer("Remove the code after the terminator", may_belong ? Safety::Unsafe : Safety::Safe));
      removal.remove(start, end);
      // Code that is still in use is not left over, and the proof then turns this fix down.
      removal.mend_references([](Operand use) { return !use.inst.is(trait::annotation); });
    }
    if (!may_belong) return offer_label(fixer, start, label);
    const Block& own = fixer.function().block(id);
    const Inst closing = own.merge && own.merge.comes_before(own.terminator) ? own.merge : own.terminator;
    fixer.offer(fmt::format("Move the code above the {}", name_of(closing.op())), Safety::Unsafe)
        .move_after(fixer.function().section().previous(closing), start, end);
  });
}

void report_out_of_place(const Context& context, Inst inst, BlockId id, Inst intruder) {
  const Function& function = context.function;
  const bool phi = inst.op() == Op::Phi;
  if (phi && id == Graph::entry) {
    if (context.flow.predecessors(id).empty())
      context.report(misplaced_phi, inst.opcode_span(), "the first block has no predecessors, so it can have no OpPhi");
    return;
  }
  Finding& finding = phi ? context.report(misplaced_phi, inst.opcode_span(),
                                          "an OpPhi must come before all other instructions of {}", context.name(id))
                         : context.report(misplaced_variable, inst.opcode_span(),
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

void check_block_layout(const Context& context, BlockId id) {
  if (!context.function.is_readable()) return;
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
    } else if (!intruder && !inst.is(trait::variable) && inst != block.merge &&
               !keeps_block_start(context.model, inst)) {
      intruder = inst;
    }
  }
  if (block.terminator) return check_after_terminator(context, id);
  const Inst last = context.function.last(id);
  if (!last.known() || last.damaged() || (block.stop && block.stop.damaged())) return;
  Finding& finding =
      context.report(missing_terminator, last.span(),
                     "block {} ends here without a terminator, such as OpBranch or OpReturn", context.name(id));
  if (last != block.label) finding.note(context.function.label_span(id), "the block starts here");
  finding.fix([id](Fixer& fixer) { offer_terminators(fixer, id); });
}

}  // namespace

extern const Topic block_layout_topic{
    .rules = {&missing_terminator, &code_after_its_terminator, &misplaced_variable, &misplaced_phi},
    .check_block = check_block_layout};

}  // namespace spvflow
