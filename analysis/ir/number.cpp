#include "analysis/ir/number.h"

#include <cmath>
#include <limits>

#include "analysis/ir/float_format.h"

namespace spvflow {
namespace {

// By number, since older releases of SPIRV-Headers lack the names.
std::optional<FloatFormat> encoded_float_format(spv::FPEncoding encoding) {
  using enum FloatFormat::Kind;
  switch (static_cast<uint32_t>(encoding)) {
    case 0: return FloatFormat{Ieee, 16, 7};          // BFloat16KHR
    case 4214: return FloatFormat{OneNan, 8, 3};      // Float8E4M3EXT
    case 4215: return FloatFormat{Ieee, 8, 2};        // Float8E5M2EXT
    case 4223: return FloatFormat{Finite, 6, 3};      // Float6E2M3EXT
    case 4224: return FloatFormat{Finite, 6, 2};      // Float6E3M2EXT
    case 4225: return FloatFormat{Finite, 4, 1};      // Float4E2M1EXT
    case 4226: return FloatFormat{PowerOfTwo, 8, 0};  // Float8UnsignedE8M0EXT
    case 4227: return FloatFormat{FixedPoint, 8, 6};  // MXInt8EXT
    default: return std::nullopt;
  }
}

double float_magnitude(uint64_t bits, const FloatFormat& format) {
  using Limits = std::numeric_limits<double>;
  const uint64_t fraction = bits & format.fraction_mask();
  const uint64_t exponent = bits & format.exponent_mask();
  if (exponent == format.exponent_mask()) {
    if (format.kind == FloatFormat::Kind::Ieee) return fraction == 0 ? Limits::infinity() : Limits::quiet_NaN();
    if (format.kind == FloatFormat::Kind::OneNan && fraction == format.fraction_mask()) return Limits::quiet_NaN();
  }
  const int scale = static_cast<int>(exponent >> format.fraction_bits) - format.bias() - format.fraction_bits;
  return std::ldexp(static_cast<double>(fraction + (exponent == 0 ? fraction : format.fraction_mask() + 1)), scale);
}

}  // namespace

std::optional<FloatFormat> float_format(const NumberType& type) {
  if (type.kind != NumberType::Kind::Float) return std::nullopt;
  if (type.encoding) {
    const std::optional<FloatFormat> format = encoded_float_format(*type.encoding);
    return format && static_cast<uint32_t>(format->width) == type.width ? format : std::nullopt;
  }
  switch (type.width) {
    case 16: return FloatFormat{FloatFormat::Kind::Ieee, 16, 10};
    case 32: return FloatFormat{FloatFormat::Kind::Ieee, 32, 23};
    case 64: return FloatFormat{FloatFormat::Kind::Ieee, 64, 52};
    default: return std::nullopt;
  }
}

double float_value(uint64_t bits, const FloatFormat& format) {
  const auto byte = static_cast<uint8_t>(bits);
  if (format.kind == FloatFormat::Kind::FixedPoint) return std::ldexp(static_cast<int8_t>(byte), -format.fraction_bits);
  if (format.kind == FloatFormat::Kind::PowerOfTwo)
    return byte == UINT8_MAX ? std::numeric_limits<double>::quiet_NaN() : std::ldexp(1.0, byte - format.bias());
  return std::copysign(float_magnitude(bits, format), (bits & format.sign_bit()) != 0 ? -1.0 : 1.0);
}

std::optional<double> float_value(uint64_t bits, const NumberType& type) {
  const std::optional<FloatFormat> format = float_format(type);
  return format ? std::optional(float_value(bits, *format)) : std::nullopt;
}

}  // namespace spvflow
