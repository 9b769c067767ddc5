#pragma once

#include <cstdint>
#include <optional>

#include "analysis/ir/number.h"

namespace spvflow {

// How the bits of a float stand for its value.
struct FloatFormat {
  enum class Kind : uint8_t {
    Ieee,        // the highest exponent is kept for infinities and NaNs
    OneNan,      // no infinity; all ones is the NaN
    Finite,      // neither
    PowerOfTwo,  // an exponent alone; all ones is the NaN
    FixedPoint,  // an integer in two's complement, with `fraction_bits` after the point
  };

  Kind kind;
  int width;
  int fraction_bits;

  int exponent_bits() const { return kind == Kind::PowerOfTwo ? width : width - 1 - fraction_bits; }
  int bias() const { return (1 << exponent_bits()) / 2 - 1; }
  uint64_t sign_bit() const { return uint64_t{1} << (width - 1); }
  uint64_t fraction_mask() const { return (uint64_t{1} << fraction_bits) - 1; }
  uint64_t exponent_mask() const { return sign_bit() - 1 - fraction_mask(); }
};

// None for an integer, an unknown encoding, or a width that the encoding does not have.
std::optional<FloatFormat> float_format(const NumberType& type);

double float_value(uint64_t bits, const FloatFormat& format);

}  // namespace spvflow
