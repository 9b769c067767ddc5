#include "analysis/model/values.h"
#include "rules/checks/checks.h"
#include "rules/fixes/blocks.h"
#include "rules/fixes/edges.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::target_not_label{"target-not-label", Severity::Error,
                                  "A branch or merge instruction that names something other than a block.",
                                  "Targets, merge blocks and continue targets are the results of OpLabel.", R"(
%entry = OpLabel
         OpBranch %one)"};

const Rule rule::bad_condition_type{
    "bad-condition-type", Severity::Error,
    "A condition that is not a scalar bool, or a selector that is not a scalar integer.",
    "SPIR-V converts nothing by itself. Compare an integer with zero, and reduce a vector with OpAny or OpAll.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %n %then %merge
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule rule::unpaired_branch_weight{"unpaired-branch-weight", Severity::Error,
                                        "A conditional branch with one weight, or more than two.",
                                        "Weights come as a pair, one for each target, or not at all.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge 9
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule rule::return_type_mismatch{
    "return-type-mismatch", Severity::Error, "A return that does not match the function's type.",
    "OpReturn is for void functions. OpReturnValue gives a value of exactly the result type, and a pointer only where a capability allows it.",
    R"(
%entry = OpLabel
         OpReturnValue %one)"};

const Rule rule::same_branch_targets{
    "same-branch-targets", Severity::Error, "A conditional branch whose two targets are the same, from SPIR-V 1.6.",
    "The version comes from `--target-env`, else from the `; Version:` comment. With neither, this is a warning.", R"(
%entry = OpLabel
         OpBranchConditional %cond %next %next
 %next = OpLabel
         OpReturn)"};

void check_label_operand(Context& context, Inst inst, size_t operand) {
  const Id id = inst.id(operand);
  const Definition& definition = context.definition(id);
  if (!definition.reliable() || definition.op == Op::Label || definition.inst().damaged()) return;
  context
      .report(rule::target_not_label, inst.operand_span(operand), "{} is an {}, and a block's label is needed here",
              context.name(id), name_of(definition.op))
      .note_definition(id, "defined here")
      .fix([use = Use{inst, static_cast<uint32_t>(operand)}](Fixer& fixer) { offer_other_ids(fixer, {use}); });
}

namespace {

// "has type %int" or "is an OpLabel, not a value"; empty where its type is `wanted` or cannot be known.
template <class Wanted>
std::string type_objection(Context& context, Id value, Wanted wanted) {
  const Inst inst = context.sound_definition(value);
  if (inst && !inst.type()) return fmt::format("is an {}, not a value", name_of(inst.op()));
  const Inst type = context.type_of(value);
  return type && !wanted(type) ? "has type " + context.name(type.result()) : "";
}

void check_scrutinee(Context& context, Inst inst, Op type_op, std::string_view requirement) {
  const std::string objection = type_objection(context, inst.id(0), [&](Inst type) { return type.op() == type_op; });
  if (objection.empty()) return;
  context
      .report(rule::bad_condition_type, inst.operand_span(0), "{}, and {} {}", requirement, context.name(inst.id(0)),
              objection)
      .note_definition(inst.id(0), "defined here");
}

void check_conditional(Context& context, BlockId block, Inst inst) {
  check_scrutinee(context, inst, Op::TypeBool, "a condition must be a scalar bool");
  if (const size_t count = inst.operands().size(); count != 3 && count != 5)
    context
        .report(rule::unpaired_branch_weight, inst.operand_span(count - 1),
                "branch weights come as a pair, one for each target")
        .fix([inst, count](Fixer& fixer) {
          fixer.offer("Remove the weights", Safety::Unsafe).remove_operands(inst, 3, count - 3);
        });
  const BlockId target = context.function.labelled(inst.id(1));
  if (inst.id(1) != inst.id(2) || !target || context.version.value_or(6) < 6) return;
  if (context.mended && context.mended->targets(block)[0] != context.mended->targets(block)[1]) return;
  Finding& finding =
      context.report(rule::same_branch_targets, inst.operand_span(2),
                     "both targets are {}, which SPIR-V 1.6 forbids; use OpBranch", context.name(target));
  if (!context.version) {
    finding.severity = Severity::Warning;
    finding.message += " (this module states no version)";
  }
  finding.fix([block, target](Fixer& fixer) { offer_plain_branch(fixer, block, target, Safety::Safe); });
}

void check_switch(Context& context, Inst inst) {
  constexpr size_t most_cases = 16383;
  check_scrutinee(context, inst, Op::TypeInt, "a selector must be a scalar integer");
  if (const size_t cases = target_count(inst) - 1; cases > most_cases)
    context.report(rule::instruction_too_long, inst.opcode_span(), "this switch has {} cases; the limit is {}", cases,
                   most_cases);
  const std::optional<NumberType> type = number_type(context.type_of(inst.id(0)));
  if (!type || type->kind == NumberType::Kind::Float) return;
  for (size_t operand = 2; operand < inst.operands().size(); operand += 2) check_literal(context, inst, operand, *type);
}

void check_return(Context& context, Inst inst) {
  const Inst declaration = context.function.declaration();
  const Inst returned = declaration && declaration.sound() ? context.sound_definition(declaration.type()) : Inst();
  if (!returned || !returned.is(trait::type)) return;
  const bool is_void = returned.op() == Op::TypeVoid;
  const auto report = [&](Span span, const std::string& problem) -> Finding& {
    return context
        .report(rule::return_type_mismatch, span, "{} returns {}, {}", context.function.name(),
                context.name(returned.result()), problem)
        .note(declaration.operand_span(0), "declared here");
  };
  if (inst.op() == Op::Return) {
    if (!is_void) report(inst.span(), "so it needs OpReturnValue");
  } else if (is_void) {
    report(inst.span(), "so it needs OpReturn").fix([inst](Fixer& fixer) {
      fixer.offer("Return no value", Safety::Unsafe).replace(inst.span(), "OpReturn");
    });
  } else if (const std::string objection =
                 type_objection(context, inst.id(0), [&](Inst type) { return type == returned; });
             !objection.empty()) {
    report(inst.operand_span(0), fmt::format("but {} {}", context.name(inst.id(0)), objection));
  } else if (is_forbidden_pointer(context, returned)) {
    report(
        inst.operand_span(0),
        "a pointer, which under Logical addressing needs the capability VariablePointers or VariablePointersStorageBuffer");
  }
}

}  // namespace

bool is_forbidden_pointer(const Context& context, Inst type) {
  const Facts& facts = context.facts;
  return (type.op() == Op::TypePointer || name_of(type.op()) == "OpTypeUntypedPointerKHR") &&
         facts.logical_addressing && !facts.variable_pointers && !facts.has_raw_settings &&
         !context.section.module.is_listing();
}

void check_terminator(Context& context, BlockId block) {
  const Inst inst = context.function.block(block).terminator;
  if (!inst || !inst.sound()) return;
  if (context.flow.node(block).exit == Exit::Unknown)
    for (size_t slot = 0; slot < target_count(inst); ++slot)
      check_label_operand(context, inst, target_operand(inst, slot));
  switch (inst.op()) {
    case Op::BranchConditional: check_conditional(context, block, inst); break;
    case Op::Switch: check_switch(context, inst); break;
    case Op::Return:
    case Op::ReturnValue: check_return(context, inst); break;
    default: break;
  }
}

}  // namespace spvflow
