
#include "analysis/blame/guesses.h"
#include "analysis/flow/strays.h"
#include "analysis/model/module_order.h"
#include "analysis/rewrite/evident_values.h"
#include "analysis/rewrite/removal.h"
#include "analysis/rewrite/variables.h"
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

const DiagnosticCode phi_in_first_block{misplaced_phi, "in-first-block"};
const DiagnosticCode phi_below_code{misplaced_phi, "below-code"};
const DiagnosticCode declaration_in_block{rule::misplaced_instruction, "in-block"};

bool keeps_block_start(const Model& model, Inst inst) {
  if (inst.is(trait::extended)) {
    const ExtendedSet set = model.set_of({inst});
    return inst.damaged() || (set.debug_info && !set.non_semantic);
  }
  return inst.is(trait::line) || !inst.known() || inst.damaged();
}

bool is_declaration(Inst inst) {
  if (inst.is(trait::needs_block | trait::variable)) return false;
  return inst.is(trait::type | trait::setting) || part_of(inst.op());
}

// spirv-val does not know these for declarations.
bool passes_in_block(Inst inst) {
  return name_of(inst).starts_with("OpTypeAvc") || name_of(inst).ends_with("ContinuedINTEL") ||
         inst.op() == Op::TypeVmeImageINTEL;
}

void offer_terminators(Fixer& fixer, BlockId block) {
  const Function& function = fixer.function();
  const Block& open = function.block(block);
  // A selection needs a condition, which is past guessing.
  if (open.merge && open.merge.op() == Op::SelectionMerge) return;
  const auto offer = [&](const std::string& terminator) {
    fixer.offer("End the block with " + terminator, Safety::Unsafe, Verification::Compare)
        .insert_after(function.last(block), terminator);
  };
  for (const BlockId target : guess_targets(function.flow(), block)) offer("OpBranch " + function.name(target));
  // Only where no other lost or unreadable branch may lead here.
  const auto& nodes = function.flow().graph().nodes;
  fixer.spend(nodes.size() / 16);
  if (!function.flow().reachable(block) && std::ranges::count(nodes, Exit::Unknown, &Node::exit) == 1)
    return offer("OpUnreachable");
  if (function.model().type(function.declaration().type()).is_void()) return offer("OpReturn");
  if (const Id result = evident_result(fixer.editor(), function, block))
    offer("OpReturnValue " + function.name(result));
}

// Whether each of the instructions is also in the block, above.
bool repeats_the_block(const Block& block, Stray code) {
  std::set<std::string_view> above;
  for (const Inst inst : InstRange{block.label, code.first}) above.insert(Span(inst).text());
  return !ends_of({code.first, code.last.next()}, [&](Inst inst) { return !above.contains(Span(inst).text()); });
}

// Unless it is a plain repeat, the code may be a block that lost its label, so the first fix keeps it.
void offer_homes_for(Fixer& fixer, BlockId id, Stray code, Id lost) {
  if (lost) return offer_label(fixer, code.first, lost);
  const Function& function = fixer.function();
  const Block& block = function.block(id);
  const auto remove = [&](Patch& patch) {
    Removal removal(patch);
    removal.remove(code.first, code.last);
    // Code that is still in use is not left over, and the verification then turns this fix down.
    removal.mend_references([](Operand use) { return !use.inst.is(trait::annotation); });
  };
  const bool only_jumps =
      !ends_of({code.first, code.last.next()}, [](Inst inst) { return !inst.is(trait::terminator | trait::merge); });
  if (repeats_the_block(block, code) && (only_jumps || function.flow().complete()))
    return remove(fixer.offer("Remove the repeated code after the terminator", Safety::Safe));

  const auto move_up = [&](Safety safety) {
    const Inst closing = block.merge && block.merge.comes_before(block.terminator) ? block.merge : block.terminator;
    fixer.offer(fmt::format("Move the code above the {}", name_of(closing)), safety)
        .move_after(function.section().previous(closing), code.first, code.last);
  };
  const bool has_terminator = code.last.is(trait::terminator);
  // Nothing could run without a value that is needed outside it.
  const auto is_needed = [&](Inst inst) {
    return std::ranges::any_of(fixer.uses(inst.result()), [&](Operand use) {
      return !Annotation::is_target(use) && (use.inst.comes_before(code.first) || code.last.comes_before(use.inst));
    });
  };
  const bool must_run = !has_terminator && ends_of({code.first, code.last.next()}, is_needed);
  if (must_run) move_up(Safety::Unsafe);
  if (has_terminator) {
    offer_label(fixer, code.first, {});
  } else {
    Patch& patch = fixer.offer("Keep the code as a block that nothing reaches", Safety::Unsafe);
    patch.insert_before(code.first, patch.fresh_id("%block", patch.typical_id()) + " = OpLabel")
        .insert_after(code.last, "OpUnreachable");
  }
  if (!has_terminator && !must_run) move_up(Safety::ChangesBehaviour);
  Patch& removal = fixer.offer_deletion("Remove the code after the terminator", Safety::Unsafe);
  remove(removal);
}

// All of the function's types and constants move together, since one may use another.
void offer_move_to_declarations(Fixer& fixer) {
  const Section& declarations = *fixer.module().sections().front();
  if (declarations.is_function() || declarations.code.empty()) return;
  Patch& patch = fixer.offer("Move the types and constants above the first function", Safety::Safe);
  for (const Inst inst : fixer.function().section().code) {
    fixer.spend(1);
    if (inst.is(trait::type | trait::constant)) patch.move_after(declarations.previous({}), inst, inst);
  }
}

