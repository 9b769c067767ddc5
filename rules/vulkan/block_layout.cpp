#include <numeric>
#include <unordered_set>

#include "analysis/model/layout.h"
#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const Rule vulkan_block_layout{
    "vulkan-block-layout", Severity::Error,
    "An offset or a stride in a buffer that is missing, misaligned or overlapping.",
    "The host has to find each member. `--block-layout` chooses the rules that the device has enabled.", R"(
; With --target-env vulkan1.2
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main"
            OpDecorate %light Block
            OpMemberDecorate %light 0 Offset 0
            OpMemberDecorate %light 1 Offset 6
    %void = OpTypeVoid
      %fn = OpTypeFunction %void
   %float = OpTypeFloat 32
   %light = OpTypeStruct %float %float
 %pointer = OpTypePointer PushConstant %light
    %lamp = OpVariable %pointer PushConstant
    %main = OpFunction %void None %fn
   %entry = OpLabel
            OpReturn
            OpFunctionEnd)"};

// From 2026.4, spirv-val skips an offset or a stride of this number, and all that lies in such a member.
constexpr uint32_t skipped_number = UINT32_MAX;

// All the structs and arrays that are laid out under one packing. Each is checked once, and has at most one error.
class LayoutCheck {
 public:
  LayoutCheck(const DeclarationsContext& context, Packing packing)
      : context_(context),
        model_(context.model),
        layout_(context.model, packing),
        lenient_(context.model, packing, VectorMembers::ByComponent),
        packing_(packing),
        relaxed_(packing != Packing::Scalar &&
                 (context.target.options.relax_block_layout || context.target.environment->name != "vulkan1.0")) {}

  // `owner` is the variable or the pointer type that puts it in memory.
  void check_block(Id owner, spv::StorageClass storage, Type block) {
    owner_ = owner;
    storage_ = storage;
    block_ = block;
    for (queue_ = {block}; !queue_.empty();) {
      const Type structure = queue_.back();
      queue_.pop_back();
      if (seen_.insert(structure.id().value).second) check_struct(structure);
    }
  }

 private:
  struct Member : MemberLayout {
    Type structure;
    uint32_t index;
  };

  std::string name(const Member& member) const {
    return fmt::format("member {} of {}", member.index, model_.name(member.structure.id()));
  }

  Finding& report(Id type, Span span, const std::string& message) {
    Finding& finding = context_.report(vulkan_block_layout, span, "{}", message);
    finding.note_definition(owner_, fmt::format("{} puts it in {}", model_.name(owner_), enumerant_name(storage_)));
    return finding.once_for({Cause::Kind::Layout, type});
  }

