#include "analysis/model/types.h"

#include "analysis/model/model.h"

namespace spvflow {

std::optional<NumberType> Type::number() const {
  if (!is_integer() && !is_float()) return std::nullopt;
  if (holds(holding::encoded_float) || info_->scalar == scalar::bools) return number_declared_by(declaration().words());
  using enum NumberType::Kind;
  return NumberType{is_float() ? Float : (info_->scalar == scalar::signed_integers ? Signed : Unsigned), info_->width};
}

std::string_view Type::storage_class_name() const { return text_of({declaration(), 0}); }
std::string_view Type::dimension_name() const { return text_of({declaration(), 1}); }
std::string_view Type::opcode_name() const { return *this ? name_of(declaration()) : ""; }

std::pair<Type, Type> Type::trace(Holdings any) const {
  Type found = *this;
  Type holder;
  for (uint32_t i = 0; i < found.operand_count() && !found.is_pointer() && found.op() != Op::TypeFunction;) {
    const Type part = model_->type(found.id_operand(i++));
    // The table is in the order of declaration, so this ends even where a type holds itself.
    if (!part.holds(any) || (part.info_ >= found.info_ && !part.is_pointer())) continue;
    if (found.is_array() || found.op() == Op::TypeStruct) {
      holder = found;
    } else if (found.holds(holding::opaque)) {
      break;
    }
    found = part;
    i = 0;
  }
  return {found, holder};
}

Image Type::image() const {
  const auto number = [&](size_t position) { return number_operand(position).value_or(0); };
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
  if (op() != Op::Constant) return std::nullopt;
  if (const TypeInfo& own = type().info(); own.op == Op::TypeInt && own.width == 32 && !inst_.pending())
    return inst_.words().back();
  const std::optional<NumberType> number = type().number();
  return number ? literal_bits(NumberConstant{inst_}.literal(), *number) : std::nullopt;
}

std::optional<double> Constant::real() const {
  const std::optional<NumberType> number = type().is_float() ? type().number() : std::nullopt;
  if (number && op() == Op::ConstantNull) return 0;
  const std::optional<uint64_t> words = op() == Op::Constant ? NumberConstant{inst_}.literal().bits() : std::nullopt;
  return number && words ? float_value(*words, *number) : std::nullopt;
}

bool Constant::is_negative() const {
  const TypeInfo& own = type().info();
  if (own.scalar != scalar::signed_integers) return own.scalar == scalar::floats && real().value_or(0) < 0;
  return own.width > 0 && own.width <= 64 && bits().value_or(0) >> (own.width - 1) != 0;
}

std::optional<uint64_t> literal_bits(Operand literal, const NumberType& type) {
  if (literal.kind() != WordKind::TypedNumber || type.kind == NumberType::Kind::Float || type.width == 0)
    return std::nullopt;
  return literal.bits().value_or(0) & UINT64_MAX >> (64 - std::min(type.width, 64U));
}

bool is_logical_pointer(const Model& model, Type type) {
  const Facts& facts = model.facts();
  return type.is_pointer() && facts.logical_addressing && !facts.variable_pointers && !facts.settings_in_doubt;
}

}  // namespace spvflow
