#include "rules/core/type_words.h"

#include <fmt/format.h>

#include "analysis/base/spelling.h"

namespace spvflow {
namespace {

std::string make_of_type(const Model& model, Type type) {
  const std::string inner = model.name(type.inner_id());
  switch (type.op()) {
    case Op::TypeInt:
      return fmt::format("{}-bit {} integer", type.number()->width,
                         type.number()->kind == NumberType::Kind::Signed ? "signed" : "unsigned");
    case Op::TypeFloat: return fmt::format("{}-bit float", type.number()->width);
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

}  // namespace

std::string type_in_words(const Model& model, Id type) {
  const std::string name = model.name(type);
  const Type known = model.type(type);
  const std::string make = known ? make_of_type(model, known) : "";
  return make.empty() || name == "%" + make ? name : fmt::format("{} ({})", name, make);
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
