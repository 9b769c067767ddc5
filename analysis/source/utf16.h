#pragma once

#include <string>
#include <string_view>

namespace spvflow {

// Whether it starts with the byte order mark of UTF-16, in either order.
inline bool is_utf16(std::string_view file) { return file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF"); }

struct Decoded {
  std::string text;  // in UTF-8, without the mark
  bool is_whole;     // else the text stops at half a character
};

Decoded decode_utf16(std::string_view file);

}  // namespace spvflow
