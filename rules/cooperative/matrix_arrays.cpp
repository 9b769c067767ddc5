// SPV_QCOM_cooperative_matrix_conversion: each invocation holds one line of a matrix in an array.

#include "rules/cooperative/shared.h"

namespace spvflow {
namespace {

bool is_word_or_half(const TypeShape& element) {
  return element.count == 1 && (element.width == 32 || (element.width == 16 && element.scalar == scalar::floats));
}

// Gives the type of its elements; unknown if it is no such array.
TypeShape need_array_of_words(Typing& typing, const Value& given) {
  constexpr std::string_view words = "an array of 32-bit numbers or of 16-bit floats";
  if (!need_exactly(typing, given, Op::TypeArray, words)) return {};
  const TypeShape element = typing.shape(given.type.inner_id());
  if (element.id && !is_word_or_half(element)) typing.want(given, words);
  return element;
}

FixedSize bits_of_array(const Typing& typing, Type array) {
  const FixedSize length = size_in(typing.model, array, 1);
  return length && array.inner() ? FixedSize(*length * array.inner().info().width) : std::nullopt;
}

void check_array_bitcast(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  if (need_array_of_words(typing, source).id && need_array_of_words(typing, typing.result).id)
    need_size(typing, typing.result, bits_of_array(typing, typing.result.type), source,
              bits_of_array(typing, source.type), "number of bits");
}

void check_sub_array(Typing& typing) {
  const auto [source, index] = typing.arguments<2>();
  const Id element = need_array_of_words(typing, source).id;
  if (const Id taken = need_array_of_words(typing, typing.result).id; element && taken && element != taken)
    typing.want(typing.result, "an array of " + typing.model.name(element), source.operand.id());
  if (index.count > 0 && !TypeForm{scalar::integers, TypeForm::any_count, 32}.admits(index))
    typing.want(index, one_32_bit_integer.words());
}

void check_matrix_line(Typing& typing) {
  using enum spv::CooperativeMatrixUse;
  constexpr uint64_t bits_in_line = 256;  // of an A or a B matrix
  const auto [source] = typing.arguments<1>();
  const bool constructs = typing.op == Op::CompositeConstructCoopMatQCOM;
  const Value& matrix = constructs ? typing.result : source;
  const Value& array = constructs ? source : typing.result;
  if (!need_khr_matrix(typing, matrix) || !need_exactly(typing, array, Op::TypeArray, "an array")) return;
  const MatrixShape shape(typing.model, matrix.type);
  const TypeShape component = typing.shape(matrix.type.inner_id());
  const TypeShape element = typing.shape(array.type.inner_id());
  if (!component.id || !element.id) return;
  if (surely_differ(shape.scope, static_cast<uint64_t>(spv::Scope::Subgroup)))
    typing.want(matrix, "a matrix of the scope Subgroup");
  const FixedSize line = shape.is(MatrixBKHR) ? shape.rows : shape.columns;
  const FixedSize bits = line ? FixedSize(*line * component.width) : std::nullopt;
  if (shape.is(MatrixAKHR) || shape.is(MatrixBKHR)) {
    if (component.scalar == scalar::floats ? !is_word_or_half(component) : component.width != 8)
      typing.want(matrix, "an A or B matrix of 8-bit integers or of 16- or 32-bit floats");
    if (surely_differ(bits, bits_in_line))
      typing.want(matrix,
                  shape.is(MatrixAKHR) ? "a matrix with 256 bits in a row" : "a matrix with 256 bits in a column");
  } else if (shape.is(MatrixAccumulatorKHR) && !is_word_or_half(component)) {
    typing.want(matrix, "an accumulator of 32-bit numbers or of 16-bit floats");
  }
  // spirv-val looks no further at an array whose length is not known yet.
  if (!size_in(typing.model, array.type, 1)) return;
  if (element.id != component.id && !TypeForm{scalar::unsigned_integers, 1, 32}.admits(element))
    typing.want(array, fmt::format("an array of {} or of 32-bit unsigned integers", typing.model.name(component.id)));
  if (shape.use) need_size(typing, array, bits_of_array(typing, array.type), matrix, bits, "number of bits");
}

}  // namespace

extern const Topic matrix_arrays_topic{
    .types = {{{Op::BitCastArrayQCOM}, check_array_bitcast},
              {{Op::ExtractSubArrayQCOM}, check_sub_array},
              {{Op::CompositeConstructCoopMatQCOM, Op::CompositeExtractCoopMatQCOM}, check_matrix_line}}};

}  // namespace spvflow
