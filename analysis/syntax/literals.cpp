#include "analysis/syntax/literals.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "analysis/base/spelling.h"

namespace spvflow {
namespace {

bool take_one(std::string_view& text, std::string_view any_of) {
  if (text.empty() || any_of.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

size_t take_all(std::string_view& text, std::string_view any_of) {
  size_t count = 0;
  while (take_one(text, any_of)) ++count;
  return count;
}

bool take_hex_prefix(std::string_view& text) {
  if (!text.starts_with("0x") && !text.starts_with("0X")) return false;
  text.remove_prefix(2);
  return true;
}

ParsedNumber refuse(std::string_view text, std::string_view why) {
  return {.problem = fmt::format("{} {}", in_backticks(text), why)};
}

ParsedNumber parse_integer(std::string_view text, const NumberType& type) {
  if (type.width > 64) return refuse(text, "cannot be written: integer literals have at most 64 bits");
  std::string_view digits = text;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  const bool hex = take_hex_prefix(digits);

  uint64_t magnitude = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = hex || digits.starts_with('0')
                                 ? std::from_chars(digits.data(), end, magnitude, hex ? 16 : 8)
                                 : std::from_chars(digits.data(), end, magnitude);
  if (stop != end || error == std::errc::invalid_argument)
    return refuse(text, fmt::format("is not an integer; a {} is expected here", type.describe()));
  if (type.width == 0) return {};

  const bool is_signed = type.kind == NumberType::Kind::Signed;
  const uint64_t all_ones = UINT64_MAX >> (64 - type.width);
  const uint64_t highest = is_signed ? all_ones / 2 : all_ones;
  // Hexadecimal gives a bit pattern, so it may set the sign bit.
  const bool fits = negative ? is_signed && magnitude <= highest + 1 : magnitude <= (hex ? all_ones : highest);
  if (fits && error == std::errc()) return {.bits = (negative ? ~magnitude + 1 : magnitude) & all_ones};
  return refuse(text, fmt::format("does not fit a {}, which holds {}{} to {}", type.describe(), is_signed ? "-" : "",
                                  is_signed ? highest + 1 : 0, highest));
}

// The least magnitude that spirv-as refuses, or none for a type that takes no literals.
std::optional<double> float_limit(const NumberType& type) {
  constexpr uint32_t float8_e4m3 = 4214;
  constexpr double past_float = 0x1.ffffffp+127;
  constexpr double none = std::numeric_limits<double>::infinity();
  if (type.float_encoding == float8_e4m3) return 448.0001;
  if (type.float_encoding && type.width == 8) return 65536;
  if (type.float_encoding) return type.width == 16 ? past_float : none;
  switch (type.width) {
    case 16: return 65536;
    case 32: return past_float;
    case 64: return none;
    default: return std::nullopt;
  }
}

ParsedNumber parse_float(std::string_view text, const NumberType& type) {
  const std::optional<double> limit = float_limit(type);
  if (!limit) return refuse(text, fmt::format("cannot be written: a {} has no literals", type.describe()));
  constexpr std::string_view decimal = "0123456789";
  std::string_view rest = text;
  take_one(rest, "+-");
  const bool hex = take_hex_prefix(rest);
  const std::string_view digits = hex ? "0123456789abcdefABCDEF" : decimal;
  size_t digit_count = take_all(rest, digits);
  if (take_one(rest, ".")) digit_count += take_all(rest, digits);
  const bool has_exponent = take_one(rest, hex ? "p" : "eE");
  if (has_exponent) take_one(rest, "+-");
  const bool exponent_whole = !has_exponent || take_all(rest, decimal) > 0;
  if (!rest.empty() || !exponent_whole || (hex ? !has_exponent : digit_count == 0))
    return refuse(text, "is not a floating-point number; write it like 1.5, 1e-3 or 0x1.8p+1");
  // Hexadecimal floats past the range are how infinities and NaNs are written.
  if (!hex && std::abs(std::strtod(std::string(text).c_str(), nullptr)) >= *limit)
    return refuse(text, fmt::format("is too large for a {}", type.describe()));
  return {};
}

}  // namespace

std::string NumberType::describe() const {
  if (kind == Kind::Float) return fmt::format("float of {} bits", width);
  return fmt::format("{}-bit {} integer", width, kind == Kind::Signed ? "signed" : "unsigned");
}

ParsedNumber parse_number(std::string_view text, const NumberType& type) {
  return type.kind == NumberType::Kind::Float ? parse_float(text, type) : parse_integer(text, type);
}

}  // namespace spvflow
