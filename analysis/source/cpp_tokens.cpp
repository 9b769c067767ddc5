#include "analysis/source/cpp_tokens.h"

#include <cctype>
#include <string>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

using CppKind = CppToken::Kind;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Up to the closing quote or, where there is none, the end of the line.
CppToken quoted_token(std::string_view rest, size_t opening, CppKind kind) {
  size_t end = opening + 1;
  for (; end < rest.size() && rest[end] != rest[opening] && rest[end] != '\n'; ++end)
    if (rest[end] == '\\') end += rest.substr(end).starts_with("\\\r\n") ? 2 : 1;
  end = std::min(end, rest.size());
  return {kind, rest.substr(0, end + 1), rest.substr(opening + 1, end - opening - 1)};
}

CppToken raw_token(std::string_view rest, size_t quote) {
  constexpr size_t longest_delimiter = 16;
  const size_t length = rest.substr(quote + 1, longest_delimiter + 1).find('(');
  if (length == std::string_view::npos) return quoted_token(rest, quote, CppKind::Literal);
  const std::string closing = ")" + std::string(rest.substr(quote + 1, length)) + '"';
  const size_t begin = quote + length + 2;
  const size_t end = std::min(rest.size(), rest.find(closing, begin));
  return {CppKind::RawLiteral, rest.substr(0, end + closing.size()), rest.substr(begin, end - begin)};
}

CppToken word_token(std::string_view rest) {
  const bool is_number = rest[0] >= '0' && rest[0] <= '9';
  size_t end = 1;
  while (end < rest.size() && (is_word_character(rest[end]) || (is_number && rest[end] == '\''))) ++end;
  std::string_view word = rest.substr(0, end);
  if (!rest.substr(end).starts_with('"')) return {CppKind::Word, word};
  const bool is_raw = word.ends_with('R');
  word.remove_suffix(is_raw ? 1 : 0);
  if (!word.empty() && word != "u8" && word != "u" && word != "U" && word != "L")
    return {CppKind::Word, rest.substr(0, end)};
  return is_raw ? raw_token(rest, end) : quoted_token(rest, end, CppKind::Literal);
}

CppToken next_cpp_token(std::string_view rest) {
  if (rest[0] == '"') return quoted_token(rest, 0, CppKind::Literal);
  if (rest[0] == '\'') return quoted_token(rest, 0, CppKind::Character);
  if (is_word_character(rest[0])) return word_token(rest);
  if (rest[0] == '#')
    for (const std::string_view start : {"if", "el", "endif", "include"})
      if (without_indent(rest.substr(1)).starts_with(start)) return {CppKind::Conditional, take_line(rest)};
  for (const std::string_view pair : {"<<", "+=", "++", "==", "::"})
    if (rest.starts_with(pair)) return {CppKind::Punctuation, rest.substr(0, 2)};
  return {CppKind::Punctuation, rest.substr(0, 1)};
}

}  // namespace

CppTokens split_cpp(std::string_view file) {
  CppTokens split;
  for (std::string_view rest = file; !rest.empty();) {
    if (is_blank(rest[0]) || rest[0] == '\\') {
      rest.remove_prefix(1);
    } else if (rest.starts_with("//")) {
      split.comments.push_back(take_line(rest));
    } else if (rest.starts_with("/*")) {
      const size_t end = std::min(rest.size(), rest.find("*/", 2));
      split.comments.push_back(rest.substr(0, end));
      rest.remove_prefix(std::min(rest.size(), end + 2));
    } else {
      rest.remove_prefix(split.tokens.emplace_back(next_cpp_token(rest)).text.size());
    }
  }
  return split;
}

}  // namespace spvflow
