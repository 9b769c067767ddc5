// Cooperative matrices and vectors on their way to and from memory.

#include <bit>

#include "analysis/base/enum_set.h"
#include "rules/cooperative/shared.h"
#include "rules/core/scopes.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const DiagnosticCode matrix_storage{rule::bad_storage_class, "cooperative-matrix",
                                    "VUID-StandaloneSpirv-Pointer-08973"};
const DiagnosticCode cooperative_storage{rule::bad_storage_class, "cooperative-operand"};
const DiagnosticCode matrix_without_stride{rule::operand_count_mismatch, "matrix-without-stride"};
const DiagnosticCode blocked_layout{rule::bad_memory_operand, "blocked-layout"};
const DiagnosticCode cooperative_access{rule::bad_memory_operand, "cooperative-access"};
const DiagnosticCode lone_vector_decoder{rule::bad_memory_operand, "decode-function"};

// Gives what it points to, which is unknown for an untyped pointer.
TypeShape need_shared_memory(Typing& typing, const Value& pointer) {
  using enum spv::StorageClass;
  if (pointer.id && !pointer.type.is_pointer()) typing.want(pointer, "a pointer");
  if (!pointer.type.is_pointer()) return {};
  const bool is_khr = is_one_of(typing.op, Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR);
  if ((!is_khr || typing.target.is_vulkan()) &&
      !is_one_of(pointer.type.storage_class(), Workgroup, StorageBuffer, PhysicalStorageBuffer))
    typing.refuse(is_khr ? matrix_storage : cooperative_storage, pointer.operand,
                  "{} reaches only Workgroup, StorageBuffer and PhysicalStorageBuffer, but {} points to {}",
                  typing.operation(), typing.name(pointer.operand), pointer.type.storage_class_name());
  return pointer.type.op() == Op::TypePointer ? typing.shape(pointer.type.inner_id()) : TypeShape();
}

bool is_made_of_numbers(const Typing& typing, const TypeShape& shape) {
  const Lanes lanes(typing, shape);
  return !lanes.element.id || (lanes.element.scalar & scalar::numbers) != 0;
}

void need_pointer_to_numbers(Typing& typing, const Value& pointer) {
  if (!is_made_of_numbers(typing, need_shared_memory(typing, pointer)))
    typing.want(pointer, "a pointer to a number or a vector of numbers");
}

// The pointer is this argument, and an offset in bytes follows it.
void need_array_and_offset(Typing& typing, uint32_t argument) {
  const Value pointer = typing.value(typing.operand(argument));
  if (const Type array = need_shared_memory(typing, pointer).type;
      array && (!array.is_array() || !is_made_of_numbers(typing, typing.shape(array.inner_id()))))
    typing.want(pointer, "a pointer to an array of numbers or of vectors");
  if (const Value offset = typing.value(typing.operand(argument + 1));
      need_exactly(typing, offset, one_integer) && offset.width < 32)
    typing.want(offset, "a 32- or 64-bit integer");
}

// Gives the operand after the mask and all that it brings.
Operand check_cooperative_access(Typing& typing, Operand mask) {
  using Mask = spv::MemoryAccessMask;
  const bool loads = typing.inst.is(trait::has_type);
  const Operand alignment{mask.inst, mask.position + 1};
  if (mask.has(loads ? Mask::MakePointerAvailable : Mask::MakePointerVisible))
    typing.refuse(cooperative_access, mask, "{} takes {}, not {}", typing.operation(),
                  loads ? "MakePointerVisible" : "MakePointerAvailable",
                  loads ? "MakePointerAvailable" : "MakePointerVisible");
  if (mask.has(Mask::MakePointerAvailable | Mask::MakePointerVisible) && !mask.has(Mask::NonPrivatePointer))
    typing.refuse(cooperative_access, mask, "a pointer that is made available or visible also needs NonPrivatePointer");
  if (mask.has(Mask::Aligned) && !std::has_single_bit(alignment.number().value_or(1)))
    typing.refuse(cooperative_access, alignment, "an alignment is a power of two, not {}", text_of(alignment));
  if (mask.has(Mask::MakePointerAvailable | Mask::MakePointerVisible))
    check_memory_scope(typing, {mask.inst, mask.position + (mask.has(Mask::Aligned) ? 2 : 1)});
  const Mask with_operands = Mask::Aligned | Mask::MakePointerAvailable | Mask::MakePointerVisible |
                             Mask::AliasScopeINTELMask | Mask::NoAliasINTELMask;
  const auto brought = std::popcount(mask.number().value_or(0) & static_cast<uint32_t>(with_operands));
  return {mask.inst, mask.position + 1 + static_cast<uint32_t>(brought)};
}

