#include "analysis/model/values.h"
#include "rules/checks/checks.h"
#include "rules/rules.h"

namespace spvflow {

const Rule rule::bad_literal{
    "bad-literal", Severity::Error, "A number that is ill-formed or does not fit its type.",
    "A constant's literal takes the result type, a switch's the selector's type, and any other is a 32-bit unsigned integer.",
    R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
 %int = OpTypeInt 32 1
%huge = OpConstant %int 3000000000)"};

void check_literal(Context& context, Inst inst, size_t operand, const NumberType& type) {
  if (inst.operands()[operand].kind != TokenKind::Number || inst.chunk().is_listing) return;
  const Span span = inst.operand_span(operand);
  if (const ParsedNumber parsed = parse_number(span.text(), type); !parsed.problem.empty())
    context.report(rule::bad_literal, span, "{}", parsed.problem);
}

void check_constant_literals(Context& context) {
  if (!(context.section.traits & trait::constant)) return;
  for (const Inst inst : context.section.code) {
    if (!inst.is(trait::typed_literal) || inst.op() == Op::Switch || !inst.sound()) continue;
    const Inst type = context.sound_definition(inst.type());
    if (const std::optional<NumberType> number = number_type(type)) {
      check_literal(context, inst, 1, *number);
    } else if (type) {
      context
          .report(rule::bad_literal, inst.operand_span(0), "{} needs a scalar integer or float type, and {} is an {}",
                  name_of(inst.op()), context.name(inst.type()), name_of(type.op()))
          .note_definition(inst.type(), "defined here");
    }
  }
}

}  // namespace spvflow
