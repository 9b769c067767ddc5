#pragma once

#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "analysis/model/declarations.h"

namespace spvflow {

// Vulkan's three kinds of alignment: std430's, std140's, and that of the components alone.
enum class Packing : uint8_t { Base, Extended, Scalar };

// What a vector that is a struct's member gives to the alignment of that struct.
enum class VectorMembers : uint8_t { Whole, ByComponent };

// A relaxed vector may not cross a multiple of this.
constexpr uint64_t row_bytes = 16;

// In bytes. A size of 0 is not known, or not fixed.
struct Extent {
  uint64_t size = 0;
  uint64_t alignment = 1;
  // Bit N: if it starts at byte N of a row, one of its vectors crosses into the next.
  uint16_t straddling_starts = 0;
};

// A member of a struct, as its decorations lay it out.
struct MemberLayout {
  Type type;
  std::optional<uint32_t> offset;
  std::optional<uint32_t> matrix_stride;
  bool row_major = false;
  bool column_major = false;
  bool has_offset_id = false;  // so it has an offset, even if specialization leaves that unknown
};

// What it takes to lay out a descriptor heap.
struct HeapLayout {
  const Declarations* declarations = nullptr;  // for offsets and strides that ids give
  ValidatorOptions options;                    // for the sizes of descriptors
};

using MemberLayouts = SmallVector<MemberLayout, 8>;
MemberLayouts members_of(const Model& model, Type structure, const HeapLayout& heap = {});

// The sizes and alignments of types that are laid out explicitly.
class Layout {
 public:
  Layout(const Model& model, Packing packing, VectorMembers vector_members = VectorMembers::Whole, HeapLayout heap = {})
      : model_(model), packing_(packing), vector_members_(vector_members), heap_(heap) {}

  // `type` is the member's own, or one that its arrays hold.
  Extent extent(Type type, const MemberLayout& member);
  uint64_t alignment_in_struct(const MemberLayout& member);
  // With the padding after an array or a struct.
  uint64_t end_of(const MemberLayout& member);
  std::optional<uint32_t> stride_of(Type array) const;

 private:
  void measure_structs(Type outermost);
  // Structs within it have been measured, unless they hold themselves.
  Extent measured(Type type, const MemberLayout& member) const;
  Type aligned_like(const MemberLayout& member) const;
  Extent of_element(Type type, const MemberLayout& member) const;

  const Model& model_;
  Packing packing_;
  VectorMembers vector_members_;
  HeapLayout heap_;
  std::unordered_map<uint32_t, Extent> structs_;
};

inline bool is_laid_out_as_vector(Type type) { return type.op() == Op::TypeVector || type.op() == Op::TypeVectorIdEXT; }

inline uint64_t aligned_up(uint64_t bytes, uint64_t alignment) {
  // Dividing is slow, and only a module with an error has an alignment that is no power of two.
  return std::has_single_bit(alignment) ? (bytes + alignment - 1) & (0 - alignment)
                                        : (bytes + alignment - 1) / alignment * alignment;
}

}  // namespace spvflow
