#pragma once

#include <string>
#include <string_view>

#include "analysis/ir/number.h"

// Numbers as spirv-as reads them and spirv-dis writes them. Neither direction depends on the locale.
namespace spvflow {

// "32-bit signed integer".
std::string describe(const NumberType& type);

struct ParsedNumber {
  // The literal's words, the first in the low half. A narrow signed integer has its sign extended to a whole word.
  uint64_t bits = 0;
  std::string problem;  // empty where spirv-as takes the literal
};

ParsedNumber parse_number(std::string_view text, const NumberType& type);

// A number among raw words, whose type only its spelling shows. It takes one word.
ParsedNumber parse_untyped_number(std::string_view text);

// Empty if no text gives just these words.
std::string number_text(uint64_t bits, const NumberType& type);

inline bool looks_numeric(std::string_view word) {
  return std::string_view("0123456789+-.").find(word[0]) != std::string_view::npos;
}

}  // namespace spvflow
