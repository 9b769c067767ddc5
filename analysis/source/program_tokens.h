#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace spvflow {

enum class Language : uint8_t { Cpp, Python, Rust };

struct ProgramToken {
  enum class Kind : uint8_t {
    Literal,
    RawLiteral,
    Character,
    Word,
    Punctuation,
    Conditional,  // a line such as `#ifdef`, which may leave out what follows
    End,
  };

  Kind kind = Kind::End;
  bool is_format = false;  // as Python's f"…"
  std::string_view text;
  std::string_view contents;  // of a literal, between its delimiters

  bool is_string() const { return kind <= Kind::RawLiteral; }
  bool is_word() const { return kind == Kind::Word; }
  bool is(std::string_view spelling) const { return text == spelling; }
};

// The number of a token. It may lie outside the file.
using Place = ptrdiff_t;

struct ProgramTokens {
  Language language = Language::Cpp;
  std::vector<ProgramToken> tokens;  // in Python, the end of a statement is a `;`
  std::vector<Place> brackets;       // of each token, the innermost one that is open before it, or -1
  std::vector<std::string_view> comments;

  Place size() const { return std::ssize(tokens); }
  const ProgramToken& operator[](Place place) const {
    static const ProgramToken none;
    return place >= 0 && place < size() ? tokens[static_cast<size_t>(place)] : none;
  }
  Place bracket_around(Place place) const {
    return place >= 0 && place < size() ? brackets[static_cast<size_t>(place)] : -1;
  }
};

// Splits a program just finely enough to tell strings, and how they are joined, from the rest.
ProgramTokens split_program(std::string_view file, Language language);

}  // namespace spvflow
