#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spvflow {

struct NumberType {
  enum class Kind : uint8_t { Unsigned, Signed, Float };
  Kind kind = Kind::Unsigned;
  uint32_t width = 32;
  std::optional<uint32_t> float_encoding;  // OpTypeFloat's FPEncoding

  std::string describe() const;
};

struct ParsedNumber {
  uint64_t bits = 0;    // integers only
  std::string problem;  // empty where spirv-as takes the literal
};

ParsedNumber parse_number(std::string_view text, const NumberType& type);

inline bool looks_numeric(std::string_view word) {
  return std::string_view("0123456789+-.").find(word[0]) != std::string_view::npos;
}

}  // namespace spvflow