// Each block has four lines, of four times the stride.
void check_blocked_layout(Typing& typing, const Value& matrix, Operand layout, bool by_rows) {
  constexpr uint64_t block = 4;
  const Operand stride{layout.inst, layout.position + 1};
  if (typing.facts.is_whole() && !typing.facts.declares(spv::Capability::CooperativeMatrixLayoutsARM))
    typing.refuse(blocked_layout, layout, "a blocked layout needs the capability CooperativeMatrixLayoutsARM");
  const FixedSize step = need_constant(typing, stride, one_integer);
  if (!step) return;
  if (!is_one_of(*step, 1U, 2U, 4U)) {
    typing.refuse(blocked_layout, stride, "the stride of a blocked layout is 1, 2 or 4, but {} is {}",
                  typing.name(stride), *step);
    return;
  }
  const MatrixShape shape(typing.model, matrix.type);
  const uint64_t rows = by_rows ? block : block * *step;
  const uint64_t columns = by_rows ? block * *step : block;
  if (shape.rows.value_or(0) % rows != 0 || shape.columns.value_or(0) % columns != 0)
    typing.refuse(blocked_layout, layout, "this layout and stride make blocks of {} by {}, which do not fill {}", rows,
                  columns, type_in_words(typing.model, matrix.id));
}

void check_matrix_transfer(Typing& typing) {
  using enum spv::CooperativeMatrixLayout;
  const bool loads = typing.op == Op::CooperativeMatrixLoadKHR;
  const uint32_t first = loads ? 1 : 2;
  const Value matrix = loads ? typing.result : typing.value(typing.operand(1));
  const Operand layout = typing.operand(first);
  const Operand stride = typing.operand(first + 1);
  if (!need_khr_matrix(typing, matrix)) return;
  need_pointer_to_numbers(typing, typing.value(typing.operand(0)));
  const auto named = static_cast<spv::CooperativeMatrixLayout>(
      need_constant(typing, layout, one_integer).value_or(static_cast<uint64_t>(Max)));
  const bool is_blocked = is_one_of(named, RowBlockedInterleavedARM, ColumnBlockedInterleavedARM);
  if (!stride && (is_blocked || is_one_of(named, RowMajorKHR, ColumnMajorKHR)))
    typing.refuse(matrix_without_stride, layout, "the layout {} needs a stride after it", enumerant_name(named));
  need_exactly(typing, typing.value(stride), one_integer);
  if (is_blocked) check_blocked_layout(typing, matrix, layout, named == RowBlockedInterleavedARM);
  check_cooperative_access(typing, typing.operand(first + 2));
}

void check_nv_matrix_transfer(Typing& typing) {
  const bool loads = typing.op == Op::CooperativeMatrixLoadNV;
  const uint32_t first = loads ? 1 : 2;
  need_exactly(typing, loads ? typing.result : typing.value(typing.operand(1)), Op::TypeCooperativeMatrixNV,
               "an OpTypeCooperativeMatrixNV");
  need_pointer_to_numbers(typing, typing.value(typing.operand(0)));
  need_exactly(typing, typing.value(typing.operand(first)), one_integer);
  need_constant(typing, typing.operand(first + 1), {scalar::bools, 1});
  check_cooperative_access(typing, typing.operand(first + 2));
}

// It takes a pointer to a block, the place of that block, and a place within it.
void check_decoder_parameters(Typing& typing, const ElementFunction& decoder, Type layout) {
  if (!decoder.need_parameters(3)) return;
  if (const Type block = decoder.parameter(0);
      block && (!block.is_pointer() || block.storage_class() != spv::StorageClass::PhysicalStorageBuffer))
    decoder.refuse_parameter(0, "a pointer to PhysicalStorageBuffer");
  for (const size_t index : {1U, 2U}) {
    const Type place = decoder.parameter(index);
    if (!place) continue;
    const auto refuse = [&] {
      decoder.refuse_parameter(index, "an array with a 32-bit integer for each dimension of the layout");
    };
    if (place.op() != Op::TypeArray ||
        surely_differ(size_in(typing.model, place, 1), size_in(typing.model, layout, 0))) {
      refuse();
    } else if (!one_32_bit_integer.admits(typing.shape(place.inner_id()))) {
      typing.tolerate(refuse);
    }
  }
}

void check_tensor_addressing(Typing& typing, Operand mask, Id component, Type layout) {
  using Mask = spv::TensorAddressingOperandsMask;
  constexpr auto decode_vector = static_cast<Mask>(4);  // newer than the headers
  uint32_t next = mask.position + 1;
  if (mask.has(Mask::TensorView))
    need_exactly(typing, typing.value({mask.inst, next++}), Op::TypeTensorViewNV, "a tensor view");
  if (mask.has(Mask::DecodeFunc | decode_vector) && typing.op == Op::CooperativeMatrixStoreTensorNV)
    typing.refuse(lone_vector_decoder, mask, "only a load has a function that decodes");
  if (mask.has(decode_vector) && !mask.has(Mask::DecodeFunc))
    typing.refuse(lone_vector_decoder, mask, "DecodeVectorFunc needs DecodeFunc beside it");
  if (!mask.has(Mask::DecodeFunc)) return;
  if (const ElementFunction decoder(typing, {mask.inst, next++}); decoder) {
    decoder.need_result(component);
    check_decoder_parameters(typing, decoder, layout);
  }
  if (!mask.has(decode_vector)) return;
  if (const ElementFunction decoder(typing, {mask.inst, next}); decoder && decoder.returned()) {
    const Lanes lanes(typing, typing.shape(decoder.returned().id()));
    if (lanes.kind != Lanes::Kind::Vector || lanes.element.id != component ||
        !is_one_of(lanes.count.value_or(2), 2U, 4U, 8U))
      decoder.refuse_result("a vector of 2, 4 or 8 " + typing.model.name(component));
    check_decoder_parameters(typing, decoder, layout);
  }
}

