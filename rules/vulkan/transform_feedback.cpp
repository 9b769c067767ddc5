// Where transform feedback puts each output.

#include "rules/core/type_words.h"
#include "rules/vulkan/spec_only.h"

namespace spvflow {
namespace {

const DiagnosticCode capture_wide_offset{rule::vulkan_spec_only, "xfb-wide-offset",
                                         "VUID-StandaloneSpirv-Offset-04687"};
const DiagnosticCode capture_offset{rule::vulkan_spec_only, "xfb-offset", "VUID-StandaloneSpirv-Offset-04691"};
const DiagnosticCode capture_block_offset{rule::vulkan_spec_only, "xfb-block-offset",
                                          "VUID-StandaloneSpirv-Offset-04690"};
const DiagnosticCode capture_small_type{rule::vulkan_spec_only, "xfb-small-type", "VUID-StandaloneSpirv-Offset-04692"};
const DiagnosticCode capture_strides{rule::vulkan_spec_only, "xfb-strides", "VUID-StandaloneSpirv-XfbBuffer-04693"};
const DiagnosticCode capture_streams{rule::vulkan_spec_only, "xfb-streams", "VUID-StandaloneSpirv-Stream-04694"};
const DiagnosticCode capture_overlap{rule::vulkan_spec_only, "xfb-overlap", "VUID-StandaloneSpirv-XfbBuffer-04696"};
const DiagnosticCode capture_block_buffers{rule::vulkan_spec_only, "xfb-block-buffers",
                                           "VUID-StandaloneSpirv-XfbBuffer-04697"};

// The numbers in a type. Padding is left out, so `bytes` is the least that it takes.
struct CapturedNumbers {
  uint64_t bytes = 0;
  bool has_wide = false;   // of 64 bits
  bool has_small = false;  // of fewer than 32

  void add(const CapturedNumbers& part, uint64_t times) {
    constexpr uint64_t most = UINT32_MAX;
    bytes = std::min(most, bytes + part.bytes * std::min(most, times));
    has_wide = has_wide || part.has_wide;
    has_small = has_small || part.has_small;
  }
};

// An output variable, or a member of its block.
struct CapturedOutput {
  Id variable;
  Id owner;  // the variable, or the block
  std::optional<uint32_t> member;
  CapturedNumbers numbers;
};

class FeedbackCheck {
 public:
  // A type's parts are declared above it, so one pass measures them all.
  explicit FeedbackCheck(const DeclarationsContext& context) : context_(context), model_(context.model) {
    for (const Inst inst : context.declarations.section.code.having(trait::type))
      if (const Type type = model_.type(inst.result())) measure(type);
  }

  void check(const Shader& shader) {
    buffers_.clear();
    std::set<Id> seen;
    for (const Operand listed : shader.entry.interface()) {
      const Global* global = context_.declarations.global(listed.id());
      if (!global || global->storage != spv::StorageClass::Output || !seen.insert(listed.id()).second) continue;
      const Type block = global->held.without_arrays();
      if (block.op() == Op::TypeStruct && model_.has_decoration(block.id(), spv::Decoration::Block) &&
          !model_.has_decoration(global->id(), spv::Decoration::Offset)) {
        check_block(global->id(), block);
      } else {
        check_output({global->id(), global->id(), std::nullopt, numbers_[global->held.id()]});
      }
    }
  }

 private:
  // The first output that gave a buffer's stride or stream.
  struct Setting {
    uint32_t value;
    CapturedOutput output;
  };

  struct Buffer {
    std::optional<Setting> stride;
    std::optional<Setting> stream;
    std::map<uint64_t, CapturedOutput> by_offset;  // none of these overlap
  };

  void measure(Type type) {
    CapturedNumbers numbers;
    if (const std::optional<NumberType> number = type.number()) {
      numbers = {number->width / 8, number->width == 64, number->width < 32};
    } else if (is_one_of(type.op(), Op::TypeVector, Op::TypeMatrix)) {
      numbers.add(numbers_[type.inner_id()], type.count());
    } else if (type.op() == Op::TypeArray) {
      numbers.add(numbers_[type.inner_id()], model_.constant(type.length_id()).bits().value_or(1));
    } else if (type.op() == Op::TypeStruct) {
      for (size_t i = 0; i < type.member_count(); ++i) numbers.add(numbers_[type.member_id(i)], 1);
    }
    numbers_[type.id()] = numbers;
  }

  // A member inherits what it lacks from its variable.
  std::optional<uint32_t> value_of(const CapturedOutput& output, spv::Decoration kind) const {
    const std::optional<uint32_t> own = model_.decoration_value(output.owner, kind, output.member);
    return own ? own : model_.decoration_value(output.variable, kind);
  }

  std::string describe(const CapturedOutput& output) const {
    return output.member ? fmt::format("{} of {}", member_in_words(model_, output.owner, *output.member),
                                       model_.name(output.variable))
                         : model_.name(output.variable);
  }