void check_after_terminator(const Context& context, BlockId id) {
  const Block& block = context.function.block(id);
  const auto [first, last] = code_after_terminator(context.function, id);
  if (!first) return;
  const Operand lost = context.lost_labels.meant_for(first);
  Finding& finding =
      context.report(code_after_its_terminator, Span(first).through(last),
                     "this code follows the terminator of {}, so it is in no block; {}", context.name(id),
                     lost ? fmt::format("the label {} is missing above it", context.name(lost.id()))
                     : last.is(trait::terminator) ? "remove it or give it a label"
                                                  : "remove it or move it up");
  finding.note(block.terminator, "the block ends here");
  if (lost) finding.note(lost, "no block has this label");
  finding.fix([id, code = Stray{first, last}, label = lost ? lost.id() : Id()](Fixer& fixer) {
    offer_homes_for(fixer, id, code, label);
  });
}

void report_out_of_place(const Context& context, Inst inst, BlockId id, Inst intruder) {
  const Function& function = context.function;
  const bool phi = inst.op() == Op::Phi;
  if (phi && id == Graph::entry) {
    if (context.flow.predecessors(id).empty())
      context.report(phi_in_first_block, opcode_span(inst),
                     "the first block has no predecessors, so it can have no OpPhi");
    return;
  }
  Finding& finding = phi ? context.report(phi_below_code, opcode_span(inst),
                                          "an OpPhi must come before all other instructions of {}", context.name(id))
                         : context.report(misplaced_variable, opcode_span(inst),
                                          "a variable must come before all other instructions of the first block, {}",
                                          context.name(Graph::entry));
  if (intruder) finding.note(intruder, "this comes before it");
  // All that the same intruder displaces move together.
  std::vector<Inst> moved;
  for (const Inst later : InstRange{inst, function.block(id).stop})
    if (phi ? later.op() == Op::Phi : later.is(trait::variable)) moved.push_back(later);
  for (const Inst other : std::span(moved).subspan(1)) finding.note(opcode_span(other), "so must this one");
  finding.fix([moved, phi, home = phi ? id : Graph::entry](Fixer& fixer) {
    Inst anchor = fixer.function().block(home).label;
    // Past a few, any place among them will do.
    constexpr int most_passed = 64;
    for (int passed = 0; passed < most_passed && anchor.next() &&
                         (phi ? anchor.next().op() == Op::Phi : anchor.next().is(trait::variable));
         ++passed)
      ++anchor;

    Patch& patch = fixer.offer(
        fmt::format("Move {} to the top of {}", fixer.function().name(moved[0].result()), fixer.function().name(home)),
        Safety::Safe);
    if (!phi) patch.share_insertions();
    for (const Inst one : moved) {
      if (phi) {
        patch.move_after(anchor, one, one);
      } else {
        hoist_variable(patch, one, anchor);
      }
    }
  });
}

void check_block_layout(const Context& context, BlockId id) {
  if (!context.function.is_readable()) return;
  const Block& block = context.function.block(id);
  Inst intruder;
  bool reported_phi = false;
  bool reported_variable = false;
  // A hole may start another block, even the first of another function.
  const Inst hole = context.structure.holes().first_in(id);
  for (const Inst inst : InstRange{block.label.next(), block.terminator ? block.terminator : block.stop}) {
    if (hole && !inst.comes_before(hole)) break;
    if (intruder && inst.is(trait::needs_block) && !inst.is(trait::control_flow)) continue;
    if (inst.op() == Op::Phi) {
      if ((intruder || id == Graph::entry) && !std::exchange(reported_phi, true))
        report_out_of_place(context, inst, id, intruder);
    } else if (inst.is(trait::variable) && (intruder || id != Graph::entry)) {
      if (!std::exchange(reported_variable, true)) report_out_of_place(context, inst, id, intruder);
    } else if ((is_declaration(inst) || inst.op() == Op::FunctionParameter) && !inst.damaged()) {
      Finding& finding = context.report(
          declaration_in_block, opcode_span(inst), "{} cannot stand in a block; it belongs {}", name_of(inst),
          inst.op() == Op::FunctionParameter ? "directly after the OpFunction" : "above the first function");
      if (passes_in_block(inst)) finding.tolerate();
      if (inst.is(trait::type | trait::constant)) finding.fix(offer_move_to_declarations);
    } else if (!intruder && !inst.is(trait::variable) && inst != block.merge &&
               !keeps_block_start(context.model, inst)) {
      intruder = inst;
    }
  }
  if (block.terminator) return check_after_terminator(context, id);
  const Inst last = context.function.last(id);
  if (!last.known() || last.damaged() || (block.stop && block.stop.damaged())) return;
  Finding& finding =
      context.report(missing_terminator, last, "block {} ends here without a terminator, such as OpBranch or OpReturn",
                     context.name(id));
  if (last != block.label) finding.note(context.function.label_span(id), "the block starts here");
  finding.fix([id](Fixer& fixer) { offer_terminators(fixer, id); });
}

}  // namespace

extern const Topic block_layout_topic{
    .rules = {&missing_terminator, &code_after_its_terminator, &misplaced_variable, &misplaced_phi},
    .instruction = {on_blocks<check_block_layout>()}};

}  // namespace spvflow
