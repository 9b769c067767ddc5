#include "rules/core/type_words.h"
#include "rules/types/shared.h"

namespace spvflow {
namespace {

void check_bool_constant(Typing& typing) {
  if (!typing.need(typing.result, {scalar::bools, 1})) typing.suggest_result("OpTypeBool");
}

void check_composite_constant(Typing& typing) {
  for (const Operand part : typing.operands_after(0))
    if (const Defined definition = typing.model.definition(part.id());
        definition.sound() && !definition.is(trait::constant) && definition.op() != Op::Undef &&
        !definition.is(trait::vendor_tagged) && !definition.is(trait::variable | trait::extended))
      typing.refuse(rule::wrong_kind_of_id, part, "a constant is made of constants, but {} is {}", typing.name(part),
                    kind_in_words(definition));
  if (typing.op == Op::ConstantComposite)
    for (const Operand part : typing.operands_after(0))
      if (const Op op = typing.model.constant(part.id()).op(); op >= Op::SpecConstantTrue && op <= Op::SpecConstantOp)
        typing.refuse(rule::wrong_kind_of_id, part,
                      "{} is a specialization constant, so what is made of it is an OpSpecConstantComposite",
                      typing.name(part));
  check_constituents(typing);
}

void check_null_constant(Typing& typing) {
  const Type type = typing.result.type;
  if (type.is_void() || type.op() == Op::TypeFunction || type.op() == Op::TypeRuntimeArray ||
      type.is_image_or_sampler())
    typing.want(typing.result, "a type that has a null value");
}

void check_undef(Typing& typing) {
  if (typing.result.type.is_void()) typing.want(typing.result, "a value");
}

}  // namespace

extern const Topic constants_topic{
    .types = {{{Op::ConstantTrue, Op::ConstantFalse, Op::SpecConstantTrue, Op::SpecConstantFalse}, check_bool_constant},
              {{Op::ConstantComposite, Op::SpecConstantComposite}, check_composite_constant},
              {{Op::ConstantNull}, check_null_constant},
              {{Op::Undef}, check_undef}}};

}  // namespace spvflow
