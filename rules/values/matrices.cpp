#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode factors_do_not_fit{rule::type_mismatch, "factors"};

// A vector is one column.
struct Grid {
  Id component;
  uint32_t rows = 0;
  uint32_t columns = 0;

  bool operator==(const Grid&) const = default;
};

// None unless the value is of that kind, and made of floats.
std::optional<Grid> grid_of(Typing& typing, const Value& given, Op kind) {
  if (kind == Op::TypeVector && !given.modelled)
    if (const Lanes lanes(typing, given);
        lanes.kind == Lanes::Kind::Vector && (!lanes.element.id || lanes.element.scalar == scalar::floats))
      return lanes.element.id && lanes.count > 1U
                 ? std::optional(Grid{lanes.element.id, static_cast<uint32_t>(lanes.count.value_or(0)), 1})
                 : std::nullopt;
  if (kind == Op::TypeVector)
    return need_exactly(typing, given, {scalar::floats, TypeForm::any_vector})
               ? std::optional(Grid{given.component, given.count, 1})
               : std::nullopt;
  if (!need_exactly(typing, given, Op::TypeMatrix, "a matrix")) return std::nullopt;
  const TypeShape column = typing.shape(given.type.inner_id());
  return column.count > 1 ? std::optional(Grid{column.component, column.count, given.type.count()}) : std::nullopt;
}

Grid transposed(const Grid& grid) { return {grid.component, grid.columns, grid.rows}; }

void need_grid(Typing& typing, const Grid& wanted) {
  const bool is_vector = wanted.rows == 1 || wanted.columns == 1;
  const std::optional<Grid> given = grid_of(typing, typing.result, is_vector ? Op::TypeVector : Op::TypeMatrix);
  if (!given || *given == (wanted.rows == 1 ? transposed(wanted) : wanted)) return;
  const std::string component = typing.model.name(wanted.component);
  typing.want(typing.result, is_vector
                                 ? fmt::format("a vector of {} {} here", wanted.rows * wanted.columns, component)
                                 : fmt::format("{} columns of {} {} here", wanted.columns, wanted.rows, component));
}

void check_product(Typing& typing) {
  const auto [left, right] = typing.arguments<2>();
  const bool left_is_vector = typing.op == Op::VectorTimesMatrix || typing.op == Op::OuterProduct;
  const bool right_is_vector = typing.op == Op::MatrixTimesVector || typing.op == Op::OuterProduct;
  std::optional<Grid> first = grid_of(typing, left, left_is_vector ? Op::TypeVector : Op::TypeMatrix);
  std::optional<Grid> second = grid_of(typing, right, right_is_vector ? Op::TypeVector : Op::TypeMatrix);
  if (!first || !second) return;
  if (typing.op == Op::VectorTimesMatrix) first = transposed(*first);
  if (typing.op == Op::OuterProduct) second = transposed(*second);
  if (first->columns != second->rows || first->component != second->component)
    typing.fail({factors_do_not_fit,
                 right.operand,
                 fmt::format("{} multiplies what does not fit together: {} and {}", typing.subject(),
                             typing.describe(left), typing.describe(right)),
                 {left.operand.id(), left.id, right.id}});
  need_grid(typing, {first->component, first->rows, second->columns});
}

void check_scaled_matrix(Typing& typing) {
  const auto [matrix, factor] = typing.arguments<2>();
  Id component = matrix.type.inner_id();
  if (!is_cooperative_matrix(matrix.type)) {
    const std::optional<Grid> grid = grid_of(typing, matrix, Op::TypeMatrix);
    if (!grid) return;
    component = grid->component;
  }
  typing.need_type(factor, component, "the component type of", matrix.operand.id());
  typing.need_type(typing.result, matrix.id, "the type of", matrix.operand.id());
}

void check_transpose(Typing& typing) {
  if (const std::optional<Grid> grid = grid_of(typing, typing.arguments<1>()[0], Op::TypeMatrix))
    need_grid(typing, transposed(*grid));
}

}  // namespace

extern const Topic matrices_topic{
    .types = {{{Op::VectorTimesMatrix, Op::MatrixTimesVector, Op::MatrixTimesMatrix, Op::OuterProduct}, check_product},
              {{Op::MatrixTimesScalar}, check_scaled_matrix},
              {{Op::Transpose}, check_transpose}}};

}  // namespace spvflow
