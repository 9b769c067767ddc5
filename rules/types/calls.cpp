#include "analysis/base/spelling.h"
#include "rules/core/type_words.h"
#include "rules/types/shared.h"

namespace spvflow {
namespace {

// Whether its parameters and its first return agree with the result type rather than with the function type.
bool body_belies(const Typing& typing, Type function_type) {
  size_t parameters = 0;
  Inst inst = typing.inst.next();
  for (; inst && inst.op() != Op::Return && inst.op() != Op::ReturnValue && inst.op() != Op::FunctionEnd;
       inst = inst.next())
    parameters += inst.op() == Op::FunctionParameter ? 1 : 0;
  if (parameters != function_type.member_count()) return true;
  if (!inst || inst.op() == Op::FunctionEnd) return false;
  return inst.op() == Op::Return ? typing.result.type.is_void()
                                 : typing.model.type_of(inst.id(0)) == typing.result.type;
}

void check_function_header(Typing& typing) {
  const Operand declared = FunctionHeader{typing.inst}.function_type();
  const Value function_type{typing.named_type(declared), declared};
  if (function_type.id && function_type.type.op() != Op::TypeFunction)
    typing.refuse(rule::wrong_kind_of_id, declared, "{} needs an OpTypeFunction, but is given {}", typing.subject(),
                  type_in_words(typing.model, function_type.id));
  if (function_type.type.op() != Op::TypeFunction) return;
  if (const Id returned = typing.shape(function_type.type.inner_id()).id;
      returned && typing.result.id && returned != typing.result.id && body_belies(typing, function_type.type))
    typing.fail({rule::type_mismatch, declared,
                 fmt::format("{} returns {}, but its type {} returns {}", typing.subject(),
                             type_in_words(typing.model, typing.result.id), typing.name(declared),
                             type_in_words(typing.model, returned))});
  typing.need_type(typing.result, function_type.type.inner_id(), "the return type of", function_type.id);

  size_t count = 0;
  Inst next = typing.inst.next();
  for (; next && (next.op() == Op::FunctionParameter || next.is(trait::line)); ++next) {
    if (next.is(trait::line)) continue;
    const Id wanted = count < function_type.type.member_count() ? function_type.type.member_id(count) : Id();
    if (++count; next.sound() && next.type() != wanted && typing.shape(wanted).id && typing.shape(next.type()).id)
      typing.fail({rule::type_mismatch,
                   result_type_of(next),
                   fmt::format("parameter {} of {} is {}, but {} is declared as {}", count, typing.name(declared),
                               type_in_words(typing.model, wanted), typing.model.name(next.result()),
                               type_in_words(typing.model, next.type())),
                   {function_type.id, wanted}});
  }
  // spirv-val lets missing parameters through.
  if (count > function_type.type.member_count())
    typing.refuse(rule::operand_count_mismatch, declared, "{} has {}, but its type {} has {}", typing.subject(),
                  counted(count, "parameter"), typing.name(declared), function_type.type.member_count());
}

void check_call(Typing& typing) {
  const Call call{typing.inst};
  const Id callee = call.callee().id();
  if (const Defined definition = typing.model.definition(callee); definition.sound() && definition.op() != Op::Function)
    typing.refuse(rule::wrong_kind_of_id, call.callee(), "only a function can be called, but {} is {}",
                  typing.name(call.callee()), kind_in_words(definition));
  const Type function_type = typing.model.definition(callee).sound() ? typing.model.function_type_of(callee) : Type();
  if (function_type.op() != Op::TypeFunction) return;
  typing.need_type(typing.result, typing.model.definition(callee).type_id(), "the return type of", callee);
  const auto arguments = call.arguments();
  if (arguments.size() != function_type.member_count())
    typing.refuse(rule::operand_count_mismatch, call.callee(), "{} takes {}, but is given {}",
                  typing.name(call.callee()), counted(function_type.member_count(), "argument"), arguments.size());
  for (uint32_t i = 0; i < arguments.size() && !typing.has_error(); ++i)
    if (const Value argument = typing.value(arguments[i]);
        typing.need_type(argument, function_type.member_id(i), "the type of this parameter of", callee))
      check_pointer_argument(typing, argument);
}

}  // namespace

extern const Topic calls_topic{.types = {{{Op::Function}, check_function_header}, {{Op::FunctionCall}, check_call}}};

}  // namespace spvflow
