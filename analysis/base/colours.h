#pragma once

#include <algorithm>
#include <string_view>

namespace spvflow {

inline constexpr char escape_character = '\x1b';

// The length of the terminal's control sequence that starts `text`: the escape, `[`, parameters and one letter.
inline size_t control_sequence_length(std::string_view text) {
  if (!text.starts_with("\x1b[")) return text.starts_with(escape_character) ? 1 : 0;
  const size_t last = std::min(text.size(), text.find_first_not_of("0123456789;?", 2));
  return last < text.size() && text[last] != '\n' ? last + 1 : last;
}

}  // namespace spvflow
