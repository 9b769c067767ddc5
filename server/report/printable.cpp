#include "server/report/printable.h"

#include <algorithm>

#include "analysis/base/colours.h"
#include "analysis/syntax/chunked_text.h"

namespace spvflow {

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const std::string_view character = text.substr(0, character_length(text));
    const auto byte = static_cast<unsigned char>(character[0]);
    const bool control = character.size() == 1 ? byte < 0x20 || byte >= 0x7F : character < "\u00A0";
    const bool reorders = (character >= "\xE2\x80\xAA" && character <= "\xE2\x80\xAE") ||
                          (character >= "\xE2\x81\xA6" && character <= "\xE2\x81\xA9");
    if (byte == '\t') {
      shown += ' ';
    } else {
      shown += control || reorders ? "\uFFFD" : character;
    }
    text.remove_prefix(character.size());
  }
  return shown;
}

std::string printable_without_colours(std::string_view text) {
  if (text.find(escape_character) == std::string_view::npos) return printable(text);
  std::string plain;
  while (!text.empty()) {
    const std::string_view code = text.substr(0, control_sequence_length(text));
    if (!code.ends_with('m')) plain += text[0];
    text.remove_prefix(code.ends_with('m') ? code.size() : 1);
  }
  return printable(plain);
}

}  // namespace spvflow
