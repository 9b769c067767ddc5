#include "analysis/model/types.h"

#include "analysis/model/model.h"

namespace spvflow {

// Older headers lack the untyped pointer, so it is known by its name.
bool Type::is_pointer() const { return op() == Op::TypePointer || name_of(op()) == "OpTypeUntypedPointerKHR"; }

std::optional<NumberType> Type::number() const {
  if (!is_integer() && !is_float()) return std::nullopt;
  const uint32_t width = inst_.number(0).value_or(0);
  if (is_float()) return NumberType{NumberType::Kind::Float, width, inst_.number(1)};
  return NumberType{inst_.number(1) == 0U ? NumberType::Kind::Unsigned : NumberType::Kind::Signed, width};
}

Id Type::inner_id() const { return inst_ ? inst_.id(op() == Op::TypePointer ? 1 : 0) : Id(); }

Type Type::inner() const { return inst_ ? model_->type(inner_id()) : Type(); }

Type Type::without_arrays() const {
  Type type = *this;
  for (uint32_t depth = 0; type.is_array(); ++depth) type = depth < most_array_dimensions ? type.inner() : Type();
  return type;
}

Image Type::image() const {
  const auto number = [&](size_t position) { return inst_.number(position).value_or(0); };
  return {static_cast<spv::Dim>(number(1)), number(3) != 0, number(4) != 0, number(5), number(6)};
}

uint32_t Image::axes() const {
  switch (dimension) {
    case spv::Dim::Dim1D:
    case spv::Dim::Buffer: return 1;
    case spv::Dim::Dim2D:
    case spv::Dim::Rect:
    case spv::Dim::SubpassData: return 2;
    case spv::Dim::Dim3D:
    case spv::Dim::Cube: return 3;
    default: return 0;
  }
}

Type Constant::type() const { return inst_ ? model_->type(inst_.type()) : Type(); }

std::optional<uint64_t> Constant::bits() const {
  if (op() == Op::ConstantTrue) return 1;
  if (op() == Op::ConstantFalse || op() == Op::ConstantNull) return 0;
  const std::optional<NumberType> number = op() == Op::Constant ? type().number() : std::nullopt;
  return number ? literal_bits(NumberConstant{inst_}.literal(), *number) : std::nullopt;
}

std::optional<uint64_t> literal_bits(Operand literal, const NumberType& type) {
  if (!literal || !literal.inst.sound() || type.kind == NumberType::Kind::Float) return std::nullopt;
  const ParsedNumber parsed = parse_number(literal.text(), type);
  return parsed.problem.empty() ? std::optional(parsed.bits) : std::nullopt;
}

bool is_logical_pointer(const Model& model, Type type) {
  const Facts& facts = model.facts();
  return type.is_pointer() && facts.logical_addressing && !facts.variable_pointers && !facts.settings_in_doubt;
}

}  // namespace spvflow
