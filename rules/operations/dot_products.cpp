// Dot products of integers, and of small floats.

#include "rules/core/lanes.h"
#include "rules/operations/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode no_packed_format{rule::operand_count_mismatch, "no-packed-format"};
const DiagnosticCode narrow_dot_product{rule::type_mismatch, "narrow-dot-product"};

void check_packed_dot_product(Typing& typing, const Value& first) {
  if (typing.need(first, {scalar::integers, 1, 32}) && typing.operand(typing.argument_count() - 1).id())
    typing.refuse(no_packed_format, first.operand,
                  "{} is a scalar, so {} needs PackedVectorFormat4x8Bit as its last operand",
                  typing.name(first.operand), typing.operation());
}

// The signature passes over an instruction with a long vector.
void check_long_vectors(Typing& typing, const Value& first, const Value& second) {
  need_exactly(typing, typing.result, one_integer);
  const Lanes left(typing, first);
  const Lanes right(typing, second);
  if (!left.element.id || !right.element.id) return;
  if (left.kind != right.kind) typing.need_type(second, first.id, "the type of", first.operand.id());
  need_size(typing, second, right.count, first, left.count, "number of components");
  need_size(typing, second, right.element.width, first, left.element.width, "components' width");
}

void check_integer_dot_product(Typing& typing) {
  const auto [first, second] = typing.arguments<2>();
  if (!typing.result.modelled || !first.modelled || !second.modelled) check_long_vectors(typing, first, second);
  if (first.count == 1) return check_packed_dot_product(typing, first);
  constexpr TypeForm unsigned_vector{scalar::unsigned_integers, TypeForm::any_vector};
  if (is_one_of(typing.op, Op::UDot, Op::UDotAccSat)) typing.need(first, unsigned_vector);
  if (!is_one_of(typing.op, Op::SDot, Op::SDotAccSat)) typing.need(second, unsigned_vector);
  const uint32_t width = Lanes(typing, first).element.width;
  if (typing.result.modelled && typing.result.width < width)
    typing.want(typing.result, fmt::format("an integer of at least the {} bits of its vectors' components", width),
                first.operand.id(), narrow_dot_product);
}

// spirv-val is content if one of the two has the right length.
void check_float_dot_product(Typing& typing) {
  const auto [first, second] = typing.arguments<2>();
  const uint8_t length = typing.op == Op::FDot4MixAcc32VALVE ? 4 : 2;
  if (first.count < 2 || second.count < 2) return;
  const auto need_length = [&](const Value& vector) { typing.need(vector, {scalar::floats, length}); };
  if (first.count != length && second.count != length) return need_length(first);
  const Value& other = first.count == length ? second : first;
  typing.tolerate([&] { need_length(other); });
}

}  // namespace

extern const Topic dot_products_topic{
    .types = {
        {{Op::SDot, Op::UDot, Op::SUDot, Op::SDotAccSat, Op::UDotAccSat, Op::SUDotAccSat}, check_integer_dot_product},
        {{Op::FDot2MixAcc32VALVE, Op::FDot2MixAcc16VALVE, Op::FDot4MixAcc32VALVE}, check_float_dot_product}}};

}  // namespace spvflow
