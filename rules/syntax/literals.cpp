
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

void check_literal(const Context& context, Operand literal, const NumberType& type) {
  if (literal.kind() != TokenKind::Number) return;
  if (const ParsedNumber parsed = parse_number(literal.text(), type); !parsed.problem.empty())
    context.report(rule::bad_literal, literal.span(), "{}", parsed.problem);
}

namespace {

void check_constant_literals(const Context& context) {
  if (!(context.section.traits & trait::constant) || context.facts.fidelity == Fidelity::Approximate) return;
  for (const Inst inst : context.section.code) {
    if (!inst.is(trait::typed_literal) || inst.op() == Op::Switch || !inst.sound()) continue;
    if (const std::optional<NumberType> number = context.model.type(inst.type()).number()) {
      check_literal(context, NumberConstant{inst}.literal(), *number);
    } else if (const Defined type = context.model.definition(inst.type()); type.sound()) {
      context
          .report(rule::bad_literal, result_type_of(inst).span(),
                  "{} needs a scalar integer or float type, and {} is an {}", name_of(inst.op()),
                  context.name(inst.type()), name_of(type.op()))
          .note_definition(inst.type(), "defined here");
    }
  }
}

void check_switch_literals(const Context& context, BlockId block) {
  constexpr size_t most_cases = 16383;
  const Terminator choice = context.function.terminator(block);
  if (!choice.inst || choice.inst.op() != Op::Switch || !choice.inst.sound()) return;
  if (const size_t cases = choice.target_count() - 1; cases > most_cases)
    context.report(rule::instruction_too_long, choice.inst.opcode_span(), "this switch has {} cases; the limit is {}",
                   cases, most_cases);
  const Type selector = context.model.type_of(choice.subject().id());
  if (!selector.is_integer() || context.facts.fidelity == Fidelity::Approximate) return;
  for (const Operand literal : choice.literals()) check_literal(context, literal, *selector.number());
}

}  // namespace

extern const Topic literals_topic{
    .rules = {&rule::bad_literal}, .check_section = check_constant_literals, .check_block = check_switch_literals};

}  // namespace spvflow
