#include "analysis/syntax/literals.h"

#include <fmt/format.h>

#include <charconv>

#include "analysis/base/spelling.h"
#include "analysis/syntax/float_literals.h"

namespace spvflow {
namespace {

ParsedNumber refuse(std::string_view text, std::string_view why) {
  return {.problem = fmt::format("{} {}", in_backticks(text), why)};
}

uint64_t all_ones(uint32_t width) { return width == 0 ? 0 : UINT64_MAX >> (64 - width); }

uint64_t highest_integer(const NumberType& type) {
  return all_ones(type.width) >> (type.kind == NumberType::Kind::Signed ? 1 : 0);
}

// Every bit of a literal's words.
uint64_t whole_words(const NumberType& type) { return all_ones(32 * type.word_count()); }

ParsedNumber parse_integer(std::string_view text, const NumberType& type) {
  if (type.width > 64) return refuse(text, "cannot be written: integer literals have at most 64 bits");
  std::string_view digits = text;
  const bool negative = digits.starts_with('-');
  const bool has_sign = negative || digits.starts_with('+');
  if (has_sign) digits.remove_prefix(1);
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (hex) digits.remove_prefix(2);

  uint64_t magnitude = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = hex || digits.starts_with('0')
                                 ? std::from_chars(digits.data(), end, magnitude, hex ? 16 : 8)
                                 : std::from_chars(digits.data(), end, magnitude);
  if (stop != end || error == std::errc::invalid_argument)
    return refuse(text, fmt::format("is not an integer; a {} is expected here", describe(type)));

  const bool is_signed = type.kind == NumberType::Kind::Signed;
  const uint64_t highest = highest_integer(type);
  if (error == std::errc()) {
    if (!negative && magnitude <= highest) return {.bits = magnitude};
    if (negative && is_signed && magnitude <= highest + 1) return {.bits = (~magnitude + 1) & whole_words(type)};
    // Hexadecimal with no sign gives a bit pattern, so it may set the sign bit.
    if (hex && !has_sign && magnitude <= all_ones(type.width))
      return {.bits = (magnitude | ~highest) & whole_words(type)};
  }
  return refuse(text, fmt::format("does not fit a {}, which holds {}{} to {}", describe(type), is_signed ? "-" : "",
                                  is_signed ? highest + 1 : 0, highest));
}

std::string integer_text(uint64_t bits, const NumberType& type) {
  if (type.width > 64 || bits > whole_words(type)) return "";
  const uint64_t highest = highest_integer(type);
  if (bits <= highest) return fmt::to_string(bits);
  const uint64_t magnitude = (~bits + 1) & whole_words(type);
  return type.kind == NumberType::Kind::Signed && magnitude <= highest + 1 ? fmt::format("-{}", magnitude) : "";
}

}  // namespace

std::string describe(const NumberType& type) {
  if (type.kind == NumberType::Kind::Float) return fmt::format("float of {} bits", type.width);
  return fmt::format("{}-bit {} integer", type.width, type.kind == NumberType::Kind::Signed ? "signed" : "unsigned");
}

ParsedNumber parse_number(std::string_view text, const NumberType& type) {
  using enum ParsedFloat::Fault;
  if (type.kind != NumberType::Kind::Float) return parse_integer(text, type);
  const std::optional<FloatFormat> format = float_format(type);
  if (!format) return refuse(text, fmt::format("cannot be written: a {} has no literals", describe(type)));
  const auto [bits, fault] = parse_float(text, *format);
  if (fault == None) return {.bits = bits};
  if (fault == Malformed) return refuse(text, "is not a floating-point number; write it like 1.5, 1e-3 or 0x1.8p+1");
  if (fault == TooLarge) return refuse(text, fmt::format("is too large for a {}", describe(type)));
  return refuse(text, format->kind == FloatFormat::Kind::PowerOfTwo
                          ? "does not fit this type, which holds the powers of two from 0x1p-127 to 0x1p+127"
                          : "does not fit this type, which holds only multiples of 0.015625");
}

ParsedNumber parse_untyped_number(std::string_view text) {
  using enum NumberType::Kind;
  const bool has_point = text.find('.') != std::string_view::npos;
  return parse_number(text, {.kind = has_point ? Float : text.starts_with('-') ? Signed : Unsigned});
}

std::string number_text(uint64_t bits, const NumberType& type) {
  if (type.kind != NumberType::Kind::Float) return integer_text(bits, type);
  const std::optional<FloatFormat> format = float_format(type);
  return format ? float_text(bits, *format) : "";
}

}  // namespace spvflow
