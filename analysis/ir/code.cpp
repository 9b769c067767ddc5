#include "analysis/ir/code.h"

#include <algorithm>

namespace spvflow {

void Code::sum_up() {
  Traits all = 0;
  uint32_t count = 0;
  for (const Instruction& instruction : instructions) {
    all |= instruction.traits;
    count += instruction.op == Op::Label ? 1 : 0;
  }
  traits = all;
  labels = count;
}

void Code::index_operands(Instruction& instruction, uint32_t end) {
  const auto own = std::span(kinds).first(end).subspan(instruction.first_word + size_t{1});
  const auto starts_operand = [](WordKind kind) { return kind != WordKind::Continued && kind != WordKind::Result; };
  const auto count = static_cast<size_t>(std::ranges::count_if(own, starts_operand));
  instruction.operand_count = static_cast<uint16_t>(count);
  // Where only the last operand is long, the first words hold the start of each.
  const auto starts = own.first(std::min(own.size(), count + (instruction.is(trait::result_written) ? 1 : 0)));
  instruction.set_trait(trait::long_operands, std::ranges::count(starts, WordKind::Continued) > 0);
  for (uint32_t word = instruction.first_word + 1; word < end && instruction.is(trait::long_operands); ++word)
    if (starts_operand(kinds[word])) operand_words.push_back(word);
}

}  // namespace spvflow
