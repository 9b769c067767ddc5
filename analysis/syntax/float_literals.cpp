#include "analysis/syntax/float_literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace spvflow {
namespace {

using FloatFault = ParsedFloat::Fault;
using FloatKind = FloatFormat::Kind;

constexpr FloatFormat binary64 = {FloatKind::Ieee, 64, 52};

struct FloatSpelling {
  bool negative = false;
  bool hex = false;
  std::string_view whole;     // the digits before the point
  std::string_view fraction;  // and after it
  int64_t exponent = 0;
};

bool take_one(std::string_view& text, std::string_view any_of) {
  if (text.empty() || any_of.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_all(std::string_view& text, std::string_view any_of) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(any_of));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<FloatSpelling> split_float(std::string_view text) {
  constexpr std::string_view decimal = "0123456789";
  FloatSpelling number;
  number.negative = text.starts_with('-');
  take_one(text, "+-");
  number.hex = text.starts_with("0x") || text.starts_with("0X");
  if (number.hex) text.remove_prefix(2);
  const std::string_view digits = number.hex ? "0123456789abcdefABCDEF" : decimal;
  number.whole = take_all(text, digits);
  if (take_one(text, ".")) number.fraction = take_all(text, digits);
  if (!number.hex && number.whole.empty() && number.fraction.empty()) return std::nullopt;
  if (!take_one(text, number.hex ? "p" : "eE"))
    return text.empty() && !number.hex ? std::optional(number) : std::nullopt;
  const int sign = text.starts_with('-') ? -1 : 1;
  take_one(text, "+-");
  if (text.empty() || text.find_first_not_of(decimal) != std::string_view::npos) return std::nullopt;
  for (const char digit : text) number.exponent = std::min<int64_t>(10 * number.exponent + (digit - '0'), INT32_MAX);
  number.exponent *= sign;
  return number;
}

// The nearest float or double to the magnitude. libc++ 19 has no from_chars for these, and strtod takes its decimal
// point from the locale, so it is given a copy that has no point.
double decimal_magnitude(const FloatSpelling& number, bool as_double) {
  // Rounding depends on the first 768 digits, and on whether all others are zero.
  constexpr size_t kept_digits = 770;
  std::array<char, kept_digits + 24> copy;
  copy[0] = '0';
  size_t size = 1;
  int64_t exponent = number.exponent - static_cast<int64_t>(number.fraction.size());
  for (const std::string_view digits : {number.whole, number.fraction})
    for (const char digit : digits) {
      if (size == kept_digits) {
        ++exponent;
        if (digit != '0') copy[size - 1] = '1';
      } else if (size > 1 || digit != '0') {
        copy[size++] = digit;
      }
    }
  copy[size++] = 'e';
  *std::to_chars(&copy[size], &copy.back(), std::clamp<int64_t>(exponent, -9999, 9999)).ptr = '\0';
  return as_double ? std::strtod(copy.data(), nullptr) : std::strtof(copy.data(), nullptr);
}

// The number 1.fraction × 2^exponent.
struct Normalized {
  uint64_t fraction;  // from the highest bit down
  int64_t exponent;

  uint64_t leading(int bits) const { return fraction >> (64 - bits); }
};

// Of a finite magnitude above zero.
Normalized normalized(double magnitude) {
  int exponent = 0;
  const double significand = std::frexp(magnitude, &exponent);
  return {std::bit_cast<uint64_t>(significand) << 12, exponent - 1};
}

// Of a hexadecimal number. None for zero.
std::optional<Normalized> normalized(const FloatSpelling& number) {
  std::optional<Normalized> result;
  int64_t exponent = number.exponent + 4 * static_cast<int64_t>(number.whole.size());
  uint64_t place = uint64_t{1} << 63;
  for (const std::string_view digits : {number.whole, number.fraction})
    for (const char digit : digits) {
      const int nibble = digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
      for (int bit = 8; bit != 0; bit >>= 1) {
        --exponent;
        if (result) {
          if ((nibble & bit) != 0) result->fraction |= place;
          place >>= 1;
        } else if ((nibble & bit) != 0) {
          result = Normalized{0, exponent};
        }
      }
    }
  return result;
}

// Rounds toward zero. An exponent past the range gives the bits of an infinity, also in a format that has none.
uint64_t truncated(const Normalized& number, const FloatFormat& format, int leading_one = 63) {
  const int64_t biased = number.exponent + format.bias();
  if (biased >= 1 << format.exponent_bits()) return format.exponent_mask();
  if (biased > 0) return static_cast<uint64_t>(biased) << format.fraction_bits | number.leading(format.fraction_bits);
  if (-biased >= format.fraction_bits) return 0;
  return (uint64_t{1} << leading_one | number.fraction >> 1) >> (64 - format.fraction_bits - biased);
}

uint64_t hexadecimal_bits(const FloatSpelling& number, const FloatFormat& format) {
  const std::optional<Normalized> magnitude = normalized(number);
  // In a subnormal of less than a byte, spirv-as puts the leading one too low by the bits that the byte has to spare.
  return magnitude ? truncated(*magnitude, format, 63 - std::max(8 - format.width, 0)) : 0;
}

// A decimal number is rounded to the nearest float of 32 bits, and from there toward zero. None if it is too large.
std::optional<uint64_t> decimal_bits(const FloatSpelling& number, const FloatFormat& format) {
  const double magnitude = decimal_magnitude(number, format.width == 64);
  if (std::isinf(magnitude)) return std::nullopt;
  if (magnitude == 0) return 0;
  Normalized parts = normalized(magnitude);
  if (format.width <= 8 && parts.exponent < INT8_MIN) {
    // Here spirv-as lets the exponent wrap around, so a tiny number comes out as a large one.
    const uint64_t exponent = static_cast<uint64_t>(parts.exponent + format.bias()) << format.fraction_bits;
    const uint64_t bits = (exponent & format.exponent_mask()) | parts.leading(format.fraction_bits);
    return format.kind == FloatKind::Ieee && bits == format.exponent_mask() ? std::nullopt : std::optional(bits);
  }
  const uint64_t bits = truncated(parts, format);
  if (bits < format.exponent_mask()) return bits;
  if (format.kind == FloatKind::Ieee) return std::nullopt;
  // Every number with the highest exponent comes out as the largest one.
  const uint64_t largest = format.sign_bit() - (format.kind == FloatKind::OneNan ? 2 : 1);
  return magnitude <= float_value(largest, format) ? std::optional(largest) : std::nullopt;
}

ParsedFloat rounded_float(const FloatSpelling& number, const FloatFormat& format) {
  const std::optional<uint64_t> bits = number.hex ? hexadecimal_bits(number, format) : decimal_bits(number, format);
  if (!bits) return {.fault = FloatFault::TooLarge};
  return {.bits = *bits | (number.negative ? format.sign_bit() : 0)};
}

// Powers of two and fixed-point numbers are read as doubles, and are then not rounded.
ParsedFloat exact_float(const FloatSpelling& number, const FloatFormat& format) {
  const ParsedFloat wide = rounded_float(number, binary64);
  if (wide.fault != FloatFault::None) return wide;
  const auto value = std::bit_cast<double>(wide.bits);
  const bool is_power = format.kind == FloatKind::PowerOfTwo;
  if (!(std::abs(value) <= float_value(is_power ? UINT8_MAX - 1 : INT8_MAX, format)))
    return {.fault = FloatFault::TooLarge};
  if (is_power && value <= 0) return {.fault = FloatFault::Inexact};
  const auto bits = static_cast<uint8_t>(is_power ? std::ilogb(value) + format.bias()
                                                  : static_cast<int>(std::ldexp(value, format.fraction_bits)));
  return float_value(bits, format) == value ? ParsedFloat{.bits = bits} : ParsedFloat{.fault = FloatFault::Inexact};
}

// Infinities and NaNs are written as if their exponent were an ordinary one.
std::string hexadecimal_text(uint64_t bits, const FloatFormat& format) {
  const double value = float_value(bits, format);
  const std::string_view sign = std::signbit(value) ? "-" : "";
  if (value == 0) return fmt::format("{}0x0p+0", sign);
  const Normalized parts = std::isfinite(value)
                               ? normalized(std::abs(value))
                               : Normalized{bits << 1 << (63 - format.fraction_bits), format.bias() + 1};
  std::string digits = fmt::format(".{:016x}", parts.fraction);
  digits.erase(digits.find_last_not_of(".0") + 1);
  return fmt::format("{}0x1{}p{:+}", sign, digits, parts.exponent);
}

}  // namespace

ParsedFloat parse_float(std::string_view text, const FloatFormat& format) {
  const std::optional<FloatSpelling> number = split_float(text);
  if (!number) return {.fault = FloatFault::Malformed};
  const bool is_exact = format.kind == FloatKind::PowerOfTwo || format.kind == FloatKind::FixedPoint;
  return is_exact ? exact_float(*number, format) : rounded_float(*number, format);
}

std::string float_text(uint64_t bits, const FloatFormat& format) {
  if (bits >> (format.width - 1) > 1) return "";
  const double value = float_value(bits, format);
  if (format.width >= 32) {
    const bool is_normal = std::isfinite(value) && (bits & format.exponent_mask()) != 0;
    if (!is_normal && value != 0) return hexadecimal_text(bits, format);
    return fmt::format("{:.{}g}", value, format.width == 32 ? 9 : 17);
  }
  const auto reads_back = [&](std::string_view text) {
    const ParsedFloat parsed = parse_float(text, format);
    return parsed.fault == FloatFault::None && parsed.bits == bits;
  };
  if (std::string text = hexadecimal_text(bits, format); reads_back(text)) return text;
  // Only decimal gives the subnormals of less than a byte.
  std::string text = fmt::to_string(value);
  return reads_back(text) ? text : "";
}

}  // namespace spvflow
