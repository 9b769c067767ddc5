
#include "analysis/rewrite/evident_values.h"
#include "rules/core/flow_fixes.h"
#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule bad_condition_type{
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

const Rule unpaired_branch_weight{"unpaired-branch-weight", Severity::Error,
                                  "A conditional branch with one weight, or more than two.",
                                  "Weights come as a pair, one for each target, or not at all.", R"(
%entry = OpLabel
         OpSelectionMerge %merge None
         OpBranchConditional %cond %then %merge 9
 %then = OpLabel
         OpBranch %merge
%merge = OpLabel
         OpReturn)"};

const Rule return_type_mismatch{
    "return-type-mismatch", Severity::Error, "A return that does not match the function's type.",
    "OpReturn is for void functions. OpReturnValue gives a value of exactly the result type, and a pointer only where a capability allows it.",
    R"(
%entry = OpLabel
         OpReturnValue %one)"};

const Rule same_branch_targets{
    "same-branch-targets", Severity::Error, "A conditional branch whose two targets are the same, from SPIR-V 1.6.",
    "The version comes from `--target-env`, else from the `; Version:` comment. With neither, this is a warning.", R"(
%entry = OpLabel
         OpBranchConditional %cond %next %next
 %next = OpLabel
         OpReturn)"};

const DiagnosticCode condition_not_bool{bad_condition_type, "condition"};
const DiagnosticCode selector_not_integer{bad_condition_type, "selector"};
const DiagnosticCode return_lacks_value{return_type_mismatch, "missing-value"};
const DiagnosticCode return_has_value{return_type_mismatch, "unwanted-value"};
const DiagnosticCode return_of_other_type{return_type_mismatch, "other-type"};
const DiagnosticCode return_of_pointer{return_type_mismatch, "logical-pointer"};

// "has type %int" or "is an OpLabel, not a value"; empty where its type is `wanted` or cannot be known.
template <class Wanted>
std::string type_objection(const Context& context, Id value, Wanted wanted) {
  if (const Defined definition = context.model.definition(value);
      definition.sound() && (!definition.type_id() || definition.op() == Op::Function))
    return fmt::format("is an {}, not a value", name_of(definition));
  const Type type = context.model.type_of(value);
  return type && !wanted(type) ? "has type " + context.name(type.id()) : "";
}

void check_scrutinee(const Context& context, Operand subject, Op type_op, std::string_view requirement) {
  const std::string problem = type_objection(context, subject.id(), [&](Type type) { return type.op() == type_op; });
  if (problem.empty()) return;
  context
      .report(type_op == Op::TypeBool ? condition_not_bool : selector_not_integer, subject, "{}, and {} {}",
              requirement, context.name(subject.id()), problem)
      .note_definition(subject.id(), "defined here");
}

void check_weights(const Context& context, Terminator branch) {
  if (const auto weights = branch.weights(); !weights.empty() && weights.size() != 2)
    context.report(unpaired_branch_weight, weights.back(), "branch weights come as a pair, one for each target")
        .fix([branch](Fixer& fixer) {
          Patch& patch = fixer.offer("Remove the weights", Safety::Unsafe);
          for (const Operand weight : branch.weights()) patch.remove(weight);
        });
}

void check_distinct_targets(const Context& context, BlockId block, Terminator branch) {
  if (branch.target(0).id() != branch.target(1).id() || context.version.value_or(6) < 6) return;
  const BlockId target = context.function.labelled(branch.target(0).id());
  if (!target || context.structure.mended_flow().distinct_targets(block).size() > 1) return;
  Finding& finding =
      context.report(same_branch_targets, branch.target(1),
                     "both targets are {}, which SPIR-V 1.6 forbids; use OpBranch", context.name(target));
  finding.blames(Cause::Kind::EqualTargets)
      .may_follow_from({Cause::Kind::Definition, context.function.block(block).label.result()});
  if (!context.version) {
    finding.severity = Severity::Warning;
    finding.message += " (this module states no version)";
  }
  finding.fix([block, target](Fixer& fixer) { offer_plain_branch(fixer, block, target, Safety::Safe); });
  if (finding.severity == Severity::Error) finding.blames(Cause::Kind::Structure);
}

void check_return(const Context& context, Inst inst) {
  const Inst declaration = context.function.declaration();
  const Type returned = declaration && declaration.sound() ? context.model.type(declaration.type()) : Type();
  if (!returned) return;
  // Then the header is at fault, and either of its types may be the one meant.
  if (const Type signature = context.model.type(FunctionHeader{declaration}.function_type().id());
      signature.op() == Op::TypeFunction && signature.inner() && signature.inner() != returned &&
      context.facts.fidelity == Fidelity::Exact)
    return;
  const auto report = [&](const DiagnosticCode& as, Span span, const std::string& problem) -> Finding& {
    return context.report(as, span, "{} returns {}, {}", context.function.name(), context.name(returned.id()), problem)
        .note(FunctionHeader{declaration}.return_type(), "declared here");
  };
  const Operand value = Terminator{inst}.subject();
  if (inst.op() == Op::Return) {
    if (returned.is_void()) return;
    report(return_lacks_value, Span(inst), "so it needs OpReturnValue").fix([inst](Fixer& fixer) {
      const Function& function = fixer.function();
      if (const Id result = evident_result(fixer.editor(), function, function.block_of(inst)))
        fixer.offer("Return " + function.name(result), Safety::Unsafe)
            .replace(Span(inst), "OpReturnValue " + function.name(result));
    });
  } else if (returned.is_void()) {
    report(return_has_value, Span(inst), "so it needs OpReturn").fix([inst](Fixer& fixer) {
      fixer.offer("Return no value", Safety::Unsafe).replace(Span(inst), "OpReturn");
    });
  } else if (const std::string problem =
                 type_objection(context, value.id(), [&](Type type) { return type == returned; });
             !problem.empty()) {
    report(return_of_other_type, Span(value), fmt::format("but {} {}", context.name(value.id()), problem))
        .note_definition(value.id(), "defined here");
  } else if (const ValidatorOptions& options = context.target.options; is_logical_pointer(context.model, returned) &&
                                                                       !options.relax_logical_pointer &&
                                                                       !options.before_hlsl_legalization) {
    report(return_of_pointer, Span(value),
           "a pointer, which under Logical addressing needs the capability VariablePointers or "
           "VariablePointersStorageBuffer, or --relax-logical-pointer");
  }
}

void check_terminator(const Context& context, BlockId block) {
  const Terminator terminator = context.function.terminator(block);
  if (!terminator.inst || !terminator.inst.sound()) return;
  switch (terminator.inst.op()) {
    case Op::BranchConditional:
      check_scrutinee(context, terminator.subject(), Op::TypeBool, "a condition must be a scalar bool");
      check_weights(context, terminator);
      check_distinct_targets(context, block, terminator);
      break;
    case Op::Switch:
      check_scrutinee(context, terminator.subject(), Op::TypeInt, "a selector must be a scalar integer");
      break;
    case Op::Return:
    case Op::ReturnValue:
      // A hole may end this function and start another.
      if (!context.structure.holes().any()) check_return(context, terminator.inst);
      break;
    default: break;
  }
}

}  // namespace

extern const Topic terminators_topic{
    .rules = {&bad_condition_type, &unpaired_branch_weight, &return_type_mismatch, &same_branch_targets},
    .instruction = {on_blocks<check_terminator>()}};

}  // namespace spvflow
