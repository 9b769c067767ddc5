#include "analysis/base/enum_set.h"
#include "analysis/base/spelling.h"
#include "rules/core/type_words.h"
#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode constituent_not_constant{rule::wrong_kind_of_id, "constituent-not-constant"};
const DiagnosticCode constituent_specializes{rule::wrong_kind_of_id, "constituent-specializes"};
const DiagnosticCode no_null_value{rule::type_mismatch, "no-null-value"};
const DiagnosticCode spec_operation_unavailable{rule::wrong_kind_of_id, "spec-constant-operation"};
const DiagnosticCode constant_data_size{rule::operand_count_mismatch, "constant-data"};

void check_bool_constant(Typing& typing) {
  if (!need_exactly(typing, typing.result, {scalar::bools, 1})) typing.suggest_result("OpTypeBool");
}

void check_sampler_constant(Typing& typing) { need_exactly(typing, typing.result, Op::TypeSampler, "a sampler"); }

bool is_specialization(Op op) {
  return (op >= Op::SpecConstantTrue && op <= Op::SpecConstantOp) || op == Op::SpecConstantCompositeReplicateEXT ||
         op == Op::SpecConstantDataKHR;
}

void check_constant_parts(Typing& typing) {
  for (const Operand part : typing.operands_after(0)) {
    const Defined definition = typing.model.definition(part.id());
    if (definition.sound() && !definition.is(trait::constant | trait::vendor_tagged) && definition.op() != Op::Undef)
      typing.refuse(constituent_not_constant, part, "a constant is made of constants, but {} is {}", typing.name(part),
                    kind_in_words(definition));
    if (definition.sound() && is_specialization(definition.op()) && !is_specialization(typing.op))
      typing.refuse(constituent_specializes, part,
                    "{} is a specialization constant, so what is made of it is an OpSpec{}", typing.name(part),
                    typing.operation().substr(2));
  }
}

void check_null_constant(Typing& typing) {
  const Type part = typing.result.type.find(holding::no_null_value);
  if (!part) return;
  typing.want(typing.result, "a type that has a null value", part.id(), no_null_value);
}

void check_function_pointer(Typing& typing) {
  if (typing.result.id && (!typing.result.type.is_pointer() || typing.result.type.inner().op() != Op::TypeFunction))
    typing.want(typing.result, "a pointer to a function");
}

void check_undef(Typing& typing) {
  if (typing.result.type.is_void()) typing.want(typing.result, "a value");
}

void check_constant_data(Typing& typing) {
  const Value& result = typing.result;
  if (!need_exactly(typing, result, Op::TypeArray, "an array of integers")) return;
  const Type element = result.type.inner();
  if (element && !element.is_integer()) typing.want(result, "an array of integers");
  const FixedSize length = size_in(typing.model, result.type, 1);
  if (!length || !element) return;
  if (const uint64_t words = (*length * element.info().width + 31) / 32; words != typing.argument_count())
    typing.refuse(constant_data_size, result.operand, "{} is given {}, but {} takes {}", typing.subject(),
                  counted(typing.argument_count(), "word"), type_in_words(typing.model, result.id), words);
}

bool is_only_for_kernels(Op op) {
  return is_one_of(op, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertFToU, Op::ConvertUToF, Op::ConvertPtrToU,
                   Op::ConvertUToPtr, Op::GenericCastToPtr, Op::PtrCastToGeneric, Op::Bitcast, Op::FNegate, Op::FAdd,
                   Op::FSub, Op::FMul, Op::FDiv, Op::FRem, Op::FMod, Op::AccessChain, Op::InBoundsAccessChain,
                   Op::PtrAccessChain, Op::InBoundsPtrAccessChain, Op::UntypedAccessChainKHR,
                   Op::UntypedInBoundsAccessChainKHR, Op::UntypedPtrAccessChainKHR,
                   Op::UntypedInBoundsPtrAccessChainKHR);
}

// Typing goes on to judge its operands as those of the operation.
void check_spec_operation(Typing& typing) {
  constexpr MinorVersion converts_unsigned = 4;
  const Operand named = typing.operand(0);
  const Op op = named.as<Op>().value_or(Op::Unrecognized);
  const Facts& facts = typing.facts;
  if (!facts.is_whole()) return;
  if (op == Op::QuantizeToF16 && !facts.shader)
    typing.refuse(spec_operation_unavailable, named, "only a shader computes {} in a constant", name_of(op));
  if (facts.declares(spv::Capability::Kernel)) return;
  if (is_only_for_kernels(op))
    typing.refuse(spec_operation_unavailable, named, "only a kernel computes {} in a constant; do it in a function",
                  name_of(op));
  if (op == Op::UConvert && !facts.extends(Extension::SPV_AMD_gpu_shader_int16) &&
      typing.target.may_be(before_version(converts_unsigned)))
    typing.fail({spec_operation_unavailable,
                 named,
                 "before SPIR-V 1.4 only a kernel computes OpUConvert in a constant",
                 {},
                 before_version(converts_unsigned)});
}

}  // namespace

extern const Topic constants_topic{
    .types = {{{Op::ConstantTrue, Op::ConstantFalse, Op::SpecConstantTrue, Op::SpecConstantFalse}, check_bool_constant},
              {{Op::ConstantSampler}, check_sampler_constant},
              {{Op::ConstantComposite, Op::SpecConstantComposite, Op::ConstantCompositeReplicateEXT,
                Op::SpecConstantCompositeReplicateEXT},
               check_constant_parts},
              {{Op::ConstantComposite, Op::SpecConstantComposite}, check_constituents},
              {{Op::ConstantNull}, check_null_constant},
              {{Op::ConstantDataKHR, Op::SpecConstantDataKHR}, check_constant_data},
              {{Op::SpecConstantOp}, check_spec_operation},
              {{Op::ConstantFunctionPointerINTEL}, check_function_pointer},
              {{Op::Undef, Op::PoisonKHR}, check_undef}}};

}  // namespace spvflow
