// SPV_NV_tensor_addressing: layouts and views.

#include "analysis/base/enum_set.h"
#include "analysis/base/spelling.h"
#include "rules/cooperative/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode addressing_parameter{rule::bad_type_declaration, "tensor-addressing"};
const DiagnosticCode value_per_dimension{rule::operand_count_mismatch, "tensor-dimensions"};

constexpr uint64_t most_tensor_dimensions = 5;

FixedSize need_number_between(Typing& typing, Operand operand, uint64_t least, uint64_t most, std::string_view what) {
  if (!need_exactly(typing, typing.value(operand), one_32_bit_integer)) return std::nullopt;
  const FixedSize number = typing.model.constant(operand.id()).bits();
  if (!number || (*number >= least && *number <= most)) return number;
  typing.refuse(addressing_parameter, operand, "{} is from {} to {}, but {} is {}", what, least, most,
                typing.name(operand), *number);
  return std::nullopt;
}

FixedSize need_dimension_count(Typing& typing) {
  return need_number_between(typing, typing.operand(0), 1, most_tensor_dimensions, "the number of dimensions");
}

void check_tensor_layout_type(Typing& typing) {
  need_dimension_count(typing);
  need_number_between(typing, typing.operand(1), 0, static_cast<uint64_t>(spv::TensorClampMode::RepeatMirrored),
                      "a clamp mode");
}

void check_tensor_view_type(Typing& typing) {
  const FixedSize dimensions = need_dimension_count(typing);
  need_exactly(typing, typing.value(typing.operand(1)), {scalar::bools, 1});
  const uint32_t given = typing.argument_count() - 2;
  if (surely_differ(dimensions, given))
    typing.refuse(value_per_dimension, typing.operand(0), "{} has {}, but its permutation has {}", typing.subject(),
                  counted(dimensions.value_or(0), "dimension"), counted(given, "value"));
  uint32_t seen = 0;
  for (const Operand operand : typing.operands_after(2)) {
    const FixedSize place = need_number_between(typing, operand, 0, dimensions.value_or(most_tensor_dimensions) - 1,
                                                "a value of this permutation");
    if (!place) continue;
    if ((seen >> *place & 1) != 0)
      typing.refuse(addressing_parameter, operand, "this permutation has {} twice", *place);
    seen |= 1U << *place;
  }
}

void check_tensor_setter(Typing& typing) {
  const Op op = typing.op;
  const bool of_view = is_one_of(op, Op::CreateTensorViewNV, Op::TensorViewSetDimensionNV, Op::TensorViewSetStrideNV,
                                 Op::TensorViewSetClipNV);
  if (!need_exactly(typing, typing.result, of_view ? Op::TypeTensorViewNV : Op::TypeTensorLayoutNV,
                    of_view ? "a tensor view" : "a tensor layout") ||
      typing.argument_count() == 0)
    return;
  typing.need_type(typing.value(typing.operand(0)), typing.result.id, "its result type");
  for (const Operand operand : typing.operands_after(1))
    need_exactly(typing, typing.value(operand), one_32_bit_integer);
  const FixedSize dimensions = size_in(typing.model, typing.result.type, 0);
  if (!dimensions || op == Op::TensorViewSetClipNV || op == Op::TensorLayoutSetClampValueNV) return;
  if (const uint64_t wanted = *dimensions * (op == Op::TensorLayoutSliceNV ? 2 : 1);
      wanted != typing.argument_count() - 1)
    typing.refuse(value_per_dimension, {}, "{} needs {} for the {} of {}, but is given {}", typing.operation(),
                  counted(wanted, "value"), counted(*dimensions, "dimension"), typing.model.name(typing.result.id),
                  typing.argument_count() - 1);
}

}  // namespace

extern const Topic tensor_addressing_topic{
    .types = {
        {{Op::TypeTensorLayoutNV}, check_tensor_layout_type},
        {{Op::TypeTensorViewNV}, check_tensor_view_type},
        {{Op::CreateTensorLayoutNV, Op::TensorLayoutSetDimensionNV, Op::TensorLayoutSetStrideNV,
          Op::TensorLayoutSliceNV, Op::TensorLayoutSetClampValueNV, Op::TensorLayoutSetBlockSizeNV,
          Op::CreateTensorViewNV, Op::TensorViewSetDimensionNV, Op::TensorViewSetStrideNV, Op::TensorViewSetClipNV},
         check_tensor_setter}}};

}  // namespace spvflow
