#include "analysis/syntax/literals.h"

#include <bit>
#include <cmath>
#include <random>

#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace number_types {

constexpr NumberType unsigned_of(uint32_t width) { return {NumberType::Kind::Unsigned, width}; }
constexpr NumberType signed_of(uint32_t width) { return {NumberType::Kind::Signed, width}; }
constexpr NumberType float_of(uint32_t width) { return {NumberType::Kind::Float, width}; }
constexpr NumberType encoded(uint32_t width, uint32_t encoding) {
  return {NumberType::Kind::Float, width, static_cast<spv::FPEncoding>(encoding)};
}

constexpr NumberType f16 = float_of(16), f32 = float_of(32), f64 = float_of(64), bf16 = encoded(16, 0);
constexpr NumberType e4m3 = encoded(8, 4214), e5m2 = encoded(8, 4215), e2m3 = encoded(6, 4223);
constexpr NumberType e3m2 = encoded(6, 4224), e2m1 = encoded(4, 4225), e8m0 = encoded(8, 4226);
constexpr NumberType mxint8 = encoded(8, 4227);

struct Literal {
  NumberType type;
  std::string text;
  uint64_t bits;
};

}  // namespace number_types

TEST_CASE("literals have the words that spirv-as gives them") {
  using namespace number_types;
  const std::string halfway = "16777217." + std::string(900, '0');
  for (const auto& literal : std::initializer_list<Literal>{
           {unsigned_of(32), "+010", 8},
           {unsigned_of(64), "18446744073709551615", UINT64_MAX},
           {unsigned_of(0), "0", 0},
           {signed_of(0), "-1", 0xFFFFFFFF},
           {signed_of(8), "0X80", 0xFFFFFF80},
           {signed_of(8), "-0x80", 0xFFFFFF80},
           {signed_of(33), "0x1ffffffff", UINT64_MAX},
           {signed_of(64), "-9223372036854775808", 0x8000000000000000},
           {f32, ".5", 0x3F000000},
           {f32, "0.3", 0x3E99999A},
           {f32, halfway, 0x4B800000},
           {f32, halfway + "1", 0x4B800001},
           {f32, "3.4028235e38", 0x7F7FFFFF},
           {f32, "1e-45", 1},
           {f32, "-1e-400", 0x80000000},
           {f32, "0xp0", 0},
           {f32, "0x1.ffffffffffffffffp0", 0x3FFFFFFF},
           {f32, "0x1.fp-150", 0},
           {f32, "0x1.8p129", 0x7F800000},
           {f32, "0x1p99999999999", 0x7F800000},
           {f64, "3e-324", 1},
           {f64, "0.3", 0x3FD3333333333333},
           {f16, "1.99999", 0x3FFF},
           {f16, "1.9999999999", 0x4000},
           {f16, "65535", 0x7BFF},
           {f16, "6e-8", 1},
           {bf16, "0.3", 0x3E99},
           {e5m2, "57344", 0x7B},
           {e4m3, "256", 0x7E},
           {e4m3, "1e-40", 0x10},
           {e4m3, "0x1p9", 0x78},
           {e2m3, "0x1p-1", 1},
           {e3m2, "-1.5", 0x2E},
           {e2m1, "5", 7},
           {e8m0, "0.5", 0x7E},
           {mxint8, "-1.5", 0xA0},
       }) {
    CAPTURE(literal.text);
    const ParsedNumber parsed = parse_number(literal.text, literal.type);
    CHECK(parsed.problem == "");
    CHECK(parsed.bits == literal.bits);
  }
}

TEST_CASE("literals that spirv-as refuses are refused with the reason") {
  using namespace number_types;
  const auto refuses = [](const NumberType& type, std::initializer_list<std::string> texts, const std::string& why) {
    for (const std::string& text : texts) {
      CAPTURE(text);
      CHECK(parse_number(text, type).problem == Containing{why});
    }
  };
  refuses(signed_of(32), {"", "-", "0x", "08", "1.0", "+-1", "0x-1"}, "is not an integer");
  refuses(signed_of(8), {"128", "-129", "+0xff", "0200", "0x100"}, "holds -128 to 127");
  refuses(unsigned_of(64), {"-0", "-1", "18446744073709551616"}, "holds 0 to 18446744073709551615");
  refuses(unsigned_of(0), {"1"}, "holds 0 to 0");
  refuses(unsigned_of(65), {"0"}, "at most 64 bits");
  refuses(f32, {"", ".", "1e", "1f", "1,5", "inf", "nan", "0x1", "0x1P0", "0x1p+"}, "is not a floating-point number");
  refuses(f32, {"3.4028236e38"}, "too large");
  refuses(f64, {"1e309", "1e99999999999"}, "too large");
  refuses(f16, {"-65536"}, "too large");
  refuses(e4m3, {"449"}, "too large");
  refuses(e8m0, {"0", "-1", "3", "0x1p-128"}, "powers of two");
  refuses(mxint8, {"0.3"}, "multiples of 0.015625");
  for (const NumberType& type : {float_of(8), float_of(128), encoded(32, 0), encoded(16, 77)})
    refuses(type, {"1"}, "has no literals");
}

