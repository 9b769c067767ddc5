#include "analysis/syntax/lexer.h"

#include <algorithm>
#include <array>

namespace spvflow {
namespace {

// The bytes at which the quick scan of a word must stop and look.
constexpr std::array<bool, 256> interrupts_word = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view(" \t\r\n;\"\0", 7)) table[c] = true;
  return table;
}();

bool ends_word(char c) { return is_blank(c) || c == ';'; }

// The first quote from `from` on that no backslash shields, or else the end.
size_t closing_quote(std::string_view text, size_t from) {
  for (size_t at = text.find('"', from); at != std::string_view::npos; at = text.find('"', at + 1)) {
    size_t backslashes = 0;
    while (at - backslashes > from && text[at - backslashes - 1] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return at;
  }
  return text.size();
}

}  // namespace

WordEnd end_of_word(std::string_view text, uint32_t begin, Quotes quotes) {
  const bool across_lines = quotes == Quotes::SpanLines;
  const size_t stop = across_lines ? std::min<size_t>(text.size(), size_t{begin} + longest_string) : text.size();
  bool quoted = false;
  size_t at = begin;
  for (; at < stop; ++at) {
    if (quoted && across_lines && (at = closing_quote(text.substr(0, stop), at)) == stop) break;
    const char c = text[at];
    if (quoted ? !across_lines && c == '\n' : ends_word(c)) break;
    if (c == '"') quoted = !quoted;
    if (c == '\\' && quoted && at + 1 < stop && text[at + 1] != '\n') ++at;
  }
  if (quoted && !across_lines && text[at - 1] == '\r') --at;
  return {static_cast<uint32_t>(at), quoted};
}

void Lexer::seek(uint32_t offset) {
  at_ = offset;
  while (!comments.empty() && comments.back() >= offset) comments.pop_back();
}

// False if the comment is a module's header, which is then the lexeme.
bool Lexer::skip_comment(Lexeme& lexeme) {
  const uint32_t begin = at_;
  at_ = static_cast<uint32_t>(std::min(text_.size(), text_.find('\n', begin)));
  std::string_view comment = text_.substr(begin, at_ - begin);
  while (is_blank(comment.back())) comment.remove_suffix(1);
  if (lexeme.starts_line && comment == "; SPIR-V") {
    lexeme = {.begin = begin, .end = at_, .shape = Shape::Header, .starts_line = true};
    return false;
  }
  comment.remove_prefix(std::min(comment.size(), comment.find_first_not_of("; \t")));
  if (comment.find("spvflow:") != std::string_view::npos ||
      (lexeme.starts_line && (comment.starts_with("Version:") || comment.starts_with("Bound:"))))
    comments.push_back(begin);
  return true;
}

void Lexer::finish_word(Lexeme& lexeme, uint32_t from) {
  const char* const text = text_.data();
  const char* at = text + from;
  while (!interrupts_word[static_cast<unsigned char>(*at)]) ++at;
  lexeme.end = static_cast<uint32_t>(at - text);
  if (*at == '"' || *at == '\0') {
    const WordEnd word = end_of_word(text_, lexeme.end, Quotes::EndWithLine);
    lexeme.end = word.end;
    if (word.quote_open) lexeme.shape = Shape::OpenQuote;
  }
  at_ = lexeme.end;
}

Lexeme Lexer::next() {
  const char* const text = text_.data();
  const char* const end = text + text_.size();
  const char* at = text + at_;
  Lexeme lexeme{.starts_line = at_ == 0};
  for (;;) {
    if (*at == ' ' || *at == '\r' || *at == '\t') {
      ++at;
    } else if (*at == '\n') {
      lexeme.starts_line = true;
      at = skip_indentation(at + 1, end);
    } else if (*at == ';') {
      at_ = static_cast<uint32_t>(at - text);
      if (!skip_comment(lexeme)) return lexeme;
      at = text + at_;
    } else if (*at == byte_order_mark[0] && std::string_view(at, end).starts_with(byte_order_mark)) {
      at += byte_order_mark.size();
    } else {
      break;
    }
  }
  lexeme.begin = lexeme.end = at_ = static_cast<uint32_t>(at - text);
  if (at == end) {
    lexeme.starts_line = true;
    return lexeme;
  }
  if (*at == '%') {
    const char* digit = at + 1;
    for (; *digit >= '0' && *digit <= '9'; ++digit) lexeme.number = lexeme.number * 10 + (*digit - '0');
    const bool plain = digit > at + 1 && digit <= at + 10 && at[1] != '0' && ends_word(*digit);
    lexeme.shape = plain ? Shape::NumericId : Shape::Id;
    finish_word(lexeme, static_cast<uint32_t>(digit - text));
  } else {
    lexeme.shape = at[0] == 'O' && at[1] == 'p' && at[2] >= 'A' && at[2] <= 'Z' ? Shape::Opcode : Shape::Word;
    finish_word(lexeme, lexeme.begin);
    if (*at == '=' && lexeme.end == lexeme.begin + 1) lexeme.shape = Shape::Equals;
  }
  return lexeme;
}

}  // namespace spvflow
