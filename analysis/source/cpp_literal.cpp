#include "analysis/source/cpp_literal.h"

#include <charconv>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

struct Escape {
  size_t length;
  std::string meaning;
};

// `rest` starts with a backslash, and has a byte after it.
Escape escape_at(std::string_view rest) {
  if (rest[1] == '\n' || rest.starts_with("\\\r\n")) return {rest.find('\n') + 1, ""};
  if (const size_t at = std::string_view("ntrabfv").find(rest[1]); at != std::string_view::npos)
    return {2, {std::string_view("\n\t\r\a\b\f\v")[at]}};
  const bool is_hex = rest[1] == 'x';
  const std::string_view digits = is_hex ? rest.substr(2, 2) : rest.substr(1, 3);
  unsigned value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, is_hex ? 16 : 8);
  if (error != std::errc()) return {2, {rest[1]}};
  return {static_cast<size_t>(end - rest.data()), value == 0 ? "" : std::string(1, static_cast<char>(value))};
}

// Ends a literal and starts another below it, under the quote at the end of `gap`.
std::string literal_break(std::string_view gap) {
  const size_t last_break = gap.rfind('\n');
  if (last_break == std::string_view::npos) return "";
  const std::string_view ending = gap.substr(0, last_break).ends_with('\r') ? "\r\n" : "\n";
  const bool in_macro = gap.substr(0, last_break + 1 - ending.size()).ends_with('\\');
  const std::string_view below = gap.substr(last_break + 1);
  return std::string(in_macro ? "\" \\" : "\"").append(ending).append(below, 0, below.find_first_not_of(" \t")) + '"';
}

}  // namespace

void LiteralWriter::write(const CppToken& literal) {
  if (literal.kind == CppToken::Kind::RawLiteral) {
    const char* const closing = literal.contents.data() + literal.contents.size();
    excerpt_.start_editable({.terminator = std::string(closing, literal.text.data() + literal.text.size())});
    excerpt_.copy(literal.contents);
  } else {
    continue_editable(literal);
    write_unescaped(literal.contents);
  }
  previous_ = &literal;
}

void LiteralWriter::continue_editable(const CppToken& literal) {
  if (previous_ != &literal - 1 || previous_->kind != CppToken::Kind::Literal)
    return excerpt_.start_editable({.spelling = EditableRange::Spelling::Escaped});
  const std::string_view gap(previous_->text.data() + previous_->text.size(), literal.text.data());
  std::string& line_start = excerpt_.editable_ranges.back().line_start;
  if (line_start.empty()) line_start = literal_break(gap);
  if (gap.find_first_not_of(" \t\r\n\\") != std::string_view::npos)
    excerpt_.start_editable(
        {.spelling = EditableRange::Spelling::Escaped, .line_start = line_start, .follows_comment = true});
}

void LiteralWriter::write_unescaped(std::string_view contents) {
  while (!contents.empty()) {
    const size_t backslash = contents.find('\\');
    if (backslash >= contents.size() - 1) return excerpt_.copy(contents);
    excerpt_.copy(contents.substr(0, backslash));
    const Escape escape = escape_at(contents.substr(backslash));
    excerpt_.write(escape.meaning, contents.substr(backslash, escape.length));
    contents.remove_prefix(backslash + escape.length);
  }
}

}  // namespace spvflow
