// Products, reductions and conversions of cooperative matrices.

#include "analysis/base/enum_set.h"
#include "analysis/base/spelling.h"
#include "rules/cooperative/shared.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const DiagnosticCode element_function_kind{rule::wrong_kind_of_id, "element-function"};
const DiagnosticCode element_function_type{rule::type_mismatch, "element-function"};
const DiagnosticCode reduction_mask{rule::type_mismatch, "reduction"};
const DiagnosticCode stray_transpose{rule::wrong_kind_of_id, "transposed-target"};

void check_matrix_mul_add(Typing& typing) {
  using enum spv::CooperativeMatrixUse;
  const auto [a, b, c] = typing.arguments<3>();
  const Value& result = typing.result;
  const Op kind =
      typing.op == Op::CooperativeMatrixMulAddNV ? Op::TypeCooperativeMatrixNV : Op::TypeCooperativeMatrixKHR;
  for (const Value* matrix : {&a, &b, &c, &result})
    if (!need_exactly(typing, *matrix, kind,
                      kind == Op::TypeCooperativeMatrixNV ? "an OpTypeCooperativeMatrixNV" : "a cooperative matrix"))
      return;
  const MatrixShape of_a(typing.model, a.type);
  const MatrixShape of_b(typing.model, b.type);
  if (!of_a.may_be(MatrixAKHR)) typing.want(a, "a matrix of the use MatrixAKHR");
  if (!of_b.may_be(MatrixBKHR)) typing.want(b, "a matrix of the use MatrixBKHR");
  if (!MatrixShape(typing.model, c.type).may_be(MatrixAccumulatorKHR)) typing.want(c, "an accumulator");
  need_size(typing, b, of_b.scope, a, of_a.scope, "scope");
  need_size(typing, b, of_b.rows, a, of_a.columns, "number of rows");
  for (const Value* sum : {&c, &result}) {
    const MatrixShape shape(typing.model, sum->type);
    need_size(typing, *sum, shape.scope, a, of_a.scope, "scope");
    need_size(typing, *sum, shape.rows, a, of_a.rows, "number of rows");
    need_size(typing, *sum, shape.columns, b, of_b.columns, "number of columns");
  }
}

void check_matrix_length(Typing& typing) {
  const bool is_nv = typing.op == Op::CooperativeMatrixLengthNV;
  need_exactly(typing, typing.result, {scalar::unsigned_integers, 1, 32});
  const Operand named = typing.operand(0);
  if (const TypeShape type = typing.named_type(named);
      type.id && type.type.op() != (is_nv ? Op::TypeCooperativeMatrixNV : Op::TypeCooperativeMatrixKHR))
    typing.refuse(code::wrong_form, named, "{} needs an OpTypeCooperativeMatrix{}, but is given {}", typing.operation(),
                  is_nv ? "NV" : "KHR", type_in_words(typing.model, type.id));
}

void check_matrix_coordinate(Typing& typing) {
  const auto [matrix, index] = typing.arguments<2>();
  need_khr_matrix(typing, matrix);
  need_exactly(typing, index, one_32_bit_integer);
  if (const Lanes lanes(typing, typing.result);
      lanes.element.id &&
      (lanes.kind != Lanes::Kind::Vector || surely_differ(lanes.count, 2) || !one_32_bit_integer.admits(lanes.element)))
    typing.want(typing.result, "a vector of 2 32-bit integers");
}

void check_matrix_use_conversion(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  if (!need_khr_matrix(typing, source) || !need_khr_matrix(typing, typing.result)) return;
  const Type from = source.type.inner();
  const Type to = typing.result.type.inner();
  const bool differ_only_in_sign = from.is_integer() && to.is_integer() && from.info().width == to.info().width;
  if (typing.op == Op::CooperativeMatrixConvertUseEXT && from && to && from != to && !differ_only_in_sign)
    typing.want(typing.result, "a matrix of " + typing.model.name(from.id()), source.operand.id());
  need_convertible_matrix(typing, source);
}

void check_reduced_size(Typing& typing, const Value& matrix) {
  using Mask = spv::CooperativeMatrixReduceMask;
  const Operand mask = typing.operand(1);
  const Value& result = typing.result;
  const MatrixShape from(typing.model, matrix.type);
  const MatrixShape to(typing.model, result.type);
  const auto half = [](FixedSize size) { return size ? FixedSize(*size / 2) : std::nullopt; };
  need_size(typing, result, to.scope, matrix, from.scope, "scope");
  if (names(mask, Mask::Row)) {
    need_size(typing, result, to.rows, matrix, from.rows, "number of rows");
  } else if (names(mask, Mask::Column)) {
    need_size(typing, result, to.columns, matrix, from.columns, "number of columns");
  } else if (names(mask, Mask::CooperativeMatrixReduce2x2)) {
    if (from.rows.value_or(0) % 2 != 0 || from.columns.value_or(0) % 2 != 0)
      typing.want(matrix, "an even number of rows and of columns");
    need_size(typing, result, to.rows, matrix, half(from.rows), "number of rows");
    need_size(typing, result, to.columns, matrix, half(from.columns), "number of columns");
  } else if (!names(mask, Mask::Row | Mask::Column)) {
    typing.refuse(reduction_mask, mask, "a matrix is reduced by Row, Column, both, or 2x2 alone");
  }
}

