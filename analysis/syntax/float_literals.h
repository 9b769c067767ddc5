#pragma once

#include <string>
#include <string_view>

#include "analysis/ir/float_format.h"

namespace spvflow {

struct ParsedFloat {
  enum class Fault : uint8_t { None, Malformed, TooLarge, Inexact };

  uint64_t bits = 0;
  Fault fault = Fault::None;
};

// The bits are those of spirv-as even where they are not the nearest, since they are what the program will hold.
ParsedFloat parse_float(std::string_view text, const FloatFormat& format);

// Empty if no text gives just these bits.
std::string float_text(uint64_t bits, const FloatFormat& format);

}  // namespace spvflow
