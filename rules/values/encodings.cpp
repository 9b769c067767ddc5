// Floats that are not IEEE 754's are for storage, conversions and a few products.

#include "analysis/base/enum_set.h"
#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode encoding_not_computed{rule::type_mismatch, "float-encoding"};
const DiagnosticCode bfloat16_dot{rule::type_mismatch, "bfloat16-dot"};
const DiagnosticCode microscaling_and_integers{rule::type_mismatch, "microscaling-and-integers",
                                               "VUID-StandaloneSpirv-OpConvertFToU-12465"};
const DiagnosticCode microscaling_result{rule::type_mismatch, "microscaling-result",
                                         "VUID-StandaloneSpirv-OpFConvert-12466"};
const DiagnosticCode extracted_result{rule::type_mismatch, "extracted-result", "VUID-StandaloneSpirv-Result-12468"};
const DiagnosticCode extracted_base{rule::type_mismatch, "extracted-base", "VUID-StandaloneSpirv-Base-12469"};

// These capabilities are newer than the headers.
constexpr std::array microscaling_capabilities = {
    static_cast<spv::Capability>(4228), static_cast<spv::Capability>(4229), static_cast<spv::Capability>(4230),
    static_cast<spv::Capability>(4231)};
constexpr auto bfloat16_mul_add = static_cast<spv::Capability>(4504);

bool may_have_encodings(const Facts& facts) {
  return facts.declares(spv::Capability::BFloat16TypeKHR) || facts.declares(spv::Capability::Float8EXT) ||
         facts.capabilities.contains_any(microscaling_capabilities);
}

bool is_microscaling(std::optional<spv::FPEncoding> encoding) {
  return encoding && encoding != spv::FPEncoding::BFloat16KHR && !is_float8(encoding);
}

void refuse_encoding(Typing& typing, const Value& given) {
  if (const std::optional<spv::FPEncoding> encoding = encoding_in(given.type))
    typing.fail({encoding_not_computed,
                 given.operand,
                 fmt::format("{} does not work on {} floats, but {}; convert with OpFConvert first", typing.operation(),
                             enumerant_name(*encoding), typing.describe(given)),
                 {given.id}});
}

void check_result_encoding(Typing& typing) {
  if (!may_have_encodings(typing.facts)) return;
  const std::optional<spv::FPEncoding> encoding = encoding_in(typing.result.type);
  if (typing.op == Op::ExtInst && (!Extended{typing.inst}.as_glsl() || is_microscaling(encoding))) return;
  if (encoding == spv::FPEncoding::BFloat16KHR) {
    if (typing.facts.declares(bfloat16_mul_add) && typing.inst.is(trait::computes)) return;
    if (typing.op == Op::Dot) {
      if (typing.facts.is_whole() && !typing.facts.declares(spv::Capability::BFloat16DotProductKHR))
        typing.refuse(bfloat16_dot, {}, "OpDot of BFloat16KHR floats needs the capability BFloat16DotProductKHR");
      return;
    }
  }
  refuse_encoding(typing, typing.result);
}

template <uint32_t Argument>
void check_operand_encoding(Typing& typing) {
  if (may_have_encodings(typing.facts)) refuse_encoding(typing, typing.value(typing.operand(Argument)));
}

void check_microscaling_conversion(Typing& typing) {
  if (!typing.target.is_vulkan() || !typing.facts.capabilities.contains_any(microscaling_capabilities)) return;
  const bool gives_float = is_one_of(typing.op, Op::FConvert, Op::ConvertSToF, Op::ConvertUToF);
  const Value side = gives_float ? typing.result : typing.arguments<1>()[0];
  if (is_microscaling(encoding_in(side.type)))
    typing.want(side, "no microscaling float in Vulkan", {},
                typing.op == Op::FConvert ? microscaling_result : microscaling_and_integers);
}

void check_bitcast_extract(Typing& typing) {
  const auto [base, offset] = typing.arguments<2>();
  const Lanes from(typing, base);
  const Lanes to(typing, typing.result);
  if (!from.element.id || !to.element.id) return;
  if ((from.element.scalar & scalar::numbers) == 0 || from.kind == Lanes::Kind::Matrix)
    typing.want(base, TypeForm{scalar::numbers}.words());
  if ((to.element.scalar & scalar::numbers) == 0 || to.kind == Lanes::Kind::Matrix)
    typing.want(typing.result, TypeForm{scalar::numbers}.words());
  need_exactly(typing, offset, one_integer);
  need_size(typing, base, from.count, typing.result, to.count, "number of components");
  if (from.element.width <= to.element.width) typing.want(base, "components wider than those of its result");
  if (!typing.target.is_vulkan()) return;
  if (to.element.scalar != scalar::floats || to.element.width >= 8)
    typing.want(typing.result, "4- or 6-bit floats in Vulkan", {}, extracted_result);
  if (from.element.scalar == scalar::floats) typing.want(base, "integers in Vulkan", {}, extracted_base);
}

}  // namespace

// clang-format off
extern const Topic float_encodings_topic{.types = {
    {{Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FRem, Op::FMod, Op::FNegate, Op::FmaKHR, Op::Dot, Op::ExtInst,
      Op::VectorTimesScalar, Op::MatrixTimesScalar, Op::VectorTimesMatrix, Op::MatrixTimesVector, Op::MatrixTimesMatrix,
      Op::OuterProduct, Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT, Op::AtomicLoad, Op::AtomicExchange,
      Op::GroupNonUniformBroadcast, Op::GroupNonUniformBroadcastFirst, Op::GroupNonUniformShuffle,
      Op::GroupNonUniformShuffleXor, Op::GroupNonUniformShuffleUp, Op::GroupNonUniformShuffleDown,
      Op::GroupNonUniformQuadBroadcast, Op::GroupNonUniformQuadSwap, Op::GroupNonUniformRotateKHR,
      Op::GroupNonUniformFAdd, Op::GroupNonUniformFMul, Op::GroupNonUniformFMin},
     check_result_encoding},
    {{Op::IsNan, Op::IsInf, Op::IsFinite, Op::IsNormal, Op::SignBitSet, Op::FOrdEqual, Op::FUnordEqual,
      Op::FOrdNotEqual, Op::FUnordNotEqual, Op::FOrdLessThan, Op::FUnordLessThan, Op::FOrdGreaterThan,
      Op::FUnordGreaterThan, Op::FOrdLessThanEqual, Op::FUnordLessThanEqual, Op::FOrdGreaterThanEqual,
      Op::FUnordGreaterThanEqual, Op::LessOrGreater, Op::Ordered, Op::Unordered},
     check_operand_encoding<0>},
    {{Op::GroupNonUniformAllEqual}, check_operand_encoding<1>},
    {{Op::AtomicStore}, check_operand_encoding<3>},
    {{Op::FConvert, Op::ConvertFToU, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertUToF}, check_microscaling_conversion},
    {{Op::BitcastExtractEXT}, check_bitcast_extract}}};
// clang-format on

}  // namespace spvflow