void check_matrix_reduce(Typing& typing) {
  const auto [matrix] = typing.arguments<1>();
  const Value& result = typing.result;
  if (!need_khr_matrix(typing, matrix) || !need_khr_matrix(typing, result)) return;
  for (const Value* side : {&matrix, &result})
    if (!MatrixShape(typing.model, side->type).may_be(spv::CooperativeMatrixUse::MatrixAccumulatorKHR))
      typing.want(*side, "an accumulator");
  const Id component = matrix.type.inner_id();
  if (result.type.inner_id() != component)
    typing.want(result, "a matrix of " + typing.model.name(component), matrix.operand.id());
  check_reduced_size(typing, matrix);
  const ElementFunction combine(typing, typing.operand(2));
  if (!combine || !combine.need_parameters(2)) return;
  combine.need_result(component);
  combine.need_parameter(0, component);
  combine.need_parameter(1, component);
}

// The function takes a row, a column, the element there, and then the further operands.
void check_per_element(Typing& typing) {
  const auto [matrix] = typing.arguments<1>();
  if (!need_khr_matrix(typing, matrix)) return;
  typing.need_type(typing.result, matrix.id, "the type of", matrix.operand.id());
  const Id component = matrix.type.inner_id();
  const ElementFunction function(typing, typing.operand(1));
  if (!function || !function.need_parameters(typing.argument_count() + 1)) return;
  function.need_result(component);
  for (const size_t index : {0U, 1U})
    if (const Type place = function.parameter(index); place && !one_32_bit_integer.admits(typing.shape(place.id())))
      function.refuse_parameter(index, "a 32-bit integer");
  function.need_parameter(2, component);
  for (uint32_t i = 2; i < typing.argument_count(); ++i) {
    const Value further = typing.value(typing.operand(i));
    const bool is_matrix = is_cooperative_matrix(further.type);
    if (is_matrix) typing.need_type(further, matrix.id, "the type of", matrix.operand.id());
    function.need_parameter(i + 1, is_matrix ? component : further.id);
  }
}

void check_transposed_target(const Context& context, Inst inst) {
  const Decorate decorate{inst};
  if (decorate.kind() != cooperative_matrix_transpose) return;
  const Id target = decorate.target().id();
  const Defined definition = context.model.definition(target);
  const Type type = context.model.type_of(target);
  const bool converts = (definition.op() >= Op::ConvertFToU && definition.op() <= Op::FConvert) ||
                        definition.op() == Op::CooperativeMatrixConvertUseEXT;
  if (definition.op() != Op::DecorationGroup && (!converts || (type && !is_cooperative_matrix(type))))
    context
        .report(stray_transpose, decorate.target(),
                "CooperativeMatrixTransposeEXT is for the conversion of a cooperative matrix, but {} is {}",
                context.name(target), kind_in_words(definition))
        .note_definition(target, "defined here");
}

}  // namespace

ElementFunction::ElementFunction(Typing& typing, Operand operand) : typing_(typing), operand_(operand) {
  const Defined definition = typing.model.definition(operand.id());
  if (definition.sound() && definition.op() != Op::Function)
    typing.refuse(element_function_kind, operand, "{} needs a function here, but {} is {}", typing.operation(),
                  typing.name(operand), kind_in_words(definition));
  if (const Type type = typing.model.function_type_of(operand.id()); type.op() == Op::TypeFunction) type_ = type;
}

bool ElementFunction::need_parameters(size_t count) const {
  return type_.member_count() == count ||
         typing_.refuse(element_function_type, operand_, "{} calls {} with {}, but it takes {}", typing_.operation(),
                        typing_.name(operand_), counted(count, "argument"), type_.member_count());
}

void ElementFunction::need_result(Id type) const {
  if (returned() && returned().id() != type) refuse_result(type_in_words(typing_.model, type));
}

void ElementFunction::need_parameter(size_t index, Id type) const {
  if (type && parameter(index) && parameter(index).id() != type)
    refuse_parameter(index, type_in_words(typing_.model, type));
}

void ElementFunction::refuse_result(std::string_view wanted) const {
  typing_.refuse(element_function_type, operand_, "{} needs {} to return {}, but it returns {}", typing_.operation(),
                 typing_.name(operand_), wanted, type_in_words(typing_.model, type_.inner_id()));
}

void ElementFunction::refuse_parameter(size_t index, std::string_view wanted) const {
  typing_.refuse(element_function_type, operand_, "{} needs parameter {} of {} to be {}, but it is {}",
                 typing_.operation(), index + 1, typing_.name(operand_), wanted,
                 type_in_words(typing_.model, type_.member_id(index)));
}

extern const Topic cooperative_matrices_topic{
    .types = {{{Op::CooperativeMatrixMulAddKHR, Op::CooperativeMatrixMulAddNV}, check_matrix_mul_add},
              {{Op::CooperativeMatrixLengthKHR, Op::CooperativeMatrixLengthNV}, check_matrix_length},
              {{Op::CooperativeMatrixGetCoordinateEXT}, check_matrix_coordinate},
              {{Op::CooperativeMatrixConvertUseEXT, Op::CooperativeMatrixTransposeNV}, check_matrix_use_conversion},
              {{Op::CooperativeMatrixReduceEXT}, check_matrix_reduce},
              {{Op::CooperativeMatrixPerElementOpEXT}, check_per_element}},
    .instruction = {on({Op::Decorate}, check_transposed_target).only(in_exact_text)}};

}  // namespace spvflow
