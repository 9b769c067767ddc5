#include "analysis/query/operands.h"

#include <fmt/format.h>

#include "analysis/model/signature.h"
#include "analysis/model/stages.h"

namespace spvflow {
namespace {

constexpr int deepest = 4;
constexpr size_t most_members = 8;

// The members of a type or a constant.
template <class Composite, class Describe>
std::string listed(const Composite& composite, Describe describe) {
  std::string text;
  for (size_t i = 0; i < std::min(composite.member_count(), most_members); ++i)
    text += (i > 0 ? ", " : "") + describe(composite.member_id(i));
  return composite.member_count() > most_members ? text + ", …" : text;
}

std::string name_or_mark(const Model& model, Id id) { return id ? model.name(id) : "?"; }

std::string constant_text(const Model& model, Id id, int depth) {
  const Constant constant = depth > 2 ? Constant() : model.constant(id);
  switch (constant.op()) {
    case Op::ConstantTrue:
    case Op::SpecConstantTrue: return "true";
    case Op::ConstantFalse:
    case Op::SpecConstantFalse: return "false";
    case Op::ConstantNull: return "null";
    case Op::Constant:
    case Op::SpecConstant: return std::string(constant.literal());
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
      return "(" + listed(constant, [&](Id member) { return constant_text(model, member, depth + 1); }) + ")";
    default: return name_or_mark(model, id);
  }
}

std::string type_text(const Model& model, Id id, int depth) {
  const Type type = model.type(id);
  if (!type || depth > deepest) return name_or_mark(model, id);
  const auto describe = [&](Id other) { return type_text(model, other, depth + 1); };
  const auto inner = [&] { return describe(type.inner_id()); };
  switch (type.op()) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt:
      return fmt::format("{}{}", type.number()->kind == NumberType::Kind::Signed ? 'i' : 'u', type.number()->width);
    case Op::TypeFloat: return fmt::format("f{}", type.number()->width);
    case Op::TypeVector: return fmt::format("vec{}<{}>", type.count(), inner());
    case Op::TypeMatrix: return fmt::format("mat{}<{}>", type.count(), inner());
    case Op::TypeArray: return fmt::format("array<{}, {}>", inner(), constant_text(model, type.length_id(), 0));
    case Op::TypeRuntimeArray: return fmt::format("array<{}>", inner());
    case Op::TypePointer: return fmt::format("ptr<{}, {}>", type.storage_class_name(), inner());
    case Op::TypeImage: return fmt::format("image<{}, {}>", type.dimension_name(), inner());
    case Op::TypeSampledImage: return "sampled " + inner();
    case Op::TypeFunction: return fmt::format("fn({}) → {}", listed(type, describe), inner());
    case Op::TypeStruct:
      return depth > 1 ? "struct " + model.name(id)
                       : fmt::format("struct {} {{ {} }}", model.name(id), listed(type, describe));
    default: return std::string(name_of(type).substr(std::string_view("OpType").size()));
  }
}

}  // namespace

OperandCursor cursor_after(const Model& model, Inst inst, size_t count) {
  OperandCursor cursor(inst.grammar(), inst.opcode().operands);
  for (size_t i = 0; i < std::min<size_t>(count, inst.operand_count()) && cursor.expected(); ++i) {
    const WordKind kind = cursor.expected()->kind;
    if (const std::optional<uint32_t> number = inst.number(i); number && kind >= WordKind::SpecOpcode) {
      cursor.take(*number);
    } else if (const Entry* entry = kind == WordKind::ExtendedName ? Extended{inst}.entry() : nullptr) {
      cursor = OperandCursor(model.grammar(), entry->operands);
    } else {
      cursor.advance();
    }
  }
  return cursor;
}

std::string describe_operand(const OperandSpec& spec) {
  switch (spec.quantifier) {
    case Quantifier::Optional: return fmt::format("[{}]", spec.name);
    case Quantifier::Many: return fmt::format("<{}>…", spec.name);
    case Quantifier::PairFirst: return fmt::format("(<{}>", spec.name);
    case Quantifier::PairSecond: return fmt::format("<{}>)…", spec.name);
    default: return fmt::format("<{}>", spec.name);
  }
}

std::string describe_entry(const Entry& entry) {
  std::string text(entry.name);
  for (const OperandSpec& spec : entry.operands) text += " " + describe_operand(spec);
  return text;
}

std::string describe_opcode(const Entry& opcode) {
  return (opcode.is(trait::has_result) ? "%result = " : "") + describe_entry(opcode);
}

std::vector<std::string> describe_details(const Grammar& grammar, const Entry& entry) {
  std::vector<std::string> lines = describe_signature(entry);
  const auto add_list = [&](std::string_view heading, const auto& items, auto name) {
    std::vector<std::string_view> names;
    for (const auto item : items) names.push_back(name(item));
    if (!names.empty()) lines.push_back(fmt::format("{}: {}", heading, fmt::join(names, ", ")));
  };
  if (stages_running(entry) != stage::all) add_list("Stages", stage_names(stages_running(entry)), std::identity());
  const auto& [capabilities, extensions, first_version, last_version] = entry.availability;
  if (first_version)
    lines.push_back(fmt::format("Version: SPIR-V 1.{} {}", *first_version,
                                last_version ? fmt::format("to 1.{}", *last_version) : "and later"));
  add_list("Capabilities", capabilities, [&](spv::Capability one) { return enumerant_name(one, grammar); });
  add_list("Extensions", extensions, [&](Extension one) { return grammar.name_of(one); });
  return lines;
}

std::string describe_type(const Model& model, Id type) { return type_text(model, type, 0); }

std::string describe_constant(const Model& model, Id constant) {
  const std::string text = constant_text(model, constant, 0);
  return text.starts_with('%') ? "" : text;
}

}  // namespace spvflow
