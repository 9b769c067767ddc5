#pragma once

#include "rules/core/lanes.h"
#include "rules/core/topic.h"

// What the files of this family share.
namespace spvflow {

// Each constituent is one part of the result.
void check_constituents(Typing& typing);

// False if nothing is known of the type, or if further instructions may add to its members.
inline bool is_fully_known(const TypeShape& shape) {
  return shape.id && (shape.modelled || shape.type.op() != Op::TypeStruct);
}

// That of a float, or of the floats that a vector or a matrix is made of. None for IEEE 754's.
inline std::optional<spv::FPEncoding> encoding_in(Type type) {
  if (type.op() == Op::TypeMatrix) type = type.inner();
  if (type.op() == Op::TypeVector || type.op() == Op::TypeVectorIdEXT || is_cooperative_matrix(type))
    type = type.inner();
  const std::optional<NumberType> number = type.number();
  return number ? number->encoding : std::nullopt;
}

inline bool is_float8(std::optional<spv::FPEncoding> encoding) {
  return encoding == spv::FPEncoding::Float8E4M3EXT || encoding == spv::FPEncoding::Float8E5M2EXT;
}

}  // namespace spvflow
