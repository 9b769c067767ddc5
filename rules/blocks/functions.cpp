
#include "analysis/flow/strays.h"
#include "analysis/model/module_order.h"
#include "rules/blocks/shared.h"
#include "rules/core/topic.h"

namespace spvflow {

const Rule rule::misplaced_instruction{
    "misplaced-instruction", Severity::Error, "Code outside a function, or a declaration inside one.",
    "Types, constants, names and decorations come before the first function, parameters directly after their "
    "OpFunction, and all that executes in a block.",
    R"(
%entry = OpLabel
  %two = OpConstant %int 2
         OpReturn)"};

void offer_label(Fixer& fixer, Inst first, Id lost) {
  const Function& function = fixer.function();
  Patch& patch = fixer.offer(lost ? "Start the block " + function.name(lost) + " here" : "Start a block here",
                             Safety::Unsafe, lost ? Verification::Compare : Verification::Confirm);
  patch.insert_before(first,
                      (lost ? function.name(lost) : patch.fresh_id("%block", patch.typical_id())) + " = OpLabel");
}

namespace {

const Rule missing_label{"missing-label", Severity::Error, "A function whose code does not start with a label.",
                         "Every instruction of a function stands in a block, and a block starts with OpLabel.",
                         R"(
OpStore %out %one
OpReturn)"};

const Rule unclosed_function{"unclosed-function", Severity::Error, "A function with no OpFunctionEnd.",
                             "Functions do not nest, and the module cannot end inside one.", R"(
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpReturn)"};

const DiagnosticCode stray_function_end{rule::misplaced_instruction, "stray-function-end"};
const DiagnosticCode code_outside_function{rule::misplaced_instruction, "outside-function"};

bool may_stand_outside_functions(Inst inst) {
  return inst.is(trait::line | trait::graph | trait::setting | trait::type) || part_of(inst.op()) ||
         is_one_of(inst.op(), Op::Undef, Op::PoisonKHR, Op::SamplerImageAddressingModeNV);
}

bool needs_function(const Model& model, Inst inst) {
  if (inst.is(trait::variable))
    return inst.sound() && names(Variable{inst}.storage_class(), spv::StorageClass::Function);
  // What a user's grammar adds may be a declaration, for all that its class tells.
  if (!inst.is(trait::extended))
    return inst.is(trait::needs_block) || (has(inst.op(), trait::known) && !may_stand_outside_functions(inst));
  const ExtendedSet set = model.set_of({inst});
  return !set.instructions.entries.empty() && !set.non_semantic && !set.debug_info;
}

void check_outside_functions(const Context& context) {
  const InstRange code = context.section.code;
  if (context.section.traits & trait::graph) return;
  const bool below_functions = !context.section.place.is_first;
  const auto executes = [&](Inst inst) {
    return !inst.is(trait::type | trait::annotation | trait::constant | trait::setting) && !inst.damaged() &&
           (needs_function(context.model, inst) || (below_functions && is_one_of(inst.op(), Op::Undef, Op::PoisonKHR)));
  };
  const auto [first, last] = ends_of(code, executes);
  if (!first) return;
  // A line that could not be read may have been the OpFunction.
  if (ends_of({code.first, first}, [](Inst inst) { return !inst.known(); }).first) return;

  if (first == last && first.op() == Op::FunctionEnd) {
    context.report(stray_function_end, first, "there is no function for this OpFunctionEnd to close")
        .fix([stray = first](Fixer& fixer) { fixer.offer("Remove the OpFunctionEnd", Safety::Safe).remove(stray); });
    return;
  }
  Finding& finding = context.report(
      code_outside_function, first, "this {} must be in a block of a function{}", name_of(first),
      last.op() == Op::FunctionEnd ? "; an OpFunction is missing above, or an OpFunctionEnd came too early" : "");
  if (last != first) finding.note(last, "the code outside functions runs to here");
}

void check_function_end(const Context& context) {
  const Function& function = context.function;
  if (context.section.chunks.back()->closes_function()) return;
  const Inst last = context.section.previous({});
  const Inst terminator = function.size() > 0 ? function.block(BlockId(function.size() - 1)).terminator : Inst();
  // A line that could not be read may have been the OpFunctionEnd.
  if (!last.known()) return;
  const Inst anchor = terminator ? terminator : last;
  context.report(unclosed_function, anchor, "function {} needs an OpFunctionEnd after this", function.name())
      .note(head_span(function.declaration()), "it starts here")
      .fix([anchor](Fixer& fixer) {
        // Else the rest of the function may be missing too.
        const bool is_finished = anchor.is(trait::terminator) && fixer.function().flow().complete();
        fixer.offer("Add OpFunctionEnd", is_finished ? Safety::Safe : Safety::Unsafe)
            .insert_after(anchor, "OpFunctionEnd");
      });
}

void check_function_start(const Context& context) {
  const Stray code = code_before_first_label(context.function);
  if (!code || may_follow_unread_label(context.function, code)) return;
  const Operand lost = context.lost_labels.meant_for(code.first);
  context.report(missing_label, code.first, "the code of {} must start with an OpLabel", context.function.name())
      .fix([code, id = lost ? lost.id() : Id()](Fixer& fixer) { offer_label(fixer, code.first, id); });
}

void check_function_layout(const Context& context) {
  if (context.function.is_readable()) {
    check_function_start(context);
    check_function_end(context);
  } else if (!context.section.is_function() && !context.function.is_opaque() &&
             context.facts.fidelity == Fidelity::Exact) {
    check_outside_functions(context);
  }
}

}  // namespace

extern const Topic function_layout_topic{.rules = {&rule::misplaced_instruction, &missing_label, &unclosed_function},
                                         .section = {{check_function_layout}}};

}  // namespace spvflow