  // False, like each of the checks once it has found a fault.
  bool report_missing(Id type, const std::string& owner, spv::Decoration kind, const std::string& repair) {
    if (!context_.declarations.complete) return false;
    const bool is_order = kind == spv::Decoration::ColMajor;
    const std::string decoration =
        is_order ? "RowMajor or ColMajor"
                 : fmt::format("{} {}", kind == spv::Decoration::MatrixStride ? "a" : "an", enumerant_name(kind));
    Finding& finding =
        report(type, head_span(context_.module.definition(type).inst()),
               fmt::format("{} is in a buffer, so it needs {} (VUID-StandaloneSpirv-None-10684)", owner, decoration))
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

  // `taken` is the bytes that have to fit below the number.
  Finding& report_number(Id type, std::optional<uint32_t> member, spv::Decoration kind, const std::string& message,
                         uint64_t right, uint64_t taken = 0) {
    const Decorate decorate = context_.declarations.decorating(type, member, kind);
    const Operand number = decorate.inst ? decorate.argument(0) : Operand();
    constexpr std::array<std::string_view, 3> packings = {"std430", "std140", "scalar"};
    Finding& finding = report(type, number ? Span(number) : head_span(context_.module.definition(type).inst()),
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
    if (*member.matrix_stride % line.alignment == 0) return true;
    report_number(member.structure.id(), member.index, spv::Decoration::MatrixStride,
                  fmt::format("the matrix stride of {} must be a multiple of {}", name(member), line.alignment),
                  aligned_up(*member.matrix_stride, line.alignment));
    return false;
  }

  bool check_array(const Member& member, Type array) {
    const uint64_t alignment = layout_.extent(array, member).alignment;
    const uint64_t element = layout_.extent(array.inner(), member).size;
    const std::optional<uint32_t> stride = model_.decoration_value(array.id(), spv::Decoration::ArrayStride);
    const uint64_t right = aligned_up(std::max<uint64_t>({element, stride.value_or(0), 1}), alignment);
    if (stride == right) return true;
    const std::string own = model_.name(array.id());
    if (!stride)
      return report_missing(array.id(), own, spv::Decoration::ArrayStride,
                            fmt::format("OpDecorate {} ArrayStride {}", own, right));
    Finding& finding = report_number(
        array.id(), {}, spv::Decoration::ArrayStride,
        *stride % alignment == 0 ? fmt::format("the stride of {} is less than its elements' {} bytes", own, element)
                                 : fmt::format("the stride of {} must be a multiple of {}", own, alignment),
        right, element);
    return excuse(finding, *stride, std::max<uint64_t>(element, 1), lenient_.extent(array, member).alignment);
  }

  bool check_strides(const Member& member) {
    const Type element = member.type.without_arrays();
    if (element.op() == Op::TypeStruct) queue_.push_back(element);
    if (element.op() == Op::TypeMatrix && !check_matrix(member, element)) return false;
    // An array of blocks is an array of descriptors, which has no stride.
    if (!element || is_block(element)) return true;
    for (Type type = member.type; type.is_array(); type = type.inner())
      if (!check_array(member, type)) return false;
    return true;
  }

  bool is_block(Type type) const {
    return model_.has_decoration(type.id(), spv::Decoration::Block) ||
           model_.has_decoration(type.id(), spv::Decoration::BufferBlock);
  }

  // The first offset from `offset` on that suits the member.
  uint64_t next_offset(const Member& member, uint64_t offset) {
    const Extent extent = layout_.extent(member.type, member);
    if (!relaxed_ || member.type.op() != Op::TypeVector) return aligned_up(offset, extent.alignment);
    offset = aligned_up(offset, layout_.extent(member.type.inner(), member).alignment);
    // Only in these is it known where the rows lie.
    const bool starts_a_row = member.structure == block_ || layout_.extent(member.structure, {}).alignment >= row_bytes;
    const bool straddles = extent.size > row_bytes || offset % row_bytes + extent.size > row_bytes;
    return starts_a_row && straddles ? aligned_up(offset, row_bytes) : offset;
  }

  void check_struct(Type structure) {
    std::vector<Member> members;
    bool sound = true;
    for (const MemberLayout& layout : members_of(model_, structure)) {
      const Member member{layout, structure, static_cast<uint32_t>(members.size())};
      if (!member.offset && sound)
        sound =
            report_missing(structure.id(), name(member), spv::Decoration::Offset,
                           fmt::format("OpMemberDecorate {} {} Offset {}", model_.name(structure.id()), member.index,
                                       next_offset(member, members.empty() ? 0 : layout_.end_of(members.back()))));
      if (member.offset != skipped_number) sound = check_strides(member) && sound;
      members.push_back(member);
    }
    if (sound) check_offsets(members);
  }

  void check_offsets(std::vector<Member>& members) {
    std::ranges::stable_sort(members, {}, &Member::offset);
    for (size_t i = 0; i < members.size(); ++i) {
      const Member& member = members[i];
      const uint64_t offset = member.offset.value_or(0);
      const uint64_t free = i == 0 ? 0 : layout_.end_of(members[i - 1]);
      const uint64_t right = next_offset(member, std::max(offset, free));
      if (right == offset) continue;
      Finding& finding = report_number(
          member.structure.id(), member.index, spv::Decoration::Offset,
          offset < free ? fmt::format("{} starts at byte {}, but member {} takes up the bytes before {}", name(member),
                                      offset, members[i - 1].index, free)
                        : fmt::format("{} is {}, which cannot start at byte {}; the next that suits it is {}",
                                      name(member), type_in_words(model_, member.type.id()), offset, right),
          right, free);
      const uint64_t least = i == 0 ? 0 : lenient_.end_of(members[i - 1]);
      if (!excuse(finding, offset, least, lenient_.alignment_in_struct(member))) return;
    }
  }

  const DeclarationsContext& context_;
  const Model& model_;
  Layout layout_;
  Layout lenient_;
  const Packing packing_;
  const bool relaxed_;
  Id owner_;
  spv::StorageClass storage_{};
  Type block_;
  std::vector<Type> queue_;
  std::unordered_set<uint32_t> seen_;
};

constexpr Demand::Kind laid_out_pointee{"that a physical pointer's struct is laid out"};

bool may_give_pointer(const Entry& opcode) {
  return opcode.is(trait::has_type) && !opcode.is(trait::computes | trait::constant);
}

void demand_layout(const Context& context, Inst inst) {
  if (!context.facts.declares(spv::Capability::PhysicalStorageBufferAddresses)) return;
  if (const Type type = context.model.type(inst.type());
      type.op() == Op::TypePointer && type.storage_class() == spv::StorageClass::PhysicalStorageBuffer)
    context.demand({&laid_out_pointee, Op::TypePointer, type.id()});
}

void check_block_layouts(const DeclarationsContext& context) {
  using enum spv::StorageClass;
  const ValidatorOptions& options = context.target.options;
  // With descriptor heaps, offsets and strides may be given by ids.
  if (!context.target.is_vulkan() || options.skip_block_layout ||
      context.facts.declares(spv::Capability::DescriptorHeapEXT) ||
      context.facts.declares(spv::Capability::LongVectorEXT))
    return;
  LayoutCheck standard(context, options.scalar_block_layout ? Packing::Scalar : Packing::Base);
  LayoutCheck extended(context, Packing::Extended);
  for (const Global& global : context.declarations.globals) {
    const Type block = global.held.is_array() ? global.held.inner() : global.held;
    // The layout of shared memory has an option of its own in spirv-val.
    const bool is_shared_block = global.storage == Workgroup && !options.scalar_block_layout &&
                                 context.facts.declares(spv::Capability::WorkgroupMemoryExplicitLayoutKHR) &&
                                 context.model.has_decoration(block.id(), spv::Decoration::Block);
    if (block.op() != Op::TypeStruct || (global.storage != Uniform && global.storage != StorageBuffer &&
                                         global.storage != PushConstant && !is_shared_block))
      continue;
    const bool is_uniform =
        global.storage == Uniform && context.model.has_decoration(block.id(), spv::Decoration::Block);
    (is_uniform && !options.scalar_block_layout && !options.uniform_buffer_standard_layout ? extended : standard)
        .check_block(global.id(), global.storage, block);
  }
  CallGraph::Visited visited;
  for (const Shader& shader : context.declarations.shaders)
    for (const Summary* summary : context.calls.called_from(std::array{shader.entry.function().id()}, visited))
      for (const Demand& demand : summary->demands)
        if (const Type pointer = context.model.type(demand.id);
            demand.kind == &laid_out_pointee && pointer.inner().op() == Op::TypeStruct)
          standard.check_block(demand.id, pointer.storage_class(), pointer.inner());
}

}  // namespace

extern const Topic vulkan_block_layout_topic{.rules = {&vulkan_block_layout},
                                             .instruction = {on(may_give_pointer, demand_layout, Needs::SoundText)},
                                             .module = {check_block_layouts},
                                             .leaves_demands = true};

}  // namespace spvflow
