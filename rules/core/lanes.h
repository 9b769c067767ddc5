#pragma once

#include "rules/core/typing.h"

// The types that signatures leave alone: vectors whose length is an id, cooperative matrices and tensors.
namespace spvflow {

// A size that a specialization may still change is none, and differs from nothing.
using FixedSize = std::optional<uint64_t>;

inline bool surely_differ(FixedSize one, FixedSize other) { return one && other && *one != *other; }

// The value of the constant that a type's declaration names there.
inline FixedSize size_in(const Model& model, Type type, size_t position) {
  return model.constant(type.id_operand(position)).bits();
}

inline bool is_cooperative_matrix(Type type) {
  return type.op() == Op::TypeCooperativeMatrixKHR || type.op() == Op::TypeCooperativeMatrixNV;
}

// A type as the scalars that an instruction works on side by side.
struct Lanes {
  enum class Kind : uint8_t { Other, Scalar, Vector, Matrix };

  Lanes(const Typing& typing, const TypeShape& shape) : element(shape) {
    const Type type = shape.type;
    if (type.op() == Op::TypeVector || type.op() == Op::TypeVectorIdEXT) {
      kind = Kind::Vector;
      count = type.op() == Op::TypeVector ? type.count() : size_in(typing.model, type, 1);
    } else if (is_cooperative_matrix(type)) {
      kind = Kind::Matrix;
    } else {
      kind = shape.scalar != 0 ? Kind::Scalar : Kind::Other;
      count = 1;
      return;
    }
    element = typing.shape(type.inner_id());
  }

  Kind kind = Kind::Other;  // a Matrix is a cooperative one
  TypeShape element;
  FixedSize count;
};

struct MatrixShape {
  MatrixShape(const Model& model, Type type)
      : scope(size_in(model, type, 1)),
        rows(size_in(model, type, 2)),
        columns(size_in(model, type, 3)),
        use(size_in(model, type, 4)) {}

  bool is(spv::CooperativeMatrixUse wanted) const { return use == static_cast<uint64_t>(wanted); }
  bool may_be(spv::CooperativeMatrixUse wanted) const { return !use || is(wanted); }

  FixedSize scope;
  FixedSize rows;
  FixedSize columns;
  FixedSize use;
};

// Fails unless two cooperative matrices agree in scope, rows, columns and use. `given` is blamed.
void need_same_matrix_shape(Typing& typing, const Value& given, const Value& other);
// Likewise for a conversion, which may transpose its matrix or change its use.
void need_convertible_matrix(Typing& typing, const Value& source);
// Fails if `size` of `given` is not `wanted`, which `other` sets. `what` is "number of rows" or the like.
void need_size(Typing& typing, const Value& given, FixedSize size, const Value& other, FixedSize wanted,
               std::string_view what);
// Fails unless the operand is a constant of this form, or a specialization constant. Gives its value.
FixedSize need_constant(Typing& typing, Operand operand, TypeForm form);
// Like Typing::need, but it refuses the types of extensions too.
bool need_exactly(Typing& typing, const Value& given, TypeForm form);
bool need_exactly(Typing& typing, const Value& given, Op kind, std::string_view words);

inline constexpr TypeForm one_integer{scalar::integers, 1};
inline constexpr TypeForm one_32_bit_integer{scalar::integers, 1, 32};
inline constexpr auto cooperative_matrix_transpose = static_cast<spv::Decoration>(5440);  // newer than the headers

}  // namespace spvflow
