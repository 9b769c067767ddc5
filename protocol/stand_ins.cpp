#include "protocol/stand_ins.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>

namespace spvflow::protocol {
namespace {

constexpr size_t escape_size = 6;  // \uXXXX

bool is_surrogate(uint32_t code) { return code >= 0xD800 && code < 0xE000; }
bool is_low_surrogate(uint32_t code) { return code >= 0xDC00 && code < 0xE000; }

// 0 unless the text starts with such an escape.
uint32_t escaped_unit(std::string_view text) {
  uint32_t unit = 0;
  if (text.starts_with("\\u") && text.size() >= escape_size) std::from_chars(&text[2], &text[2] + 4, unit, 16);
  return unit;
}

struct Piece {
  size_t size;
  std::string_view stand_in;  // empty if the piece is sound
};

Piece read_escape(std::string_view text) {
  const uint32_t unit = escaped_unit(text);
  if (!is_surrogate(unit)) return {2, ""};
  if (!is_low_surrogate(unit) && is_low_surrogate(escaped_unit(text.substr(escape_size)))) return {2 * escape_size, ""};
  return {escape_size, half_pair_stand_in};
}

Piece read_character(std::string_view text) {
  constexpr Piece stray{1, "\\u001A"};
  constexpr std::array<uint32_t, 5> least_of_size = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size == 0) return {1, ""};
  if (size == 1 || size > 4 || size > text.size()) return stray;
  uint32_t code = lead & (0x7FU >> size);
  for (const unsigned char byte : text.substr(1, size - 1)) {
    if (std::countl_one(byte) != 1) return stray;
    code = code << 6 | (byte & 0x3FU);
  }
  if (code < least_of_size.at(size) || code > 0x10FFFF) return stray;
  return {size, is_surrogate(code) ? half_pair_stand_in : ""};
}

}  // namespace

std::string json_with_stand_ins(std::string_view json) {
  std::string mended;
  while (!json.empty()) {
    const Piece piece = json.size() > 1 && json[0] == '\\' ? read_escape(json) : read_character(json);
    mended += piece.stand_in.empty() ? json.substr(0, piece.size) : piece.stand_in;
    json.remove_prefix(piece.size);
  }
  return mended;
}

bool has_stand_in(std::string_view text) {
  return text.find(half_pair_stand_in) != std::string_view::npos ||
         text.find(stray_byte_stand_in) != std::string_view::npos;
}

}  // namespace spvflow::protocol
