
#include "rules/core/topic.h"
#include "rules/syntax/shared.h"

namespace spvflow {

const Rule rule::bad_literal{
    "bad-literal", Severity::Error, "A number that is ill-formed or does not fit its type.",
    "A constant's literal takes the result type, a switch's the selector's type, and any other is a 32-bit unsigned integer.",
    R"(
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
 %int = OpTypeInt 32 1
%huge = OpConstant %int 3000000000)"};

namespace {

const DiagnosticCode constant_of_no_number{rule::bad_literal, "not-a-number-type"};
const DiagnosticCode too_many_cases{rule::instruction_too_long, "cases"};

// The encoder has found the literals that do not fit their types.
void check_constant_type(const Context& context, Inst inst) {
  const Defined type = context.model.definition(inst.type());
  if (inst.damaged() || !type.sound() || is_one_of(type.op(), Op::TypeInt, Op::TypeFloat) ||
      context.facts.fidelity == Fidelity::Approximate || (inst.raw() && !context.facts.is_binary))
    return;
  context
      .report(constant_of_no_number, result_type_of(inst), "{} needs a scalar integer or float type, and {} is an {}",
              name_of(inst), context.name(inst.type()), name_of(type))
      .note_definition(inst.type(), "defined here");
}

void check_case_count(const Context& context, Inst inst) {
  const size_t most_cases = context.target.options.max_switch_branches;
  if (const size_t cases = Terminator{inst}.target_count() - 1; cases > most_cases)
    context.report(too_many_cases, opcode_span(inst),
                   "this switch has {} cases; the limit is {} (--max-switch-branches)", cases, most_cases);
}

}  // namespace

extern const Topic literals_topic{
    .rules = {&rule::bad_literal},
    .instruction = {on({Op::Constant, Op::SpecConstant}, check_constant_type, Needs::Nothing),
                    on({Op::Switch}, check_case_count, Needs::SoundText)}};

}  // namespace spvflow
