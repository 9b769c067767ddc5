// SPV_ARM_tensors.

#include "analysis/base/spelling.h"
#include "rules/cooperative/shared.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const DiagnosticCode bad_tensor_type{rule::bad_type_declaration, "tensor"};
const DiagnosticCode tensor_constituents{rule::operand_count_mismatch, "tensor-constituents"};
const DiagnosticCode tensor_operand{rule::bad_memory_operand, "tensor-operand"};
const DiagnosticCode no_such_dimension{rule::index_out_of_range, "tensor-dimension"};

FixedSize tensor_rank(const Model& model, Type tensor) { return size_in(model, tensor, 1); }

FixedSize tensor_extent(const Model& model, Type tensor, size_t dimension) {
  const Constant shape = model.constant(tensor.id_operand(2));
  const bool lists_them = shape.op() == Op::ConstantComposite || shape.op() == Op::SpecConstantComposite;
  return lists_them ? model.constant(shape.member_id(dimension)).bits() : std::nullopt;
}

bool need_integer_per_dimension(Typing& typing, const Value& given, FixedSize rank) {
  if (!given.id) return false;
  const Type element = given.type.inner();
  if (given.type.op() == Op::TypeArray && (!element || element.is_integer()) &&
      !surely_differ(size_in(typing.model, given.type, 1), rank))
    return true;
  return typing.want(given, rank ? "an array of " + counted(*rank, "integer") : "an array of integers");
}

void check_tensor_type(Typing& typing) {
  if (const TypeShape element = typing.named_type(typing.operand(0)); element.id && element.component != element.id)
    typing.refuse(bad_tensor_type, typing.operand(0), "a tensor is made of scalars, but {} is given {}",
                  typing.subject(), type_in_words(typing.model, element.id));
  const FixedSize rank = need_constant(typing, typing.operand(1), one_integer);
  if (rank == 0U)
    typing.refuse(bad_tensor_type, typing.operand(1), "a tensor has at least one dimension, but {} is 0",
                  typing.name(typing.operand(1)));
  const Value shape = typing.value(typing.operand(2));
  if (!need_integer_per_dimension(typing, shape, rank)) return;
  const Constant sizes = typing.model.constant(shape.operand.id());
  if (!sizes) {
    typing.refuse(bad_tensor_type, shape.operand, "a tensor's shape is a constant, but {} is {}",
                  typing.name(shape.operand), kind_in_words(typing.model.definition(shape.operand.id())));
    return;
  }
  for (size_t i = 0; i < sizes.member_count(); ++i)
    if (typing.model.constant(sizes.member_id(i)).bits() == 0U)
      typing.refuse(bad_tensor_type, shape.operand, "no dimension of a tensor is empty, but element {} of {} is 0", i,
                    typing.name(shape.operand));
}

// A slice has all dimensions of the tensor but the first.
void need_tensor_slice(Typing& typing, const Value& slice, uint64_t rank) {
  const Model& model = typing.model;
  const Value& whole = typing.result;
  if (!need_exactly(typing, slice, Op::TypeTensorARM, "a tensor")) return;
  if (slice.type.inner_id() != whole.type.inner_id())
    typing.want(slice, "a tensor of " + model.name(whole.type.inner_id()), whole.id);
  need_size(typing, slice, tensor_rank(model, slice.type), whole, rank - 1, "rank");
  const Constant shape = model.constant(slice.type.id_operand(2));
  for (size_t i = 0; shape && i < shape.member_count(); ++i)
    need_size(typing, slice, tensor_extent(model, slice.type, i), whole, tensor_extent(model, whole.type, i + 1),
              "size along one dimension");
}

void check_tensor_constant(Typing& typing) {
  const Value& result = typing.result;
  if (result.type.op() != Op::TypeTensorARM) return;
  if (!result.type.id_operand(2)) typing.want(result, "a tensor with a shape");
  if (const FixedSize outermost = tensor_extent(typing.model, result.type, 0);
      surely_differ(outermost, typing.argument_count()))
    typing.refuse(tensor_constituents, result.operand, "{} is given {}, but the first dimension of {} has {}",
                  typing.subject(), counted(typing.argument_count(), "constituent"), typing.model.name(result.id),
                  outermost.value_or(0));
  const FixedSize rank = tensor_rank(typing.model, result.type);
  if (!rank) return;
  for (const Operand part : typing.operands_after(0)) {
    if (*rank == 1) {
      typing.need_type(typing.value(part), result.type.inner_id(), "the element type of", result.id);
    } else {
      need_tensor_slice(typing, typing.value(part), *rank);
    }
  }
}

bool need_ranked_tensor(Typing& typing, const Value& given) {
  return need_exactly(typing, given, Op::TypeTensorARM, "a tensor") &&
         (given.type.id_operand(1) || typing.want(given, "a tensor with a rank"));
}

void check_tensor_operands(Typing& typing, Operand mask, const Value& tensor) {
  using Mask = spv::TensorOperandsMask;
  const bool reads = typing.op == Op::TensorReadARM;
  for (const Mask bit : {Mask::OutOfBoundsValueARM, Mask::MakeElementAvailableARM, Mask::MakeElementVisibleARM})
    if (mask.has(bit) && reads == (bit == Mask::MakeElementAvailableARM))
      typing.refuse(tensor_operand, mask, "{} is only for {}", enumerant_name(bit),
                    reads ? "OpTensorWriteARM" : "OpTensorReadARM");
  if (mask.has(Mask::MakeElementAvailableARM | Mask::MakeElementVisibleARM) && !mask.has(Mask::NonPrivateElementARM))
    typing.refuse(tensor_operand, mask, "an element that is made available or visible also needs NonPrivateElementARM");
  if (mask.has(Mask::OutOfBoundsValueARM))
    typing.need_type(typing.value({mask.inst, mask.position + 1}), tensor.type.inner_id(), "the element type of",
                     tensor.operand.id());
}

void check_tensor_access(Typing& typing) {
  const bool reads = typing.op == Op::TensorReadARM;
  const auto [tensor, coordinates] = typing.arguments<2>();
  if (!need_ranked_tensor(typing, tensor)) return;
  need_integer_per_dimension(typing, coordinates, tensor_rank(typing.model, tensor.type));
  const Value data = reads ? typing.result : typing.value(typing.operand(2));
  if (data.id && (data.type.op() == Op::TypeArray ? data.type.inner_id() : data.id) != tensor.type.inner_id())
    typing.want(data, typing.model.name(tensor.type.inner_id()) + " or an array of it", tensor.operand.id());
  check_tensor_operands(typing, typing.operand(reads ? 2 : 3), tensor);
}

void check_tensor_size_query(Typing& typing) {
  const auto [tensor] = typing.arguments<1>();
  need_exactly(typing, typing.result, one_integer);
  if (!need_ranked_tensor(typing, tensor)) return;
  const FixedSize dimension = need_constant(typing, typing.operand(1), one_integer);
  if (const FixedSize rank = tensor_rank(typing.model, tensor.type); rank && dimension && *dimension >= *rank)
    typing.refuse(no_such_dimension, typing.operand(1), "there is no dimension {}: {} has {}", *dimension,
                  typing.name(tensor.operand), *rank);
}

}  // namespace

extern const Topic tensors_topic{.types = {{{Op::TypeTensorARM}, check_tensor_type},
                                           {{Op::ConstantComposite, Op::SpecConstantComposite}, check_tensor_constant},
                                           {{Op::TensorReadARM, Op::TensorWriteARM}, check_tensor_access},
                                           {{Op::TensorQuerySizeARM}, check_tensor_size_query}}};

}  // namespace spvflow
