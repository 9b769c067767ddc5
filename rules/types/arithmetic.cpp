// What the signatures of conversions and bit operations cannot say.

#include "rules/types/shared.h"

namespace spvflow {
namespace {

void check_width_conversion(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  const Value& result = typing.result;
  // Floats of one width may differ in their encoding.
  if (source.scalar == 0 || (source.scalar == scalar::floats ? source.id != result.id : source.width != result.width))
    return;
  typing.fail({rule::type_mismatch,
               result.operand,
               fmt::format("{} needs different widths for its result and operand, but {} and {}", typing.operation(),
                           typing.describe(result), typing.describe(source)),
               {source.operand.id(), result.id, source.id}});
}

void check_bit_field(Typing& typing) {
  if (const auto [base] = typing.arguments<1>(); typing.target.is_vulkan() && base.width != 0 && base.width != 32)
    typing.want(base, "32-bit integers without maintenance9 (VUID-RuntimeSpirv-None-10824)");
}

}  // namespace

extern const Topic arithmetic_topic{
    .types = {{{Op::UConvert, Op::SConvert, Op::FConvert}, check_width_conversion},
              {{Op::BitFieldInsert, Op::BitFieldSExtract, Op::BitFieldUExtract, Op::BitReverse, Op::BitCount},
               check_bit_field}}};

}  // namespace spvflow
