#pragma once

#include <string>

#include "analysis/grammar/grammar.h"

// For tables that go by name, so that they build with headers that lack some of the names.
namespace spvflow {

inline std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty())
    text.remove_prefix(std::min(text.size(), words.emplace_back(text.substr(0, text.find(' '))).size() + 1));
  return words;
}

inline bool is_among(std::string_view word, std::string_view words) {
  for (size_t at = word.empty() ? std::string_view::npos : words.find(word); at != std::string_view::npos;
       at = words.find(word, at + 1))
    if ((at == 0 || words[at - 1] == ' ') && (at + word.size() == words.size() || words[at + word.size()] == ' '))
      return true;
  return false;
}

// Without its `Op`.
inline Op opcode_called(std::string_view name) { return grammar::find_opcode("Op" + std::string(name)); }

}  // namespace spvflow
