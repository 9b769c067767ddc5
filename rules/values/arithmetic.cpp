// What the signatures of arithmetic, conversions and bit operations cannot say.

#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode conversion_keeps_width{rule::type_mismatch, "conversion-keeps-width"};
const DiagnosticCode bit_field_width{rule::type_mismatch, "bit-field-width", "VUID-RuntimeSpirv-None-10824"};
const DiagnosticCode bitcast_size{rule::type_mismatch, "bitcast-size"};
const DiagnosticCode bitcast_of_pointer{rule::type_mismatch, "bitcast-of-pointer"};

void check_width_conversion(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  const Value& result = typing.result;
  const TypeShape from = Lanes(typing, source).element;
  const TypeShape to = Lanes(typing, result).element;
  // Floats of one width may differ in their encoding.
  if (from.scalar == 0 || (from.scalar == scalar::floats ? from.id != to.id : from.width != to.width)) return;
  typing.fail({conversion_keeps_width,
               result.operand,
               fmt::format("{} needs different widths for its result and operand, but {} and {}", typing.operation(),
                           typing.describe(result), typing.describe(source)),
               {source.operand.id(), result.id, source.id}});
}

void check_bit_field(Typing& typing) {
  if (!typing.target.is_vulkan() || typing.target.options.allow_vulkan_32_bit_bitwise) return;
  const auto [base] = typing.arguments<1>();
  if (const uint32_t width = Lanes(typing, base).element.width; width != 0 && width != 32)
    typing.fail({bit_field_width,
                 base.operand,
                 fmt::format("{} takes only 32-bit integers, but {}; with maintenance9, pass "
                             "--allow-vulkan-32-bit-bitwise",
                             typing.operation(), typing.describe(base)),
                 {base.id}});
}

void check_pointer_bitcast(Typing& typing, const Value& other) {
  constexpr MinorVersion casts_vectors = 5;
  const Lanes lanes(typing, other);
  if (other.type.is_pointer() || other.type.is_integer()) return;
  const bool is_words = lanes.kind == Lanes::Kind::Vector && one_32_bit_integer.admits(lanes.element);
  if (is_words && (typing.facts.extends(Extension::SPV_KHR_physical_storage_buffer) || !typing.facts.is_whole() ||
                   !typing.target.may_be(before_version(casts_vectors))))
    return;
  typing.fail(
      {bitcast_of_pointer,
       other.operand,
       fmt::format("a pointer is cast to and from a pointer, an integer or{} a vector of 32-bit integers, but {}",
                   is_words ? ", only from SPIR-V 1.5 on," : "", typing.describe(other)),
       {other.id},
       is_words ? before_version(casts_vectors) : every_version});
}

void check_bitcast(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  const Value& result = typing.result;
  const Lanes from(typing, source);
  const Lanes to(typing, result);
  if (!from.element.id || !to.element.id) return;
  for (const auto& [side, lanes] : {std::pair(&source, &from), std::pair(&result, &to)})
    if (!lanes->element.type.is_pointer() && (lanes->element.scalar & scalar::numbers) == 0)
      typing.want(*side, "a number, a vector of numbers or a pointer");
  if (from.kind == Lanes::Kind::Matrix && to.kind == Lanes::Kind::Matrix)
    return need_same_matrix_shape(typing, result, source);
  if (from.kind == Lanes::Kind::Matrix || to.kind == Lanes::Kind::Matrix) {
    typing.want(result, "a cooperative matrix just when it is given one", source.operand.id());
  } else if (source.type.is_pointer() || result.type.is_pointer()) {
    check_pointer_bitcast(typing, source.type.is_pointer() ? result : source);
  } else if (const uint64_t bits = from.count.value_or(0) * from.element.width;
             bits != 0 && to.count && to.element.width != 0 && bits != *to.count * to.element.width) {
    typing.want(result, fmt::format("the {} bits of {}", bits, typing.name(source.operand)), source.operand.id(),
                bitcast_size);
  }
}

void check_pair_result(Typing& typing) {
  const auto [left, right] = typing.arguments<2>();
  const Value& result = typing.result;
  const TypeForm form{typing.op == Op::SMulExtended ? scalar::integers : scalar::unsigned_integers};
  const Lanes lanes(typing, left);
  if (!lanes.element.id) return;
  if (!form.admits(lanes.element)) typing.want(left, form.words());
  if (!typing.need_type(right, left.id, "the type of", left.operand.id()) || !is_fully_known(result)) return;
  if (result.type.op() != Op::TypeStruct || result.type.member_count() != 2 || result.type.member_id(0) != left.id ||
      result.type.member_id(1) != left.id)
    typing.want(result, "a struct of two " + typing.model.name(left.id), left.operand.id());
}

}  // namespace

extern const Topic arithmetic_topic{
    .types = {{{Op::UConvert, Op::SConvert, Op::FConvert}, check_width_conversion},
              {{Op::BitFieldInsert, Op::BitFieldSExtract, Op::BitFieldUExtract, Op::BitReverse, Op::BitCount},
               check_bit_field},
              {{Op::Bitcast}, check_bitcast},
              {{Op::IAddCarry, Op::ISubBorrow, Op::UMulExtended, Op::SMulExtended}, check_pair_result}}};

}  // namespace spvflow
