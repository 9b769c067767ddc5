#include "rules/core/type_words.h"

#include <fmt/format.h>

#include "analysis/base/spelling.h"

namespace spvflow {
namespace {

// The number that a declaration names there, or the id if a specialization may change it.
std::string size_in_words(const Model& model, Type type, size_t position) {
  const std::optional<uint64_t> size = model.constant(type.id_operand(position)).bits();
  return size ? fmt::to_string(*size) : model.name(type.id_operand(position));
}

std::string cooperative_matrix_in_words(const Model& model, Type type) {
  constexpr std::array<std::string_view, 4> uses = {"A matrix", "B matrix", "accumulator", "matrix"};
  const uint64_t use = model.constant(type.id_operand(4)).bits().value_or(UINT64_MAX);
  return fmt::format("{} by {} cooperative {} of {}", size_in_words(model, type, 2), size_in_words(model, type, 3),
                     uses.at(std::min<uint64_t>(use, uses.size() - 1)), model.name(type.inner_id()));
}

std::string make_of_type(const Model& model, Type type) {
  const std::string inner = model.name(type.inner_id());
  switch (type.op()) {
    case Op::TypeInt:
      return fmt::format("{}-bit {} integer", type.number()->width,
                         type.number()->kind == NumberType::Kind::Signed ? "signed" : "unsigned");
    case Op::TypeFloat:
      if (const std::optional<uint32_t> encoding = type.number_operand(1))
        return fmt::format("{} float", enumerant_name(static_cast<spv::FPEncoding>(*encoding), model.grammar()));
      return fmt::format("{}-bit float", type.info().width);
    case Op::TypeVectorIdEXT: return fmt::format("long vector of {} {}", size_in_words(model, type, 1), inner);
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV: return cooperative_matrix_in_words(model, type);
    case Op::TypeTensorARM:
      return type.id_operand(1) ? fmt::format("rank {} tensor of {}", size_in_words(model, type, 1), inner)
                                : "tensor of " + inner;
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeVector: return fmt::format("vector of {} {}", type.count(), inner);
    case Op::TypeMatrix: return fmt::format("{} columns of {}", type.count(), inner);
    case Op::TypeArray: return "array of " + inner;
    case Op::TypeRuntimeArray: return "runtime array of " + inner;
    case Op::TypeStruct: return "struct of " + counted(type.member_count(), "member");
    case Op::TypePointer: return fmt::format("{} pointer to {}", type.storage_class_name(), inner);
    default: return std::string(name_of(type));
  }
}

// Two constants of one value count as the same.
std::optional<uint32_t> first_different_operand(const Model& model, Type left, Type right) {
  for (uint32_t i = 0; i < std::max(left.operand_count(), right.operand_count()); ++i) {
    const std::optional<uint64_t> value = model.constant(left.id_operand(i)).bits();
    if (value && value == model.constant(right.id_operand(i)).bits()) continue;
    if (left.id_operand(i) != right.id_operand(i) || left.number_operand(i) != right.number_operand(i)) return i;
  }
  return std::nullopt;
}

// "member 2", "the Length".
std::string operand_of_type_in_words(const Model& model, Type type, uint32_t position) {
  if (type.op() == Op::TypeStruct) return member_in_words(model, type.id(), position);
  if (type.op() == Op::TypeFunction && position > 0) return fmt::format("parameter {}", position - 1);
  const std::span<const OperandSpec> specs = model.grammar().opcode(type.op()).operands;
  return specs.empty() ? "an operand" : fmt::format("the {}", specs[std::min<size_t>(position, specs.size() - 1)].name);
}

std::string argument_in_words(const Model& model, Type type, uint32_t position) {
  if (type.id_operand(position)) return size_in_words(model, type, position);
  const std::optional<uint32_t> number = type.number_operand(position);
  if (!number) return "none";
  const std::span<const OperandSpec> specs = model.grammar().opcode(type.op()).operands;
  if (position >= specs.size() || !is_enumerant(specs[position].kind)) return fmt::to_string(*number);
  return std::string(model.grammar().kind(specs[position].kind).enumerants.name_of(*number));
}

}  // namespace

std::string type_in_words(const Model& model, Id type) {
  const std::string name = model.name(type);
  const Type known = model.type(type);
  const std::string make = known ? make_of_type(model, known) : "";
  return make.empty() || name == "%" + make ? name : fmt::format("{} ({})", name, make);
}

std::string member_in_words(const Model& model, Id structure, uint32_t member) {
  const std::string name = model.member_name(structure, member);
  return name.empty() ? fmt::format("member {}", member) : fmt::format("member {} ({})", member, in_backticks(name));
}

std::string difference_in_words(const Model& model, Id one, Id other) {
  constexpr int deepest = 8;
  Type left = model.type(one);
  Type right = model.type(other);
  if (!left || !right || left == right || make_of_type(model, left) != make_of_type(model, right)) return "";
  std::string path;
  for (int depth = 0; depth < deepest; ++depth) {
    const std::optional<uint32_t> position = first_different_operand(model, left, right);
    if (!position)
      return fmt::format("; {} and {} have the same parts, but each declaration makes a type of its own",
                         model.name(left.id()), model.name(right.id()));
    const Type left_part = model.type(left.id_operand(*position));
    const Type right_part = model.type(right.id_operand(*position));
    path = operand_of_type_in_words(model, left, *position) + (path.empty() ? "" : " of " + path);
    if (!left_part || !right_part)
      return fmt::format("; they differ in {}: {} and {}", path, argument_in_words(model, left, *position),
                         argument_in_words(model, right, *position));
    left = left_part;
    right = right_part;
    if (make_of_type(model, left) != make_of_type(model, right)) break;
  }
  return fmt::format("; they differ in {}: {} and {}", path, type_in_words(model, left.id()),
                     type_in_words(model, right.id()));
}

std::string kind_in_words(Defined definition) {
  if (definition.is(trait::type)) return "a type";
  if (definition.is(trait::constant)) return "a constant";
  if (definition.is(trait::variable)) return "a variable";
  if (definition.op() == Op::Label) return "a label";
  return definition.op() == Op::Function ? "a function" : fmt::format("the result of an {}", name_of(definition));
}

std::string either_of(std::span<const std::string_view> names) {
  if (names.size() < 2) return names.empty() ? "" : std::string(names[0]);
  return fmt::format("{} or {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

}  // namespace spvflow
