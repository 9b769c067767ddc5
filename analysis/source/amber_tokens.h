#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spvflow {

// One command of AmberScript: a line, with those that `\` joins to it.
struct AmberCommand {
  std::vector<std::string> words;  // a quoted one is without its quotes
  std::string_view comment;

  // Empty past the last.
  std::string_view word(size_t index) const { return index < words.size() ? words[index] : std::string_view(); }
  // The word after this keyword, which is looked for from word `first` on. Empty if there is none.
  std::string_view value_of(std::string_view keyword, size_t first) const;
};

// Removes the first command from `rest`, with its line ending.
AmberCommand take_amber_command(std::string_view& rest);

}  // namespace spvflow
