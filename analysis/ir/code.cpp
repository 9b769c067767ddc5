#include "analysis/ir/code.h"

namespace spvflow {

void Code::index_operands(Instruction& instruction, uint32_t end) {
  const auto starts_operand = [&](uint32_t word) {
    return kinds[word] != WordKind::Continued && kinds[word] != WordKind::Result;
  };
  uint32_t count = 0;
  bool has_long_operands = false;
  for (uint32_t word = instruction.first_word + 1; word < end; ++word)
    if (starts_operand(word)) {
      ++count;
      has_long_operands = has_long_operands || kinds[word - 1] == WordKind::Continued;
    }
  instruction.operand_count = static_cast<uint16_t>(count);
  instruction.has_long_operands = has_long_operands;
  for (uint32_t word = instruction.first_word + 1; word < end && has_long_operands; ++word)
    if (starts_operand(word)) operand_words.push_back(word);
}

}  // namespace spvflow