void check_tensor_transfer(Typing& typing) {
  const auto [pointer, matrix, layout] = typing.arguments<3>();
  need_shared_memory(typing, pointer);
  if (!need_khr_matrix(typing, matrix)) return;
  typing.need_type(typing.result, matrix.id, "the type of", matrix.operand.id());
  if (!need_exactly(typing, layout, Op::TypeTensorLayoutNV, "a tensor layout")) return;
  const Operand addressing = check_cooperative_access(typing, typing.operand(3));
  check_tensor_addressing(typing, addressing, matrix.type.inner_id(), layout.type);
}

bool need_cooperative_vector(Typing& typing, const Value& given) {
  return need_exactly(typing, given, Op::TypeVectorIdEXT, "a cooperative vector");
}

void check_vector_transfer(Typing& typing) {
  const bool loads = typing.op == Op::CooperativeVectorLoadNV;
  need_array_and_offset(typing, 0);
  need_cooperative_vector(typing, loads ? typing.result : typing.value(typing.operand(2)));
  check_cooperative_access(typing, typing.operand(loads ? 2 : 3));
}

void check_outer_product_accumulate(Typing& typing) {
  const auto [pointer, offset, a, b] = typing.arguments<4>();
  need_array_and_offset(typing, 0);
  if (need_cooperative_vector(typing, a) && need_cooperative_vector(typing, b) &&
      a.type.inner_id() != b.type.inner_id())
    typing.want(b, "a vector of " + typing.model.name(a.type.inner_id()), a.operand.id());
  for (const Operand setting : typing.operands_after(4))
    need_exactly(typing, typing.value(setting), one_32_bit_integer);
}

void check_vector_matrix_product(Typing& typing) {
  using enum spv::ComponentType;
  const bool has_bias = typing.op == Op::CooperativeVectorMatrixMulAddNV;
  const uint32_t sizes = has_bias ? 8 : 5;
  const auto constant = [&](uint32_t at) { return need_constant(typing, typing.operand(at), one_32_bit_integer); };
  const Value input = typing.value(typing.operand(0));
  const Value& result = typing.result;
  const FixedSize interpretation = constant(1);
  need_array_and_offset(typing, 2);
  constant(4);
  if (has_bias) {
    need_array_and_offset(typing, 5);
    constant(7);
  }
  const FixedSize rows = constant(sizes);
  const FixedSize columns = constant(sizes + 1);
  constant(sizes + 2);
  need_constant(typing, typing.operand(sizes + 3), {scalar::bools, 1});
  if (!need_cooperative_vector(typing, result)) return;
  if (const TypeShape sum = Lanes(typing, result).element;
      sum.id && sum.width != 32 && (sum.scalar != scalar::floats || sum.width != 16))
    typing.want(result, "a vector of 32-bit numbers or of 16-bit floats");
  need_size(typing, result, Lanes(typing, result).count, typing.value(typing.operand(sizes)), rows,
            "number of components");
  // A packed input holds several components in each of its own.
  if (input.type.op() == Op::TypeVectorIdEXT && interpretation &&
      !is_one_of(static_cast<spv::ComponentType>(*interpretation), SignedInt8PackedNV, UnsignedInt8PackedNV))
    need_size(typing, input, Lanes(typing, input).count, typing.value(typing.operand(sizes + 1)), columns,
              "number of components");
}

}  // namespace

extern const Topic cooperative_memory_topic{
    .types = {{{Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR}, check_matrix_transfer},
              {{Op::CooperativeMatrixLoadNV, Op::CooperativeMatrixStoreNV}, check_nv_matrix_transfer},
              {{Op::CooperativeMatrixLoadTensorNV, Op::CooperativeMatrixStoreTensorNV}, check_tensor_transfer},
              {{Op::CooperativeVectorLoadNV, Op::CooperativeVectorStoreNV, Op::CooperativeVectorReduceSumAccumulateNV},
               check_vector_transfer},
              {{Op::CooperativeVectorOuterProductAccumulateNV}, check_outer_product_accumulate},
              {{Op::CooperativeVectorMatrixMulNV, Op::CooperativeVectorMatrixMulAddNV}, check_vector_matrix_product}}};

}  // namespace spvflow
