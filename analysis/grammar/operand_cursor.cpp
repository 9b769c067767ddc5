#include "analysis/grammar/operand_cursor.h"

#include <bit>
#include <string>

namespace spvflow {

OperandCursor::Named OperandCursor::take_name(std::string_view word) {
  const OperandSpec& spec = *expected();
  advance();
  if (spec.category == Category::SpecOpcode) {
    const Op op = grammar::find_opcode("Op" + std::string(word));
    if (!grammar::is_specializable(op)) return {.known = false, .unknown_part = word};
    push(grammar::opcode(op).operands.subspan(1));
    return {.value = grammar::opcode(op).number};
  }
  const auto enumerants = spec.kind().enumerants;
  if (const Entry* single = grammar::find(enumerants, word)) {
    push(single->operands);
    return {.value = single->number};
  }
  if (spec.category != Category::Mask) return {.known = false, .unknown_part = word};
  uint32_t mask = 0;
  for (size_t begin = 0; begin <= word.size();) {
    const std::string_view part = word.substr(begin, word.find('|', begin) - begin);
    const Entry* bit = grammar::find(enumerants, part);
    if (!bit) return {.known = false, .unknown_part = part};
    mask |= bit->number;
    begin += part.size() + 1;
  }
  // Parameters follow in the order of the bits, however the names are written.
  for (uint32_t rest = mask; rest != 0; rest ^= std::bit_floor(rest))
    if (const Entry* bit = grammar::find(enumerants, std::bit_floor(rest))) push(bit->operands);
  return {.value = mask};
}

void OperandCursor::take_number(uint32_t value) {
  const OperandSpec& spec = *expected();
  advance();
  if (spec.category == Category::SpecOpcode)
    return push(grammar::opcode(grammar::opcode_numbered(value)).operands.subspan(1));
  const auto enumerants = spec.kind().enumerants;
  if (spec.category == Category::Value) {
    if (const Entry* entry = grammar::find(enumerants, value)) push(entry->operands);
    return;
  }
  for (uint32_t rest = value; rest != 0; rest ^= std::bit_floor(rest))
    if (const Entry* bit = grammar::find(enumerants, std::bit_floor(rest))) push(bit->operands);
}

}  // namespace spvflow