TEST_CASE("literals among raw words are floats only if they have a point") {
  CHECK(parse_untyped_number("4294967295").bits == 0xFFFFFFFF);
  CHECK(parse_untyped_number("-0x10").bits == 0xFFFFFFF0);
  CHECK(parse_untyped_number("1.e3").bits == 0x447A0000);
  for (const std::string text : {"1e3", "0x1p0", "4294967296", "-2147483649", "1.0e39"}) {
    CAPTURE(text);
    CHECK(parse_untyped_number(text).problem != "");
  }
}

TEST_CASE("literals are written as spirv-dis writes them, where that reads back") {
  using namespace number_types;
  for (const auto& literal : std::initializer_list<Literal>{
           {signed_of(8), "-128", 0xFFFFFF80},
           {signed_of(8), "", 0x80},
           {unsigned_of(8), "", 0x100},
           {unsigned_of(65), "", 0},
           {f32, "0.100000001", 0x3DCCCCCD},
           {f32, "-0", 0x80000000},
           {f32, "0x1p-149", 1},
           {f32, "-0x1.8p+128", 0xFFC00000},
           {f64, "0.29999999999999999", 0x3FD3333333333333},
           {f16, "-0x1.8p+0", 0xBE00},
           {f16, "", 0x10000},
           {e4m3, "0x1.ep+8", 0x7F},
           {e2m3, "0.5", 4},
           {e8m0, "0x1p-127", 0},
           {e8m0, "", 0xFF},
           {mxint8, "-0x1.fcp+0", 0x81},
           {mxint8, "", 0x80},
       })
    CHECK(number_text(literal.bits, literal.type) == literal.text);
}

TEST_CASE("literals read back to the words that they were written from") {
  using namespace number_types;
  std::mt19937_64 random(1);
  const auto reads_back = [](uint64_t bits, const NumberType& type) {
    const std::string text = number_text(bits, type);
    CAPTURE(text);
    const ParsedNumber parsed = parse_number(text, type);
    CHECK(parsed.problem == "");
    CHECK(parsed.bits == bits);
  };
  for (int round = 0; round < 1000; ++round) {
    for (const NumberType& type : {f16, f32, f64, bf16, e4m3, e5m2, e2m3, e3m2, e2m1}) {
      const uint64_t bits = random() >> (64 - type.width);
      reads_back(bits, type);
      reads_back(bits >> random() % type.width, type);
    }
    const auto width = static_cast<uint32_t>(1 + random() % 64);
    reads_back(random() >> (64 - width), unsigned_of(width));
    const auto extended = static_cast<uint64_t>(static_cast<int64_t>(random()) >> (64 - width));
    reads_back(width > 32 ? extended : extended & UINT32_MAX, signed_of(width));
  }
}

TEST_CASE("literals of every float format have their values") {
  using namespace number_types;
  for (const uint32_t bits : {1U, 0x007FFFFFU, 0x3DCCCCCDU, 0xFF7FFFFFU, 0xFF800000U})
    CHECK(*float_value(bits, f32) == std::bit_cast<float>(bits));
  CHECK(*float_value(1, f64) == 0x1p-1074);
  CHECK(*float_value(0x7BFF, f16) == 65504);
  CHECK(*float_value(0xBFC0, bf16) == -1.5);
  CHECK(*float_value(0x7E, e4m3) == 448);
  CHECK(*float_value(7, e2m1) == 6);
  CHECK(*float_value(0, e8m0) == 0x1p-127);
  CHECK(*float_value(0x80, mxint8) == -2);
  CHECK(std::isinf(*float_value(0x7C, e5m2)));
  for (const NumberType& type : {e4m3, e5m2, e8m0}) CHECK(std::isnan(*float_value(0xFF, type)));
  CHECK_FALSE(float_value(0, float_of(8)));
  CHECK_FALSE(float_value(0, signed_of(32)));
}

}  // namespace spvflow::testing
