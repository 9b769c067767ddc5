#include "analysis/base/spelling.h"
#include "rules/core/type_words.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode header_without_function_type{rule::wrong_kind_of_id, "not-a-function-type"};
const DiagnosticCode header_returns_other_type{rule::type_mismatch, "function-type-returns"};
const DiagnosticCode parameter_of_other_type{rule::type_mismatch, "parameter"};
const DiagnosticCode parameters_in_excess{rule::operand_count_mismatch, "parameters"};
const DiagnosticCode callee_not_a_function{rule::wrong_kind_of_id, "not-a-function"};
const DiagnosticCode arguments_miscounted{rule::operand_count_mismatch, "arguments"};
const DiagnosticCode argument_of_similar_type{rule::type_mismatch, "similar-pointer-passed"};
const DiagnosticCode argument_in_other_memory{rule::bad_pointer_use, "cannot-be-passed"};
const DiagnosticCode argument_not_whole{rule::bad_pointer_use, "part-passed"};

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
    typing.refuse(header_without_function_type, declared, "{} needs an OpTypeFunction, but is given {}",
                  typing.subject(), type_in_words(typing.model, function_type.id));
  if (function_type.type.op() != Op::TypeFunction) return;
  if (const Id returned = typing.shape(function_type.type.inner_id()).id;
      returned && typing.result.id && returned != typing.result.id && body_belies(typing, function_type.type))
    typing.fail({header_returns_other_type, declared,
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
      typing.fail({parameter_of_other_type,
                   result_type_of(next),
                   fmt::format("parameter {} of {} is {}, but {} is declared as {}", count, typing.name(declared),
                               type_in_words(typing.model, wanted), typing.model.name(next.result()),
                               type_in_words(typing.model, next.type())),
                   {function_type.id, wanted}});
  }
  // spirv-val lets missing parameters through.
  if (count > function_type.type.member_count())
    typing.refuse(parameters_in_excess, declared, "{} has {}, but its type {} has {}", typing.subject(),
                  counted(count, "parameter"), typing.name(declared), function_type.type.member_count());
}

void check_pointer_argument(Typing& typing, const Value& argument) {
  using enum spv::StorageClass;
  if (!has_no_address(typing.facts, argument.type) || relaxes_pointers(typing.target.options)) return;
  const spv::StorageClass storage = argument.type.storage_class();
  if (may_vary(typing.facts, storage) ||
      is_one_of(storage, UniformConstant, TileImageEXT, TileAttachmentQCOM, NodePayloadAMDX))
    return;
  const Defined source = typing.model.definition(argument.operand.id());
  if (!is_one_of(storage, Function, Private, Workgroup, AtomicCounter)) {
    typing.refuse(argument_in_other_memory, argument.operand,
                  "{} points to {}, so it cannot be passed to a function without {}--relax-logical-pointer",
                  typing.name(argument.operand), argument.type.storage_class_name(),
                  storage == StorageBuffer ? "the capability VariablePointersStorageBuffer or " : "");
  } else if (!source.is(trait::variable) && source.op() != Op::FunctionParameter) {
    typing.refuse(argument_not_whole, argument.operand,
                  "without --relax-logical-pointer, only a whole variable or a parameter can be passed by pointer, but "
                  "{} is an {}",
                  typing.name(argument.operand), name_of(source));
  }
}

bool has_decorations_of(const Model& model, Id type, Id other) {
  return std::ranges::all_of(model.decorations(other), [&](const Decoration& wanted) {
    return model.has_decoration(type, wanted.kind) && model.decoration_value(type, wanted.kind) == wanted.value;
  });
}

void check_argument(Typing& typing, const Value& argument, Id parameter, Id callee) {
  if (const Type wanted = argument.id == parameter ? Type() : typing.model.type(parameter);
      wanted.op() == Op::TypePointer && argument.type.op() == Op::TypePointer &&
      has_decorations_of(typing.model, argument.id, parameter) &&
      wanted.inner().has_same_parts_as(argument.type.inner())) {
    if (typing.target.options.before_hlsl_legalization) return;
    typing.fail(
        {argument_of_similar_type,
         argument.operand,
         fmt::format("{} takes {}, but {}; only --before-hlsl-legalization lets one stand for the other",
                     typing.model.name(callee), type_in_words(typing.model, parameter), typing.describe(argument)),
         {argument.id, callee, parameter},
         every_version,
         "",
         parameter});
  }
  if (typing.need_type(argument, parameter, "the type of this parameter of", callee))
    check_pointer_argument(typing, argument);
}

void check_call(Typing& typing) {
  const Call call{typing.inst};
  const Id callee = call.callee().id();
  if (const Defined definition = typing.model.definition(callee); definition.sound() && definition.op() != Op::Function)
    typing.refuse(callee_not_a_function, call.callee(), "only a function can be called, but {} is {}",
                  typing.name(call.callee()), kind_in_words(definition));
  const Type function_type = typing.model.definition(callee).sound() ? typing.model.function_type_of(callee) : Type();
  if (function_type.op() != Op::TypeFunction) return;
  typing.need_type(typing.result, typing.model.definition(callee).type_id(), "the return type of", callee);
  const auto arguments = call.arguments();
  if (arguments.size() != function_type.member_count())
    typing.refuse(arguments_miscounted, call.callee(), "{} takes {}, but is given {}", typing.name(call.callee()),
                  counted(function_type.member_count(), "argument"), arguments.size());
  for (uint32_t i = 0; i < arguments.size() && !typing.has_error(); ++i)
    check_argument(typing, typing.value(arguments[i]), function_type.member_id(i), callee);
}

}  // namespace

extern const Topic calls_topic{.types = {{{Op::Function}, check_function_header}, {{Op::FunctionCall}, check_call}}};

}  // namespace spvflow
