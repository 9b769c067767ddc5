#pragma once

#include "analysis/source/excerpt.h"
#include "analysis/source/program_tokens.h"

namespace spvflow {

// Appends the text that string literals stand for, and marks it as editable in their spelling.
class LiteralWriter {
 public:
  LiteralWriter(Excerpt& excerpt, Language language) : excerpt_(excerpt), language_(language) {}

  void write(const ProgramToken& literal);

 private:
  void continue_editable(const ProgramToken& literal);
  void write_unescaped(std::string_view contents);

  Excerpt& excerpt_;
  Language language_;
  const ProgramToken* previous_ = nullptr;
};

}  // namespace spvflow
