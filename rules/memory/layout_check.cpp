#include "rules/memory/layout_check.h"

#include "analysis/base/small_set.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/type_words.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode layout_decoration_missing{rule::vulkan_block_layout, "missing", "VUID-StandaloneSpirv-None-10684"};
const DiagnosticCode offset_misaligned{rule::vulkan_block_layout, "offset"};
const DiagnosticCode offset_overlaps{rule::vulkan_block_layout, "overlap"};
const DiagnosticCode offset_after_runtime_array{rule::vulkan_block_layout, "after-runtime-array",
                                                "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680"};
const DiagnosticCode vector_straddles{rule::vulkan_block_layout, "straddle"};
const DiagnosticCode array_stride_wrong{rule::vulkan_block_layout, "array-stride"};
const DiagnosticCode matrix_stride_wrong{rule::vulkan_block_layout, "matrix-stride"};

// Empty unless the type is a descriptor.
std::string vuid_of_descriptor_alignment(Type type) {
  switch (type.op()) {
    case Op::TypeSampler: return "VUID-RuntimeSpirv-samplerDescriptorAlignment-11476";
    case Op::TypeImage: return "VUID-RuntimeSpirv-imageDescriptorAlignment-11477";
    case Op::TypeBufferEXT: return "VUID-RuntimeSpirv-bufferDescriptorAlignment-11478";
    case Op::TypeAccelerationStructureKHR: return "VUID-RuntimeSpirv-bufferDescriptorAlignment-11479";
    default: return "";
  }
}

HeapLayout heap_layout_of(const DeclarationsContext& context) {
  HeapLayout heap{&context.declarations, context.target.options};
  // A bindless image or sampler is a handle, of the width that the module states.
  for (const Inst inst : context.facts.bindless_textures ? context.declarations.section.code : InstRange()) {
    if (inst.op() != Op::SamplerImageAddressingModeNV) continue;
    const uint32_t bytes = inst.number(0).value_or(0) / 8;
    heap.options.image_descriptor_layout = heap.options.sampler_descriptor_layout = DescriptorLayout{bytes, bytes};
  }
  return heap;
}

// From 2026.4, spirv-val skips an offset or a stride of this number, and all that lies in such a member.
constexpr uint32_t skipped_number = UINT32_MAX;

// All the structs and arrays that are laid out under one packing. Each is checked once, and has at most one error.
class LayoutCheck {
 public:
  LayoutCheck(const DeclarationsContext& context, Packing packing)
      : context_(context),
        model_(context.model),
        heap_(heap_layout_of(context)),
        layout_(context.model, packing, VectorMembers::Whole, heap_),
        lenient_(context.model, packing, VectorMembers::ByComponent, heap_),
        standard_(context.model, Packing::Base, VectorMembers::Whole, heap_),
        scalar_(context.model, Packing::Scalar, VectorMembers::Whole, heap_),
        packing_(packing),
        relaxed_(packing != Packing::Scalar &&
                 (context.target.options.relax_block_layout || context.target.environment->name != "vulkan1.0")) {}

  void check(const LaidOutType& whole) {
    owner_ = whole.owner;
    storage_ = whole.storage;
    block_ = whole.type;
    // Only a struct's member says how a matrix is laid out.
    if (whole.type.without_arrays().op() != Op::TypeMatrix) check_strides({{whole.type}, {}, 0});
    while (!queue_.empty()) {
      const Type structure = queue_.back();
      queue_.pop_back();
      if (seen_.insert(structure.id())) check_struct(structure);
    }
    if (relaxed_ && !has_reported_ && whole.type.op() == Op::TypeStruct) check_rows(whole.type);
  }

 private:
  struct Member : MemberLayout {
    Type structure;
    uint32_t index;
  };

  std::string name(const Member& member) const {
    return fmt::format("{} of {}", member_in_words(model_, member.structure.id(), member.index),
                       model_.name(member.structure.id()));
  }

  Finding& report(const DiagnosticCode& code, Id type, Span span, const std::string& message) {
    has_reported_ = true;
    Finding& finding = context_.report(code, span, "{}", message);
    if (owner_)
      finding.note_definition(owner_, fmt::format("{} puts it in {}", model_.name(owner_), enumerant_name(storage_)));
    else
      finding.note_definition(block_.id(), fmt::format("an untyped pointer puts {} in {}", model_.name(block_.id()),
                                                       enumerant_name(storage_)));
    return finding.once_for({Cause::Kind::Layout, type});
  }

