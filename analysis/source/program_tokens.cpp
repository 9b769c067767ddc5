#include "analysis/source/program_tokens.h"

#include <cctype>
#include <string>

#include "analysis/source/lines.h"

namespace spvflow {
namespace {

using TokenKind = ProgramToken::Kind;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

enum class LineBreaks : uint8_t { EndIt, AreText };

// A literal in which `\` hides the next character. It opens with `quote` at `opening`.
ProgramToken quoted_token(std::string_view rest, size_t opening, std::string_view quote, LineBreaks breaks) {
  const size_t begin = opening + quote.size();
  size_t end = begin;
  for (; end < rest.size() && !rest.substr(end).starts_with(quote); ++end) {
    if (rest[end] == '\n' && breaks == LineBreaks::EndIt) break;
    if (rest[end] == '\\') end += rest.substr(end).starts_with("\\\r\n") ? 2 : 1;
  }
  end = std::min(end, rest.size());
  return {.kind = TokenKind::Literal,
          .text = rest.substr(0, end + quote.size()),
          .contents = rest.substr(begin, end - begin)};
}

ProgramToken raw_token(std::string_view rest, size_t begin, const std::string& closing) {
  const size_t end = std::min(rest.size(), rest.find(closing, begin));
  return {.kind = TokenKind::RawLiteral,
          .text = rest.substr(0, end + closing.size()),
          .contents = rest.substr(begin, end - begin)};
}

ProgramToken character_token(std::string_view rest) {
  return {.kind = TokenKind::Character, .text = quoted_token(rest, 0, "'", LineBreaks::EndIt).text};
}

// Each of these is given the word that `rest` starts with, if any, and gives End where no literal starts there.

ProgramToken cpp_literal(std::string_view rest, std::string_view prefix) {
  constexpr size_t longest_delimiter = 16;
  if (rest[0] == '\'') return character_token(rest);
  const size_t quote = prefix.size();
  const bool is_raw = prefix.ends_with('R');
  prefix.remove_suffix(is_raw ? 1 : 0);
  if (!rest.substr(quote).starts_with('"') || (prefix != "u8" && (prefix.size() > 1 || !contains("uUL", prefix))))
    return {};
  const size_t length = rest.substr(quote + 1, longest_delimiter + 1).find('(');
  if (!is_raw || length == std::string_view::npos) return quoted_token(rest, quote, "\"", LineBreaks::EndIt);
  return raw_token(rest, quote + length + 2, ")" + std::string(rest.substr(quote + 1, length)) + '"');
}

ProgramToken python_literal(std::string_view rest, std::string_view prefix) {
  const std::string_view marks = rest.substr(prefix.size(), 3);
  if (prefix.size() > 2 || prefix.find_first_not_of("rbfuRBFU") != std::string_view::npos ||
      (!marks.starts_with('"') && !marks.starts_with('\'')))
    return {};
  ProgramToken token = marks == R"(""")" || marks == "'''"
                           ? quoted_token(rest, prefix.size(), marks, LineBreaks::AreText)
                           : quoted_token(rest, prefix.size(), marks.substr(0, 1), LineBreaks::EndIt);
  if (prefix.find_first_of("rR") != std::string_view::npos) token.kind = TokenKind::RawLiteral;
  token.is_format = prefix.find_first_of("fF") != std::string_view::npos && contains(token.contents, "{");
  return token;
}

ProgramToken rust_literal(std::string_view rest, std::string_view prefix) {
  // A lifetime has no closing quote.
  if (rest[0] == '\'')
    return rest.substr(1, 1) == "\\" || rest.substr(0, 3).find('\'', 1) == 2 ? character_token(rest) : ProgramToken();
  const bool is_raw = prefix == "r" || prefix == "br" || prefix == "cr";
  const size_t quote = is_raw ? std::min(rest.size(), rest.find_first_not_of('#', prefix.size())) : prefix.size();
  if (!rest.substr(quote).starts_with('"') || (!is_raw && !prefix.empty() && prefix != "b" && prefix != "c")) return {};
  return is_raw ? raw_token(rest, quote + 1, '"' + std::string(quote - prefix.size(), '#'))
                : quoted_token(rest, quote, "\"", LineBreaks::AreText);
}

ProgramToken next_program_token(std::string_view rest, Language language) {
  const bool is_number = rest[0] >= '0' && rest[0] <= '9';
  size_t length = 0;
  while (length < rest.size() && (is_word_character(rest[length]) || (is_number && rest[length] == '\''))) ++length;
  const std::string_view word = rest.substr(0, length);
  const auto literal = language == Language::Cpp    ? cpp_literal
                       : language == Language::Rust ? rust_literal
                                                    : python_literal;
  if (const ProgramToken token = literal(rest, word); token.kind != TokenKind::End) return token;
  if (!word.empty()) return {.kind = TokenKind::Word, .text = word};
  if (rest[0] == '#' && language == Language::Cpp)
    for (const std::string_view start : {"if", "el", "endif", "include"})
      if (without_indent(rest.substr(1)).starts_with(start))
        return {.kind = TokenKind::Conditional, .text = first_line(rest)};
  for (const std::string_view pair : {"<<", "+=", "++", "==", "::", "->"})
    if (rest.starts_with(pair)) return {.kind = TokenKind::Punctuation, .text = rest.substr(0, 2)};
  return {.kind = TokenKind::Punctuation, .text = rest.substr(0, 1)};
}

// 0 where no comment starts. One that runs to the end of its line is without the line feed.
size_t comment_length(std::string_view rest, Language language) {
  if (rest.starts_with(language == Language::Python ? "#" : "//")) {
    size_t end = rest.find('\n');
    while (language == Language::Cpp && end != std::string_view::npos &&
           rest[end - (rest[end - 1] == '\r' ? 2 : 1)] == '\\')
      end = rest.find('\n', end + 1);
    return std::min(rest.size(), end);
  }
  if (language == Language::Python || !rest.starts_with("/*")) return 0;
  size_t end = 2;
  for (size_t depth = 1; depth > 0 && end < rest.size();) {
    const bool opens = language == Language::Rust && rest.substr(end, 2) == "/*";
    const bool closes = rest.substr(end, 2) == "*/";
    depth = depth + (opens ? 1 : 0) - (closes ? 1 : 0);
    end += opens || closes ? 2 : 1;
  }
  return end;
}

}  // namespace

ProgramTokens split_program(std::string_view file, Language language) {
  ProgramTokens split{language};
  Place bracket = -1;
  const auto add = [&](const ProgramToken& token) {
    split.tokens.push_back(token);
    split.brackets.push_back(bracket);
    if (token.kind != TokenKind::Punctuation) return;
    if (contains("([{", token.text)) bracket = split.size() - 1;
    if (contains(")]}", token.text)) bracket = split.bracket_around(bracket);
  };
  for (std::string_view rest = without_byte_order_mark(file); !rest.empty();) {
    size_t length = comment_length(rest, language);
    if (length > 0) {
      split.comments.push_back(rest.substr(0, length - (rest.substr(0, length).ends_with("*/") ? 2 : 0)));
    } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      length = rest.find('\n') + 1;
    } else if (is_blank(rest[0])) {
      length = 1;
      if (rest[0] == '\n' && language == Language::Python && bracket < 0)
        add({.kind = TokenKind::Punctuation, .text = ";"});
    } else {
      add(next_program_token(rest, language));
      length = split.tokens.back().text.size();
    }
    rest.remove_prefix(length);
  }
  return split;
}

}  // namespace spvflow
