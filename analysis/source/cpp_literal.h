#pragma once

#include "analysis/source/cpp_tokens.h"
#include "analysis/source/excerpt.h"

namespace spvflow {

// Appends the text that string literals stand for, and marks it as editable in their spelling.
class LiteralWriter {
 public:
  explicit LiteralWriter(Excerpt& excerpt) : excerpt_(excerpt) {}

  void write(const CppToken& literal);

 private:
  void continue_editable(const CppToken& literal);
  void write_unescaped(std::string_view contents);

  Excerpt& excerpt_;
  const CppToken* previous_ = nullptr;
};

}  // namespace spvflow