  // False, like each of the checks once it has found a fault.
  bool report_missing(Id type, const std::string& owner, spv::Decoration kind, const std::string& repair) {
    if (!context_.declarations.complete) return false;
    const bool is_order = kind == spv::Decoration::ColMajor;
    const std::string decoration =
        is_order ? "RowMajor or ColMajor"
                 : fmt::format("{} {}", kind == spv::Decoration::MatrixStride ? "a" : "an", enumerant_name(kind));
    Finding& finding = report(layout_decoration_missing, type, head_span(context_.module.definition(type).inst()),
                              fmt::format("{} is in a buffer, so it needs {}", owner, decoration))
                           .fix(adding(repair));
    finding.needs_every_id();
    finding.may_follow_from(Cause(kind));
    if (is_order) finding.may_follow_from(Cause(spv::Decoration::RowMajor));
    return false;
  }

  // From 2026.4, spirv-val aligns a relaxed struct by the components of its vectors, as long as none crosses a row.
  // `least` and `alignment` are what it then asks of the number.
  bool excuse(Finding& finding, uint64_t number, uint64_t least, uint64_t alignment) {
    if (!relaxed_ || number < least || number % alignment != 0) return false;
    if ((lenient_.extent(block_, {}).straddling_starts & 1U) != 0) return false;
    finding.tolerate();
    // Or it would stand in for an error in the same type.
    finding.causes.front().kind = finding.follows_from.front().kind = Cause::Kind::LenientLayout;
    return true;
  }

  // The end of a message: the option of spirv-val under whose layout the number would do, if there is one.
  template <class Suits>
  std::string lifted_by(Suits suits) {
    if (packing_ == Packing::Extended && suits(standard_)) return "; --uniform-buffer-standard-layout allows it";
    if (packing_ == Packing::Scalar || !suits(scalar_)) return "";
    return storage_ == spv::StorageClass::Workgroup ? "; --workgroup-scalar-block-layout allows it"
                                                    : "; --scalar-block-layout allows it";
  }

  // `taken` is the bytes that have to fit below the number.
  Finding& report_number(const DiagnosticCode& code, Id type, std::optional<uint32_t> member, spv::Decoration kind,
                         const std::string& message, uint64_t right, uint64_t taken = 0) {
    const Decorate decorate = context_.declarations.decorating(type, member, kind);
    const Operand number = decorate.inst ? decorate.argument(0) : Operand();
    constexpr std::array<std::string_view, 3> packings = {"std430", "std140", "scalar"};
    Finding& finding = report(code, type, number ? Span(number) : head_span(context_.module.definition(type).inst()),
                              fmt::format("{} ({}{} layout)", message, relaxed_ ? "relaxed " : "",
                                          packings.at(static_cast<size_t>(packing_))));
    // spirv-val's sizes wrap around at 4 GiB.
    if (model_.decoration_value(type, kind, member) == skipped_number || taken >= UINT32_MAX) finding.tolerate();
    // The host writes where the number says.
    if (number && right <= UINT32_MAX)
      finding.fix([number, right](Fixer& fixer) {
        fixer.offer(fmt::format("Write {}", right), Safety::ChangesBehaviour, Verification::None)
            .replace(number, std::to_string(right));
      });
    return finding;
  }

  bool check_matrix(const Member& member, Type matrix) {
    const auto prefix = [&] {
      return fmt::format("OpMemberDecorate {} {}", model_.name(member.structure.id()), member.index);
    };
    MemberLayout packed = member;
    packed.matrix_stride = 0;
    const Extent line = layout_.extent(matrix, packed);
    if (!member.matrix_stride)
      return report_missing(member.structure.id(), name(member), spv::Decoration::MatrixStride,
                            fmt::format("{} MatrixStride {}", prefix(), aligned_up(line.size, line.alignment)));
    if (!member.row_major && !member.column_major)
      return report_missing(member.structure.id(), name(member), spv::Decoration::ColMajor, prefix() + " ColMajor");
    const uint32_t stride = *member.matrix_stride;
    if (stride != 0 && stride % line.alignment == 0) return true;
    report_number(matrix_stride_wrong, member.structure.id(), member.index, spv::Decoration::MatrixStride,
                  fmt::format("the matrix stride of {} must be a {}multiple of {}", name(member),
                              stride == 0 ? "positive " : "", line.alignment),
                  aligned_up(stride == 0 ? line.size : stride, line.alignment))
        .message +=
        lifted_by([&](Layout& other) { return stride != 0 && stride % other.extent(matrix, packed).alignment == 0; });
    return false;
  }

