#pragma once

#include <string_view>

namespace spvflow {

inline constexpr std::string_view little_endian_magic = "\x03\x02\x23\x07";
inline constexpr std::string_view big_endian_magic = "\x07\x23\x02\x03";

// Whether it starts with the magic number, in either byte order.
inline bool is_spirv_binary(std::string_view file) {
  return file.starts_with(little_endian_magic) || file.starts_with(big_endian_magic);
}

}  // namespace spvflow
