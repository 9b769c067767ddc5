#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace spvflow {

struct CppToken {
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
  std::string_view text;
  std::string_view contents;  // of a literal, between its delimiters

  bool is_string() const { return kind <= Kind::RawLiteral; }
  bool is(std::string_view spelling) const { return text == spelling; }
};

struct CppTokens {
  std::vector<CppToken> tokens;
  std::vector<std::string_view> comments;
};

// Splits C or C++ just finely enough to tell strings, and how they are joined, from the rest.
CppTokens split_cpp(std::string_view file);

}  // namespace spvflow