  bool check_array(const Member& member, Type array) {
    const uint64_t alignment = layout_.extent(array, member).alignment;
    const uint64_t element = layout_.extent(array.inner(), member).size;
    const std::optional<uint32_t> stride = layout_.stride_of(array);
    const uint64_t right = aligned_up(std::max<uint64_t>({element, stride.value_or(0), 1}), alignment);
    if (stride == right || (!stride && model_.has_decoration(array.id(), spv::Decoration::ArrayStrideIdEXT)))
      return true;
    const std::string own = model_.name(array.id());
    if (!stride)
      return report_missing(array.id(), own, spv::Decoration::ArrayStride,
                            fmt::format("OpDecorate {} ArrayStride {}", own, right));
    Finding& finding = report_number(
        array_stride_wrong, array.id(), {}, spv::Decoration::ArrayStride,
        *stride % alignment == 0 ? fmt::format("the stride of {} is less than its elements' {} bytes", own, element)
                                 : fmt::format("the stride of {} must be a multiple of {}", own, alignment),
        right, element);
    if (excuse(finding, *stride, std::max<uint64_t>(element, 1), lenient_.extent(array, member).alignment)) return true;
    finding.message += lifted_by([&](Layout& other) {
      return *stride >= std::max<uint64_t>(element, 1) && *stride % other.extent(array, member).alignment == 0;
    });
    return false;
  }

  bool check_strides(const Member& member) {
    const Type element = member.type.without_arrays();
    if (element.op() == Op::TypeStruct) queue_.push_back(element);
    if (element.op() == Op::TypeMatrix && !check_matrix(member, element)) return false;
    // An array of blocks is an array of descriptors, which has no stride.
    if (!element || is_block_struct(model_, element)) return true;
    for (Type type = member.type; type.is_array(); type = type.inner())
      if (!check_array(member, type)) return false;
    return true;
  }

  // The first offset from `offset` on that suits the member.
  uint64_t next_offset(const Member& member, uint64_t offset) {
    const Extent extent = layout_.extent(member.type, member);
    if (!relaxed_ || !is_laid_out_as_vector(member.type)) return aligned_up(offset, extent.alignment);
    offset = aligned_up(offset, layout_.extent(member.type.inner(), member).alignment);
    // Only in these is it known where the rows lie.
    const bool starts_a_row = member.structure == block_ || layout_.extent(member.structure, {}).alignment >= row_bytes;
    const bool straddles = extent.size > row_bytes || offset % row_bytes + extent.size > row_bytes;
    return starts_a_row && straddles ? aligned_up(offset, row_bytes) : offset;
  }

  void check_struct(Type structure) {
    SmallVector<Member, 16> members;
    bool sound = true;
    uint32_t index = 0;
    for (const MemberLayout& layout : members_of(model_, structure, heap_)) {
      const Member member{layout, structure, index++};
      if (!member.offset && !member.has_offset_id && sound)
        sound =
            report_missing(structure.id(), name(member), spv::Decoration::Offset,
                           fmt::format("OpMemberDecorate {} {} Offset {}", model_.name(structure.id()), member.index,
                                       next_offset(member, members.empty() ? 0 : layout_.end_of(members.back()))));
      if (member.offset != skipped_number) sound = check_strides(member) && sound;
      if (member.offset) members.push_back(member);
    }
    if (sound) check_offsets(members);
  }

  void check_offsets(std::span<Member> members) {
    if (!std::ranges::is_sorted(members, {}, &Member::offset)) std::ranges::stable_sort(members, {}, &Member::offset);
    for (size_t i = 0; i < members.size(); ++i)
      if (!check_offset(members[i], i == 0 ? nullptr : &members[i - 1])) return;
  }

