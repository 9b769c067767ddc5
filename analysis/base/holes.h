#pragma once

#include <string_view>

namespace spvflow {

// Whether a word of a template stands for text that is not there: `${name}`, `{0}`, `$1`, `@NAME@`, `<type>` or `...`.
// No such word assembles.
inline bool is_hole(std::string_view word) {
  return !word.starts_with('"') && (word.find_first_of("${}@<") != std::string_view::npos ||
                                    word.find("...") != std::string_view::npos || word.starts_with("…"));
}

}  // namespace spvflow
