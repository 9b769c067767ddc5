#include "analysis/grammar/operand_cursor.h"

#include <bit>

namespace spvflow {
namespace {

const Entry* specializable_opcode(const Entry* entry) {
  return entry && entry->is(trait::specializable) ? entry : nullptr;
}

}  // namespace

Named number_named(const Grammar& grammar, WordKind kind, std::string_view word) {
  const OperandKind& names = grammar.kind(kind);
  const Entry* single = kind == WordKind::SpecOpcode
                            ? specializable_opcode(grammar.opcodes.find("Op" + std::string(word)))
                            : names.enumerants.find(word);
  if (single) return {single->number};
  if (!names.is_mask) return {.unknown_part = word};
  uint32_t mask = 0;
  for (size_t begin = 0; begin <= word.size();) {
    const std::string_view part = word.substr(begin, word.find('|', begin) - begin);
    const Entry* bit = names.enumerants.find(part);
    if (!bit) return {.unknown_part = part};
    mask |= bit->number;
    begin += part.size() + 1;
  }
  return {mask};
}

std::string name_of_number(const Grammar& grammar, WordKind kind, uint32_t number) {
  if (kind == WordKind::SpecOpcode) {
    const Entry* opcode = specializable_opcode(grammar.opcodes.find(number));
    return opcode ? std::string(opcode->name.substr(2)) : "";
  }
  const OperandKind& names = grammar.kind(kind);
  if (!names.is_mask || number == 0) return std::string(names.enumerants.name_of(number));
  std::string text;
  for (uint32_t rest = number; rest != 0; rest &= rest - 1) {
    const Entry* bit = names.enumerants.find(uint32_t{1} << std::countr_zero(rest));
    if (!bit) return "";
    text.append(text.empty() ? "" : "|").append(bit->name);
  }
  return text;
}

bool OperandCursor::take(uint32_t number) {
  const WordKind kind = expected()->kind;
  advance();
  if (kind == WordKind::SpecOpcode) {
    const Entry* opcode = specializable_opcode(grammar_->opcodes.find(number));
    if (opcode) push(opcode->operands.subspan(1));
    return opcode != nullptr;
  }
  const OperandKind& names = grammar_->kind(kind);
  if (!names.is_mask) {
    const Entry* entry = names.enumerants.find(number);
    if (entry) push(entry->operands);
    return entry != nullptr;
  }
  // Parameters follow in the order of the bits, however the names are written.
  for (uint32_t rest = number; rest != 0; rest ^= std::bit_floor(rest)) {
    const Entry* bit = names.enumerants.find(std::bit_floor(rest));
    if (!bit) return false;
    push(bit->operands);
  }
  return true;
}

void OperandCursor::take_extended(const ExtendedSet& set, const Entry* entry) {
  static constexpr std::array<OperandSpec, 1> any_ids = {{{WordKind::Id, Quantifier::Many, "next"}}};
  stop();
  if (set.non_semantic) push(any_ids);
  if (entry) push(entry->operands);
}

}  // namespace spvflow
