#include "analysis/model/values.h"

namespace spvflow {

std::optional<NumberType> number_type(Inst type) {
  if (!type || !type.sound() || (type.op() != Op::TypeInt && type.op() != Op::TypeFloat)) return std::nullopt;
  const uint32_t width = type.number(0).value_or(0);
  if (type.op() == Op::TypeFloat) return NumberType{NumberType::Kind::Float, width, type.number(1)};
  return NumberType{type.number(1) == 0U ? NumberType::Kind::Unsigned : NumberType::Kind::Signed, width};
}

ExtendedSet set_of(Inst extended) {
  const Definition& import = extended.chunk().section->module.definition(extended.id(1));
  return import.op == Op::ExtInstImport ? extended_set(import.inst().string(0)) : ExtendedSet();
}

const Entry* extended_entry(Inst extended, const ExtendedSet& set) {
  if (extended.operands().size() < 3) return nullptr;
  if (const std::optional<uint32_t> number = extended.number(2)) return grammar::find(set.instructions, *number);
  return grammar::find(set.instructions, extended.operand_span(2).text());
}

bool is_line_information(Inst inst) {
  if (!inst.is(trait::extended)) return inst.is(trait::line);
  const ExtendedSet set = set_of(inst);
  const Entry* entry = set.debug_info ? extended_entry(inst, set) : nullptr;
  return entry && (entry->name.ends_with("Line") || entry->name.ends_with("Scope"));
}

std::optional<uint64_t> literal_bits(Inst inst, size_t operand, const NumberType& type) {
  if (!inst.sound() || operand >= inst.operands().size() || type.kind == NumberType::Kind::Float) return std::nullopt;
  // A listing prints a literal word by word, and a word as signed or unsigned.
  if (inst.chunk().is_listing && type.width != 32) return std::nullopt;
  const std::string_view text = inst.operand_span(operand).text();
  const bool listed_negative = inst.chunk().is_listing && text.starts_with('-');
  const ParsedNumber parsed =
      parse_number(text, inst.chunk().is_listing
                             ? NumberType{listed_negative ? NumberType::Kind::Signed : NumberType::Kind::Unsigned}
                             : type);
  return parsed.problem.empty() ? std::optional(parsed.bits) : std::nullopt;
}

std::optional<uint64_t> constant_bits(const Module& module, Id id) {
  const Definition& definition = module.definition(id);
  if (!definition.reliable()) return std::nullopt;
  if (definition.op == Op::ConstantTrue) return 1;
  if (definition.op == Op::ConstantFalse || definition.op == Op::ConstantNull) return 0;
  if (definition.op != Op::Constant) return std::nullopt;
  const Definition& type = module.definition(definition.inst().type());
  const std::optional<NumberType> number = type.reliable() ? number_type(type.inst()) : std::nullopt;
  return number ? literal_bits(definition.inst(), 1, *number) : std::nullopt;
}

}  // namespace spvflow
