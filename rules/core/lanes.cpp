#include "rules/core/lanes.h"

#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const DiagnosticCode other_size{rule::type_mismatch, "other-size"};
const DiagnosticCode use_not_convertible{rule::type_mismatch, "matrix-use-conversion"};
const DiagnosticCode operand_not_constant{rule::wrong_kind_of_id, "operand-not-constant"};

void need_same_extent(Typing& typing, const Value& given, const Value& other, bool transposed) {
  const MatrixShape shape(typing.model, given.type);
  const MatrixShape wanted(typing.model, other.type);
  need_size(typing, given, shape.scope, other, wanted.scope, "scope");
  need_size(typing, given, shape.rows, other, transposed ? wanted.columns : wanted.rows, "number of rows");
  need_size(typing, given, shape.columns, other, transposed ? wanted.rows : wanted.columns, "number of columns");
}

}  // namespace

void need_size(Typing& typing, const Value& given, FixedSize size, const Value& other, FixedSize wanted,
               std::string_view what) {
  if (!size || !wanted || *size == *wanted) return;
  typing.fail({other_size,
               given.operand,
               fmt::format("{}, whose {} is {}; {} needs {} there to go with {}", typing.describe(given), what, *size,
                           typing.operation(), *wanted,
                           typing.is_result(other.operand) ? "its result" : typing.name(other.operand)),
               {given.id, other.id}});
}

void need_same_matrix_shape(Typing& typing, const Value& given, const Value& other) {
  need_same_extent(typing, given, other, false);
  need_size(typing, given, MatrixShape(typing.model, given.type).use, other, MatrixShape(typing.model, other.type).use,
            "use");
}

void need_convertible_matrix(Typing& typing, const Value& source) {
  constexpr auto accumulator = spv::CooperativeMatrixUse::MatrixAccumulatorKHR;
  constexpr auto conversions_ext = static_cast<spv::Capability>(5429);
  const bool is_transpose = typing.op == Op::CooperativeMatrixTransposeNV;
  const bool transposed =
      is_transpose || typing.model.has_decoration(typing.inst.result(), cooperative_matrix_transpose);
  need_same_extent(typing, typing.result, source, transposed);
  const MatrixShape from(typing.model, source.type);
  const MatrixShape to(typing.model, typing.result.type);
  const bool both_ways = typing.facts.declares(conversions_ext) || !typing.facts.is_whole();
  const bool may_differ = source.type.id_operand(4) != typing.result.type.id_operand(4);
  const bool leaves_accumulator = may_differ && from.may_be(accumulator) && !to.is(accumulator);
  const bool becomes_accumulator = may_differ && !from.is(accumulator) && to.may_be(accumulator);
  std::string_view demand;
  if (is_transpose) {
    if (!to.may_be(spv::CooperativeMatrixUse::MatrixBKHR) || !from.may_be(accumulator))
      demand = "turns an accumulator into a B matrix";
  } else if (transposed) {
    if (!leaves_accumulator) demand = "transposes only an accumulator, into an A or B matrix";
  } else if (surely_differ(from.use, to.use) || typing.op == Op::CooperativeMatrixConvertUseEXT) {
    if (!both_ways && !typing.facts.declares(spv::Capability::CooperativeMatrixConversionsNV)) {
      demand = "keeps the use of its matrix without the capability CooperativeMatrixConversionsEXT";
    } else if (!leaves_accumulator && !(both_ways && becomes_accumulator)) {
      demand = both_ways ? "changes a use only between accumulator and A or B"
                         : "changes a use only from accumulator to A or B";
    }
  }
  if (!demand.empty())
    typing.fail({use_not_convertible,
                 typing.result.operand,
                 fmt::format("{} {}, but {} and {}", typing.operation(), demand, typing.describe(source),
                             typing.describe(typing.result)),
                 {source.id}});
}

FixedSize need_constant(Typing& typing, Operand operand, TypeForm form) {
  if (!need_exactly(typing, typing.value(operand), form)) return std::nullopt;
  if (const Defined definition = typing.model.definition(operand.id()); !definition.is(trait::constant))
    typing.refuse(operand_not_constant, operand, "{} needs a constant as its {}, but {} is {}", typing.operation(),
                  typing.role(operand), typing.name(operand), kind_in_words(definition));
  return typing.model.constant(operand.id()).bits();
}

bool need_exactly(Typing& typing, const Value& given, TypeForm form) {
  return given.id && (form.admits(given) || typing.want(given, form.words()));
}

bool need_exactly(Typing& typing, const Value& given, Op kind, std::string_view words) {
  return given.id && (given.type.op() == kind || typing.want(given, words));
}

}  // namespace spvflow
