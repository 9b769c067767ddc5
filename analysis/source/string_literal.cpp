#include "analysis/source/string_literal.h"

#include <utf8.h>

#include <charconv>
#include <iterator>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

struct Escape {
  size_t length;
  std::string meaning;
};

// `\12`, `\x0a`, `\u000a`, `\U0000000a`, or a letter with its digits in braces.
std::optional<Escape> numeric_escape(std::string_view rest, Language language) {
  constexpr uint32_t last_character = 0x10FFFF;
  const char letter = rest[1];
  const bool is_octal = !contains("xuU", {&letter, 1});
  const bool has_braces = (!is_octal || letter == 'o') && rest.substr(2).starts_with('{');
  const size_t most_digits = is_octal                    ? 3
                             : letter == 'u'             ? 4
                             : letter == 'U'             ? 8
                             : language == Language::Cpp ? SIZE_MAX
                                                         : 2;
  const std::string_view digits = has_braces ? rest.substr(3) : rest.substr(is_octal ? 1 : 2, most_digits);
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, is_octal ? 8 : 16);
  if (error != std::errc() || value > last_character) return std::nullopt;
  Escape escape{std::min(rest.size(), static_cast<size_t>(end - rest.data()) + (has_braces ? 1 : 0)), ""};
  if (letter == 'u' || letter == 'U') {
    utf8::unchecked::append(value, std::back_inserter(escape.meaning));
  } else if (value != 0) {
    escape.meaning = {static_cast<char>(value)};
  }
  return escape;
}

// `rest` starts with a backslash, and has a byte after it.
Escape escape_at(std::string_view rest, Language language) {
  if (rest[1] == '\n' || rest.starts_with("\\\r\n")) {
    const size_t next = language == Language::Rust ? rest.find_first_not_of(" \t\r\n", 1) : rest.find('\n') + 1;
    return {std::min(rest.size(), next), ""};
  }
  if (const size_t at = std::string_view("ntrabfv").find(rest[1]); at != std::string_view::npos)
    return {2, {std::string_view("\n\t\r\a\b\f\v")[at]}};
  if (std::optional<Escape> escape = numeric_escape(rest, language)) return *escape;
  const bool keeps_backslash = language == Language::Python && !contains("\\\"'", rest.substr(1, 1));
  return {2, std::string(keeps_backslash ? rest.substr(0, 2) : rest.substr(1, 1))};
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

void LiteralWriter::write(const ProgramToken& literal) {
  if (literal.kind == ProgramToken::Kind::RawLiteral) {
    const char* const closing = literal.contents.data() + literal.contents.size();
    excerpt_.start_editable({.terminator = std::string(closing, literal.text.data() + literal.text.size())});
    excerpt_.copy(literal.contents);
  } else {
    continue_editable(literal);
    write_unescaped(literal.contents);
  }
  if (literal.is_format) excerpt_.origin.fidelity = Fidelity::Partial;
  previous_ = &literal;
}

void LiteralWriter::continue_editable(const ProgramToken& literal) {
  if (previous_ != &literal - 1 || previous_->kind != ProgramToken::Kind::Literal)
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
    const Escape escape = escape_at(contents.substr(backslash), language_);
    excerpt_.write(escape.meaning, contents.substr(backslash, escape.length));
    contents.remove_prefix(backslash + escape.length);
  }
}

}  // namespace spvflow
