#include "analysis/model/layout.h"

#include <bit>

#include "analysis/base/small_set.h"

namespace spvflow {
namespace {

constexpr uint64_t extended_alignment = 16;
constexpr uint64_t pointer_bytes = 8;
// Offsets have 32 bits, so larger sizes are all alike, and products of two cannot overflow.
constexpr uint64_t largest_size = UINT32_MAX;

uint16_t straddling_starts_of_vector(uint64_t size) {
  const uint64_t first = size < row_bytes ? row_bytes - size + 1 : 1;
  return static_cast<uint16_t>(UINT16_MAX << first);
}

// Those of a whole, from those of its part at `offset`.
uint16_t straddling_starts_around(const Extent& part, uint64_t offset) {
  return std::rotr(part.straddling_starts, static_cast<int>(offset % row_bytes));
}

// Of no size unless it is a descriptor, and an option gives its layout.
Extent extent_of_descriptor(Type type, const ValidatorOptions& options) {
  std::optional<DescriptorLayout> layout;
  if (is_one_of(type.op(), Op::TypeImage, Op::TypeSampledImage)) layout = options.image_descriptor_layout;
  if (is_one_of(type.op(), Op::TypeBufferEXT, Op::TypeAccelerationStructureKHR))
    layout = options.buffer_descriptor_layout;
  if (type.op() == Op::TypeSampler) layout = options.sampler_descriptor_layout;
  if (type.op() == Op::TypeTensorARM) layout = options.tensor_descriptor_layout;
  return layout ? Extent{layout->size, std::max(1U, layout->alignment)} : Extent();
}

std::optional<uint32_t> number_given_by_id(const Model& model, const HeapLayout& heap, Id target,
                                           std::optional<uint32_t> member, spv::Decoration kind) {
  const Decorate decorate = heap.declarations ? heap.declarations->decorating(target, member, kind) : Decorate();
  const Constant constant = decorate.inst ? model.constant(decorate.argument(0).id()) : Constant();
  std::optional<uint64_t> bits = constant.bits();
  if (constant.op() == Op::ConstantSizeOfEXT)
    if (const uint64_t size = extent_of_descriptor(model.type(constant.member_id(0)), heap.options).size) bits = size;
  return bits && *bits < largest_size ? std::optional(static_cast<uint32_t>(*bits)) : std::nullopt;
}

}  // namespace

MemberLayouts members_of(const Model& model, Type structure, const HeapLayout& heap) {
  MemberLayouts members(structure.member_count());
  for (size_t i = 0; i < members.size(); ++i) members[i].type = model.type(structure.member_id(i));
  for (const Decoration& decoration : model.decorations(structure.id())) {
    if (!decoration.member || *decoration.member >= members.size()) continue;
    MemberLayout& member = members[*decoration.member];
    if (decoration.kind == spv::Decoration::Offset) member.offset = decoration.value;
    if (decoration.kind == spv::Decoration::OffsetIdEXT) {
      member.has_offset_id = true;
      member.offset = number_given_by_id(model, heap, structure.id(), decoration.member, decoration.kind);
    }
    if (decoration.kind == spv::Decoration::MatrixStride) member.matrix_stride = decoration.value;
    if (decoration.kind == spv::Decoration::RowMajor) member.row_major = true;
    if (decoration.kind == spv::Decoration::ColMajor) member.column_major = true;
  }
  return members;
}

Extent Layout::extent(Type type, const MemberLayout& member) {
  if (!type.is_array() && type.op() != Op::TypeStruct) return of_element(type, member);
  if (const Type element = type.without_arrays(); element.op() == Op::TypeStruct) measure_structs(element);
  return measured(type, member);
}

Type Layout::aligned_like(const MemberLayout& member) const {
  const bool is_by_component = vector_members_ == VectorMembers::ByComponent && is_laid_out_as_vector(member.type);
  return is_by_component ? member.type.inner() : member.type;
}

uint64_t Layout::alignment_in_struct(const MemberLayout& member) {
  return extent(aligned_like(member), member).alignment;
}

uint64_t Layout::end_of(const MemberLayout& member) {
  const Extent own = extent(member.type, member);
  const bool is_padded = packing_ != Packing::Scalar && (member.type.is_array() || member.type.op() == Op::TypeStruct);
  return aligned_up(member.offset.value_or(0) + own.size, is_padded ? own.alignment : 1);
}

std::optional<uint32_t> Layout::stride_of(Type array) const {
  if (!model_.has_decoration(array.id(), spv::Decoration::ArrayStrideIdEXT))
    return model_.decoration_value(array.id(), spv::Decoration::ArrayStride);
  return number_given_by_id(model_, heap_, array.id(), {}, spv::Decoration::ArrayStrideIdEXT);
}

void Layout::measure_structs(Type outermost) {
  if (structs_.contains(outermost.id().value)) return;
  SmallSet<uint32_t> opened;
  for (SmallVector<Type, 8> stack(1, outermost); !stack.empty();) {
    const Type top = stack.back();
    if (structs_.contains(top.id().value)) {
      stack.pop_back();
    } else if (opened.insert(top.id().value)) {
      for (size_t i = 0; i < top.member_count(); ++i)
        if (const Type inner = model_.type(top.member_id(i)).without_arrays();
            inner.op() == Op::TypeStruct && !opened.contains(inner.id().value))
          stack.push_back(inner);
    } else {
      Extent whole{0, packing_ == Packing::Extended ? extended_alignment : 1};
      for (const MemberLayout& member : members_of(model_, top, heap_)) {
        const Extent own = measured(member.type, member);
        whole.size = std::max(whole.size, std::min(largest_size, member.offset.value_or(0) + own.size));
        whole.alignment = std::max(whole.alignment, aligned_like(member) == member.type
                                                        ? own.alignment
                                                        : measured(aligned_like(member), member).alignment);
        whole.straddling_starts |= straddling_starts_around(own, member.offset.value_or(0));
      }
      structs_[top.id().value] = whole;
    }
  }
}

Extent Layout::measured(Type type, const MemberLayout& member) const {
  const Type element = type.without_arrays();
  Extent extent = of_element(element, member);
  if (type.is_array() && packing_ == Packing::Extended)
    extent.alignment = aligned_up(extent.alignment, extended_alignment);
  bool is_fixed = true;
  for (; element && type.is_array(); type = type.inner()) {
    const uint64_t length = type.op() == Op::TypeArray ? model_.constant(type.length_id()).bits().value_or(0) : 0;
    const uint64_t stride = stride_of(type).value_or(0);
    const Extent first = extent;
    for (uint64_t i = 1; i < std::min(length, row_bytes); ++i)
      extent.straddling_starts |= straddling_starts_around(first, i * stride);
    is_fixed = is_fixed && length > 0;
    extent.size = is_fixed ? std::min(largest_size, extent.size + std::min(largest_size, length - 1) * stride) : 0;
  }
  return extent;
}

Extent Layout::of_element(Type type, const MemberLayout& member) const {
  const auto vector_of = [&](Type component, uint64_t count) {
    const uint64_t bytes =
        component.is_integer() || component.is_float() ? std::max(1U, component.info().width / 8) : 0;
    constexpr uint64_t longest_aligned = 4;
    return bytes == 0 || count == 0
               ? Extent()
               : Extent{std::min(largest_size, bytes * count),
                        bytes * (packing_ == Packing::Scalar ? 1 : std::min(longest_aligned, count == 3 ? 4 : count))};
  };
  switch (type.op()) {
    case Op::TypeInt:
    case Op::TypeFloat: return vector_of(type, 1);
    case Op::TypeVectorIdEXT:
    case Op::TypeVector: {
      const uint64_t count =
          type.op() == Op::TypeVector ? type.count() : model_.constant(type.length_id()).bits().value_or(0);
      Extent vector = vector_of(type.inner(), std::min(count, largest_size));
      vector.straddling_starts = straddling_starts_of_vector(vector.size);
      return vector;
    }
    case Op::TypeMatrix: {
      const Type column = type.inner();
      if (column.op() != Op::TypeVector || type.count() == 0 || column.count() == 0) return {};
      const Extent line = vector_of(column.inner(), member.row_major ? type.count() : column.count());
      const uint64_t lines = member.row_major ? column.count() : type.count();
      const uint64_t stride = member.matrix_stride.value_or(0);
      // The last column is padded to the stride, and the last row is not.
      const uint64_t last_line = member.row_major ? line.size : std::max(stride, line.size);
      return {std::min(largest_size, (lines - 1) * stride + last_line),
              packing_ == Packing::Extended ? aligned_up(line.alignment, extended_alignment) : line.alignment};
    }
    case Op::TypeStruct: return structs_.contains(type.id().value) ? structs_.at(type.id().value) : Extent();
    default:
      return type.is_pointer() ? Extent{pointer_bytes, pointer_bytes} : extent_of_descriptor(type, heap_.options);
  }
}

}  // namespace spvflow
