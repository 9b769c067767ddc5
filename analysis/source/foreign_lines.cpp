#include "analysis/source/foreign_lines.h"

#include <cctype>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

// Git writes seven, unless `conflict-marker-size` asks for more.
bool starts_with_marker(std::string_view line, char mark) {
  constexpr size_t shortest = 7;
  const size_t length = std::min(line.size(), line.find_first_not_of(mark));
  return length >= shortest && (length == line.size() || is_blank(line[length]));
}

}  // namespace

bool bounds_conflict(std::string_view line) { return starts_with_marker(line, '<') || starts_with_marker(line, '>'); }

bool is_conflict_marker(std::string_view line) {
  return bounds_conflict(line) || starts_with_marker(line, '=') || starts_with_marker(line, '|');
}

bool may_be_code(std::string_view line) {
  line = trimmed(line);
  if (line.size() < 2) return line == "{" || line == "}";
  const bool starts_name = std::isalpha(static_cast<unsigned char>(line[1])) != 0 || line[1] == '_';
  const bool is_directive = (contains("#@$<%", line.substr(0, 1)) && starts_name) || line.starts_with(".include") ||
                            line.starts_with("# include") || line.starts_with("# if") || line.starts_with("# define");
  // As the C preprocessor's macros are written.
  const std::string_view name = line.substr(0, line.find('('));
  const bool is_macro =
      contains(name, "_") && name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos;
  return is_directive || is_macro || line.starts_with('{') || contains(line, "${") || line.starts_with("/*") ||
         line.ends_with("*/") || contains(";{}", line.substr(line.size() - 1));
}

}  // namespace spvflow
