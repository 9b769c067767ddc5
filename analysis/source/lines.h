#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/base/characters.h"

namespace spvflow {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline constexpr std::string_view no_break_space = "\xC2\xA0";

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

inline std::string_view without_byte_order_mark(std::string_view file) {
  return file.substr(file.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

inline std::string_view without_indent(std::string_view line) {
  return line.substr(std::min(line.size(), line.find_first_not_of(" \t")));
}

// Removes the first line from `rest`, and returns it with its line ending.
inline std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, std::min(rest.size() - 1, rest.find('\n')) + 1);
  rest.remove_prefix(line.size());
  return line;
}

inline std::string_view first_line(std::string_view text) { return take_line(text); }

// Each with its ending.
inline std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

// Removes the first word from `rest`, and the blanks after it. Returns the word.
inline std::string_view take_word(std::string_view& rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  rest = trimmed(rest.substr(word.size()));
  return word;
}

// Whether a string of assembly is open after the line.
inline bool leaves_string_open(std::string_view line, bool open) {
  for (size_t at = 0; at < line.size() && (open || line[at] != ';'); ++at) {
    if (line[at] == '"') open = !open;
    if (line[at] == '\\' && open) ++at;
  }
  return open;
}

}  // namespace spvflow
