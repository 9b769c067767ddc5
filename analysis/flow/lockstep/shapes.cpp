#include "analysis/flow/lockstep/shapes.h"

#include <fmt/format.h>

#include "analysis/flow/lockstep/arithmetic.h"

namespace spvflow::lockstep {
namespace {

// An array whose length is not known gets room for more elements than Workgroup memory holds.
constexpr int64_t room_for_unknown_length = int64_t{1} << 16;
// So that no sum of a few offsets overflows.
constexpr int64_t largest_shape = int64_t{1} << 52;

}  // namespace

std::optional<Shape::Member> Shape::part(uint64_t index) const {
  if (index < members.size()) return members[index];
  if (!has_elements() || index >= static_cast<uint64_t>(size / element->size)) return std::nullopt;
  return Member{element, static_cast<int64_t>(index) * element->size};
}

Shapes::Shapes(const Section& declarations, const Model& model) {
  for (const Inst inst : declarations.code.having(trait::type))
    if (const Type type = model.type(inst.result()))
      by_id_.set(type.id(), &shapes_.emplace_back(shape_of(model, type)));
}

Shape Shapes::shape_of(const Model& model, Type type) const {
  Shape shape{type.id(), type.op()};
  if (type.is_bool() || (type.is_integer() && type.info().width >= Arithmetic::bool_width && type.info().width <= 64)) {
    shape.width = type.is_bool() ? Arithmetic::bool_width : type.info().width;
    shape.is_signed = type.info().scalar == scalar::signed_integers;
    shape.is_integral = true;
  } else if (type.is_pointer()) {
    shape.element = &of(type.op() == Op::TypePointer ? type.inner_id() : Id());
    shape.storage = type.storage_class();
    shape.is_integral = true;
  } else if (type.op() == Op::TypeStruct && type.member_count() > 0) {
    shape.size = 0;
    for (size_t i = 0; i < type.member_count(); ++i) {
      const Shape& member = of(type.member_id(i));
      shape.members.push_back({&member, shape.size});
      shape.is_integral = shape.is_integral || member.is_integral;
      shape.size = std::min(shape.size + member.size, largest_shape);
    }
  } else if (type.is_array() || type.op() == Op::TypeVector || type.op() == Op::TypeMatrix) {
    const Shape& element = *(shape.element = &of(type.inner_id()));
    const uint64_t length = type.is_array() ? model.constant(type.length_id()).bits().value_or(0) : type.count();
    if (length > 0 && length <= UINT32_MAX) shape.length = static_cast<int64_t>(length);
    const int64_t room = shape.length.value_or(room_for_unknown_length);
    shape.size = element.size > largest_shape / room ? largest_shape : element.size * room;
    shape.is_integral = element.is_integral;
    if (type.op() == Op::TypeVector && element.size == 1) {
      shape.width = element.width;
      shape.is_signed = element.is_signed;
    }
  }
  shape.is_too_large = shape.size == largest_shape;
  return shape;
}

std::string subscript_in(const Model& model, const Shape& whole, int64_t offset, int64_t size) {
  std::string text;
  for (const Shape* shape = &whole; shape->size > size && offset >= 0;) {
    if (shape->has_elements()) {
      shape = shape->element;
      text += fmt::format("[{}]", offset / shape->size);
      offset %= shape->size;
    } else {
      const auto member = std::ranges::upper_bound(shape->members, offset, {}, &Shape::Member::offset) - 1;
      const auto index = static_cast<uint32_t>(member - shape->members.begin());
      const std::string name = model.member_name(shape->id, index);
      text += "." + (name.empty() ? std::to_string(index) : name);
      offset -= member->offset;
      shape = member->shape;
    }
  }
  return text;
}

}  // namespace spvflow::lockstep
