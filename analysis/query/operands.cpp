#include "analysis/query/operands.h"

#include <fmt/format.h>

#include <bit>

#include "analysis/model/values.h"

namespace spvflow {
namespace {

constexpr int deepest = 4;
constexpr size_t most_members = 8;

template <class Describe>
std::string listed(Inst inst, size_t first, Describe describe) {
  std::string text;
  const size_t count = inst.operands().size();
  for (size_t i = first; i < std::min(count, first + most_members); ++i)
    text += (i > first ? ", " : "") + describe(inst.id(i));
  return count > first + most_members ? text + ", …" : text;
}

std::string name_or_mark(const Module& module, Id id) { return id ? module.ids.name(id) : "?"; }

std::string constant_text(const Module& module, Id id, int depth) {
  const Definition& definition = module.definition(id);
  if (!definition.reliable() || !definition.inst().sound() || depth > 2) return name_or_mark(module, id);
  const Inst inst = definition.inst();
  switch (inst.op()) {
    case Op::ConstantTrue:
    case Op::SpecConstantTrue: return "true";
    case Op::ConstantFalse:
    case Op::SpecConstantFalse: return "false";
    case Op::ConstantNull: return "null";
    case Op::Constant:
    case Op::SpecConstant: break;
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
      return "(" + listed(inst, 1, [&](Id member) { return constant_text(module, member, depth + 1); }) + ")";
    default: return name_or_mark(module, id);
  }
  if (!inst.chunk().is_listing) return std::string(inst.operand_span(1).text());
  // A listing prints a constant's words, whatever its type.
  const Definition& type = module.definition(inst.type());
  const std::optional<NumberType> number = type.reliable() ? number_type(type.inst()) : std::nullopt;
  const uint32_t word = inst.number(1).value_or(0);
  if (!number || number->width != 32) return name_or_mark(module, id);
  if (number->kind == NumberType::Kind::Float) return fmt::to_string(std::bit_cast<float>(word));
  return number->kind == NumberType::Kind::Signed ? fmt::to_string(std::bit_cast<int32_t>(word)) : fmt::to_string(word);
}

std::string type_text(const Module& module, Id id, int depth) {
  const Definition& definition = module.definition(id);
  if (!definition.reliable() || !definition.inst().sound() || !has(definition.op, trait::type) || depth > deepest)
    return name_or_mark(module, id);
  const Inst inst = definition.inst();
  const auto inner = [&](Id type) { return type_text(module, type, depth + 1); };
  const auto word = [&](size_t operand) { return inst.operand_span(operand).text(); };
  switch (inst.op()) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt: return fmt::format("{}{}", inst.number(1) == 0U ? 'u' : 'i', word(0));
    case Op::TypeFloat: return fmt::format("f{}", word(0));
    case Op::TypeVector: return fmt::format("vec{}<{}>", word(1), inner(inst.id(0)));
    case Op::TypeMatrix: return fmt::format("mat{}<{}>", word(1), inner(inst.id(0)));
    case Op::TypeArray: return fmt::format("array<{}, {}>", inner(inst.id(0)), constant_text(module, inst.id(1), 0));
    case Op::TypeRuntimeArray: return fmt::format("array<{}>", inner(inst.id(0)));
    case Op::TypePointer: return fmt::format("ptr<{}, {}>", word(0), inner(inst.id(1)));
    case Op::TypeImage: return fmt::format("image<{}, {}>", word(1), inner(inst.id(0)));
    case Op::TypeSampledImage: return "sampled " + inner(inst.id(0));
    case Op::TypeFunction: return fmt::format("fn({}) → {}", listed(inst, 1, inner), inner(inst.id(0)));
    case Op::TypeStruct:
      return depth > 1 ? "struct " + name_or_mark(module, id)
                       : fmt::format("struct {} {{ {} }}", name_or_mark(module, id), listed(inst, 0, inner));
    default: return std::string(name_of(inst.op()).substr(std::string_view("OpType").size()));
  }
}

}  // namespace

OperandCursor cursor_after(Inst inst, size_t count) {
  OperandCursor cursor(grammar::opcode(inst.op()).operands);
  for (size_t i = 0; i < std::min(count, inst.operands().size()) && cursor.expected(); ++i) {
    const Category category = cursor.expected()->category;
    if (category >= Category::SpecOpcode) {
      cursor.take_name(inst.operand_span(i).text());
    } else if (const Entry* entry = category == Category::ExtendedName ? extended_entry(inst, set_of(inst)) : nullptr) {
      cursor = OperandCursor(entry->operands);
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

std::string describe_entry(const Entry& entry, bool has_result) {
  std::string text = fmt::format("{}{}", has_result ? "%result = " : "", entry.name);
  for (const OperandSpec& spec : entry.operands) text += " " + describe_operand(spec);
  return text;
}

std::vector<std::string> describe_availability(const Availability& availability) {
  std::vector<std::string> lines;
  const auto& [version, last_version, capabilities, extensions] = availability;
  if (!version.empty() && version != "None")
    lines.push_back(fmt::format("Version: SPIR-V {} {}", version,
                                last_version.empty() ? "and later" : fmt::format("to {}", last_version)));
  if (!capabilities.empty()) lines.push_back(fmt::format("Capabilities: {}", capabilities));
  if (!extensions.empty()) lines.push_back(fmt::format("Extensions: {}", extensions));
  return lines;
}

std::string describe_type(const Module& module, Id type) { return type_text(module, type, 0); }

std::string describe_constant(const Module& module, Id constant) {
  const std::string text = constant_text(module, constant, 0);
  return text.starts_with('%') ? "" : text;
}

}  // namespace spvflow