  bool check_offset(const Member& member, const Member* previous) {
    const Id structure = member.structure.id();
    const uint64_t offset = member.offset.value_or(0);
    // A runtime array that is not declared last has an error of its own.
    if (previous && previous->type.op() == Op::TypeRuntimeArray && previous->index > member.index) {
      report_number(offset_after_runtime_array, structure, member.index, spv::Decoration::Offset,
                    fmt::format("{} lies after the runtime array, which must end the buffer", name(member)),
                    UINT64_MAX);
      return false;
    }
    const auto free_in = [&](Layout& layout) { return previous ? layout.end_of(*previous) : 0; };
    const uint64_t free = free_in(layout_);
    const uint64_t right = next_offset(member, std::max(offset, free));
    if (right == offset) return true;
    const bool overlaps = previous && offset < free;
    Finding& finding =
        report_number(overlaps ? offset_overlaps : offset_misaligned, structure, member.index, spv::Decoration::Offset,
                      overlaps ? fmt::format("{} starts at byte {}, but {} takes up the bytes before {}", name(member),
                                             offset, member_in_words(model_, structure, previous->index), free)
                               : fmt::format("{} is {}, which cannot start at byte {}; the next that suits it is {}",
                                             name(member), type_in_words(model_, member.type.id()), offset, right),
                      right, free);
    if (!overlaps) finding.cite(vuid_of_descriptor_alignment(member.type));
    if (excuse(finding, offset, free_in(lenient_), lenient_.alignment_in_struct(member))) return true;
    const bool relaxing_helps = packing_ != Packing::Scalar && !relaxed_ && !overlaps &&
                                is_laid_out_as_vector(member.type) &&
                                offset % lenient_.alignment_in_struct(member) == 0 &&
                                offset % row_bytes + layout_.extent(member.type, member).size <= row_bytes;
    finding.message += relaxing_helps ? "; --relax-block-layout allows it" : lifted_by([&](Layout& other) {
      return offset >= free_in(other) && offset % other.extent(member.type, member).alignment == 0;
    });
    return false;
  }

  bool straddles_at(Type type, const MemberLayout& member, uint64_t start) {
    return (layout_.extent(type, member).straddling_starts >> start % row_bytes & 1U) != 0;
  }

  // A vector that suits its own struct may still cross a row, where an outer struct or array puts that.
  void check_rows(Type structure) {
    for (uint64_t start = 0; structure.op() == Op::TypeStruct && straddles_at(structure, {}, start);) {
      const MemberLayouts members = members_of(model_, structure, heap_);
      const auto found = std::ranges::find_if(members, [&](const MemberLayout& member) {
        return member.offset && member.offset != skipped_number &&
               straddles_at(member.type, member, start + *member.offset);
      });
      if (found == members.end()) return;
      start += found->offset.value_or(0);
      if (is_laid_out_as_vector(found->type))
        return report_straddle({*found, structure, static_cast<uint32_t>(found - members.begin())}, start);
      Type part = found->type;
      for (; part.is_array() && part.without_arrays(); part = part.inner())
        for (uint64_t i = 0; i < row_bytes && !straddles_at(part.inner(), *found, start); ++i)
          start += layout_.stride_of(part).value_or(0);
      // A struct is declared after its members, unless it holds itself.
      if (!part ||
          !context_.module.definition(part.id()).inst().comes_before(context_.module.definition(structure.id()).inst()))
        return;
      structure = part;
    }
  }

  void report_straddle(const Member& member, uint64_t start) {
    report_number(vector_straddles, member.structure.id(), member.index, spv::Decoration::Offset,
                  fmt::format("{} comes to lie at byte {} of {}, where it crosses a multiple of 16", name(member),
                              start, model_.name(block_.id())),
                  UINT64_MAX)
        .message += lifted_by([&](const Layout& other) { return &other == &scalar_; });
  }

  const DeclarationsContext& context_;
  const Model& model_;
  const HeapLayout heap_;
  Layout layout_;
  Layout lenient_;
  Layout standard_;  // these two only to name an option
  Layout scalar_;
  const Packing packing_;
  const bool relaxed_;
  Id owner_;
  spv::StorageClass storage_{};
  Type block_;
  bool has_reported_ = false;
  SmallVector<Type, 8> queue_;
  SmallSet<Id> seen_;
};

}  // namespace

void check_layouts(const DeclarationsContext& context, Packing packing, std::span<const LaidOutType> types) {
  LayoutCheck check(context, packing);
  for (const LaidOutType& type : types) check.check(type);
}

}  // namespace spvflow
