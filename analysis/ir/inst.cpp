#include "analysis/ir/inst.h"

#include <algorithm>

#include <bit>

namespace spvflow {

size_t Inst::word_among_long_operands(size_t operand) const {
  return std::ranges::upper_bound(code_->operand_words, first_word())[static_cast<ptrdiff_t>(operand)];
}

std::optional<uint64_t> Inst::bits(size_t operand) const {
  const std::optional<uint32_t> low = number(operand);
  if (!low) return std::nullopt;
  const size_t next = word_of(operand) + 1;
  const bool is_long = next < data_[1].first_word && code_->kinds[next] == WordKind::Continued;
  return *low | (is_long ? uint64_t{code_->words[next]} << 32 : 0);
}

std::string Inst::string(size_t operand) const {
  return kind(operand) == WordKind::String ? string_in(words().subspan(word_of(operand) - first_word())) : "";
}

std::string string_in(std::span<const uint32_t> words) {
  static_assert(std::endian::native == std::endian::little, "a string's first byte is the lowest of its word");
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::string(bytes.substr(0, bytes.find('\0')));
}

}  // namespace spvflow
