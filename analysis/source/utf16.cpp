#include "analysis/source/utf16.h"

#include <utf8.h>

#include <iterator>

namespace spvflow {

Decoded decode_utf16(std::string_view file) {
  const size_t high = file[0] == '\xFE' ? 0 : 1;
  std::u16string units;
  for (size_t at = 2; at + 1 < file.size(); at += 2)
    units +=
        static_cast<char16_t>(static_cast<uint8_t>(file[at + high]) << 8 | static_cast<uint8_t>(file[at + 1 - high]));
  Decoded decoded{"", file.size() % 2 == 0};
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(decoded.text));
  } catch (const utf8::exception&) {
    decoded.is_whole = false;
  }
  return decoded;
}

}  // namespace spvflow
