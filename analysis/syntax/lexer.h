#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/base/characters.h"

namespace spvflow {

// An instruction has at most 65,535 words, and every byte of a string may be escaped.
inline constexpr uint32_t longest_string = 65535 * 4 * 2;

// Indentation is two fifths of a disassembly, so it is skipped eight bytes at a time.
inline const char* skip_indentation(const char* at, const char* end) {
  if constexpr (std::endian::native == std::endian::little) {
    for (; end - at >= 8; at += 8) {
      uint64_t bytes = 0;
      std::memcpy(&bytes, at, sizeof bytes);
      if (const uint64_t others = bytes ^ 0x2020202020202020U) return at + std::countr_zero(others) / 8;
    }
  }
  return at;
}

struct WordEnd {
  uint32_t end;
  bool quote_open;
};

enum class Quotes : uint8_t { EndWithLine, SpanLines };

// A word runs to the next blank or comment outside quotes.
WordEnd end_of_word(std::string_view text, uint32_t begin, Quotes quotes);

enum class Shape : uint8_t {
  NumericId,
  Id,      // any other word that starts with `%`
  Opcode,  // starts with `Op` and a capital
  Equals,
  Word,
  OpenQuote,  // a word whose line ended inside quotes
  Header,     // the `; SPIR-V` comment that starts a module
  End,
};

struct Lexeme {
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t number = 0;  // of a NumericId
  Shape shape = Shape::End;
  bool starts_line = false;

  bool is_id() const { return shape <= Shape::Id; }
};

// Splits text into words. It never reads past a line's end within a word, so a stray quote stays on its line; the
// parser asks for more only where the grammar has a string.
class Lexer {
 public:
  // Relies on the string's terminating NUL to stop its loops.
  explicit Lexer(const std::string& text) : text_(text) {}

  Lexeme next();
  // Continues from `offset`, as from the middle of a line.
  void seek(uint32_t offset);
  uint32_t offset() const { return at_; }

  // The offsets, in order, of the comments seen so far that speak to tools.
  std::vector<uint32_t> comments;

 private:
  bool skip_comment(Lexeme& lexeme);
  void finish_word(Lexeme& lexeme, uint32_t from);

  std::string_view text_;
  uint32_t at_ = 0;
};

}  // namespace spvflow
