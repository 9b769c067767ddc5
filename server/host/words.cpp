#include "server/host/words.h"

#include <algorithm>

#include "analysis/ir/magic.h"

namespace spvflow {
namespace {

void reverse_each_word(std::span<char> bytes) {
  for (; bytes.size() >= sizeof(uint32_t); bytes = bytes.subspan(sizeof(uint32_t)))
    std::ranges::reverse(bytes.first(sizeof(uint32_t)));
}

}  // namespace

std::endian byte_order_of(std::string_view binary) {
  return binary.starts_with(big_endian_magic) ? std::endian::big : std::endian::little;
}

std::vector<uint32_t> native_words(std::string_view binary) {
  std::vector<uint32_t> words(binary.size() / sizeof(uint32_t));
  const std::span bytes(reinterpret_cast<char*>(words.data()), words.size() * sizeof(uint32_t));
  std::copy_n(binary.begin(), bytes.size(), bytes.begin());
  if (byte_order_of(binary) != std::endian::native) reverse_each_word(bytes);
  return words;
}

std::string bytes_of_words(std::span<const uint32_t> words, std::endian order) {
  std::string bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  if (order != std::endian::native) reverse_each_word(bytes);
  return bytes;
}

}  // namespace spvflow