  Span span_of(const CapturedOutput& output, spv::Decoration kind) const {
    return model_.has_decoration(output.owner, kind, output.member)
               ? span_of_decoration(context_, output.owner, output.member, kind)
               : span_of_decoration(context_, output.variable, std::nullopt, kind);
  }

  // Each variable gets one warning at most.
  void warn(const DiagnosticCode& code, const CapturedOutput& output, spv::Decoration kind, const std::string& problem,
            const CapturedOutput* other = nullptr) {
    if (!warned_.insert(output.variable).second) return;
    Finding& finding = context_.report(code, span_of(output, kind), "{} {}", describe(output), problem);
    if (other) finding.note(span_of(*other, kind), fmt::format("that of {} is given here", describe(*other)));
    finding.tolerate();
  }

  void check_block(Id variable, Type block) {
    using enum spv::Decoration;
    std::optional<CapturedOutput> first;
    for (uint32_t i = 0; i < block.member_count(); ++i) {
      const CapturedOutput output{variable, block.id(), i, numbers_[block.member_id(i)]};
      const std::optional<uint32_t> buffer = value_of(output, XfbBuffer);
      if (!buffer) continue;
      if (!first) first = output;
      if (const uint32_t of_first = value_of(*first, XfbBuffer).value_or(0); *buffer != of_first)
        warn(capture_block_buffers, output, XfbBuffer,
             fmt::format("goes to buffer {}, but a block goes to one buffer, and this one starts in buffer {}", *buffer,
                         of_first),
             &*first);
    }
    first.reset();
    for (uint32_t i = 0; i < block.member_count(); ++i) {
      const CapturedOutput output{variable, block.id(), i, numbers_[block.member_id(i)]};
      check_output(output);
      if (!value_of(output, Offset)) continue;
      if (!first) first = output;
      if (output.numbers.has_wide && value_of(*first, Offset).value_or(0) % sizeof(uint64_t) != 0)
        warn(capture_block_offset, *first, Offset,
             "starts a block that captures 64-bit numbers, so its Offset is a multiple of 8");
    }
  }

  void check_output(const CapturedOutput& output) {
    using enum spv::Decoration;
    const std::optional<uint32_t> offset = value_of(output, Offset);
    if (offset) check_alignment(output, *offset);
    const std::optional<uint32_t> number = value_of(output, XfbBuffer);
    if (!number) return;
    Buffer& buffer = buffers_[*number];
    if (const std::optional<uint32_t> stride = value_of(output, XfbStride))
      check_agrees(capture_strides, XfbStride, {*stride, output}, buffer.stride);
    if (!offset) return;
    check_agrees(capture_streams, Stream, {value_of(output, Stream).value_or(0), output}, buffer.stream);
    check_room(output, *offset, buffer);
  }

  void check_alignment(const CapturedOutput& output, uint32_t offset) {
    const size_t alignment = output.numbers.has_wide ? sizeof(uint64_t) : sizeof(uint32_t);
    if (output.numbers.has_small) {
      warn(capture_small_type, output, spv::Decoration::Offset,
           "holds numbers of fewer than 32 bits, which transform feedback cannot capture");
    } else if (offset % alignment != 0) {
      warn(output.numbers.has_wide ? capture_wide_offset : capture_offset, output, spv::Decoration::Offset,
           fmt::format("holds {}-bit numbers, so its Offset is a multiple of {}, not {}", 8 * alignment, alignment,
                       offset));
    }
  }

  void check_agrees(const DiagnosticCode& code, spv::Decoration kind, const Setting& own,
                    std::optional<Setting>& first) {
    if (!first) first = own;
    if (first->value != own.value)
      warn(code, own.output, kind,
           fmt::format("has {0} {1}, but {2} goes to the same buffer with {0} {3}", enumerant_name(kind), own.value,
                       describe(first->output), first->value),
           &first->output);
  }

  void check_room(const CapturedOutput& output, uint64_t offset, Buffer& buffer) {
    if (output.numbers.bytes == 0) return;
    if (const auto after = buffer.by_offset.lower_bound(offset + output.numbers.bytes);
        after != buffer.by_offset.begin()) {
      const auto& [start, other] = *std::prev(after);
      if (start + other.numbers.bytes > offset)
        return warn(capture_overlap, output, spv::Decoration::Offset,
                    fmt::format("and {} both take byte {} of their buffer", describe(other), std::max(start, offset)),
                    &other);
    }
    buffer.by_offset.emplace(offset, output);
  }

  const DeclarationsContext& context_;
  const Model& model_;
  std::map<Id, CapturedNumbers> numbers_;  // by type
  std::map<uint32_t, Buffer> buffers_;     // of the shader in hand
  std::set<Id> warned_;
};

}  // namespace

void check_transform_feedback(const DeclarationsContext& context) {
  if (!context.facts.declares(spv::Capability::TransformFeedback)) return;
  FeedbackCheck check(context);
  for (const Shader& shader : context.declarations.shaders)
    if (shader.stage & (stage::vertex | stage::tessellation_evaluation | stage::geometry)) check.check(shader);
}

}  // namespace spvflow
