#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// Between the bytes of a binary, which starts with the magic number, and its words.
namespace spvflow {

// Places in the header.
inline constexpr size_t version_word = 1;
inline constexpr size_t generator_word = 2;
inline constexpr size_t bound_word = 3;
inline constexpr size_t schema_word = 4;

std::endian byte_order_of(std::string_view binary);
// Without the bytes of a last word that is not whole.
std::vector<uint32_t> native_words(std::string_view binary);
std::string bytes_of_words(std::span<const uint32_t> words, std::endian order = std::endian::native);

}  // namespace spvflow
