#include "analysis/source/expectations.h"

#include <cctype>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

// Where the line has `RUN:`, `CHECK:`, `CHECK-NEXT:` or the like, or npos.
size_t find_directive(std::string_view line) {
  constexpr std::string_view suffix_characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_{}";
  for (const std::string_view name : {"RUN:", "CHECK"})
    for (size_t at = 0; (at = line.find(name, at)) != std::string_view::npos; at += name.size()) {
      if (at > 0 && std::isalnum(static_cast<unsigned char>(line[at - 1])) != 0) continue;
      const size_t end = line.find_first_not_of(suffix_characters, at);
      if (end == std::string_view::npos) break;
      if (line[end] == ':') return at;
      at = end - name.size();
    }
  return std::string_view::npos;
}

bool is_amber_expectation(std::string_view line) {
  line = without_indent(line);
  return line.starts_with("EXPECT ") || line.starts_with("probe ") || line.starts_with("relative probe ");
}

}  // namespace

bool states_expectations(std::string_view file, Form form) {
  const bool is_host = form == Form::Embedded;
  if (!is_host && !contains(file, "RUN:") && !contains(file, "CHECK")) return false;
  // A module may quote the source of a test in a string, and is no test for that.
  for (bool in_string = false; !file.empty();) {
    const std::string_view line = take_line(file);
    const size_t at = find_directive(line);
    if (at != std::string_view::npos && (is_host || !leaves_string_open(line.substr(0, at), in_string))) return true;
    if (is_host && is_amber_expectation(line)) return true;
    in_string = leaves_string_open(line, in_string);
  }
  return false;
}

}  // namespace spvflow
