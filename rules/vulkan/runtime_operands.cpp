// Vulkan's rules for what happens as a shader runs, where a constant or a type shows the fault beforehand.

#include <bit>

#include "analysis/base/spelling.h"
#include "rules/core/type_words.h"
#include "rules/vulkan/spec_only.h"

namespace spvflow {
namespace {

const DiagnosticCode contradictory_ray_flags{rule::vulkan_spec_only, "ray-flags"};
const DiagnosticCode reserved_hit_kind{rule::vulkan_spec_only, "hit-kind",
                                       "VUID-RuntimeSpirv-OpReportIntersectionKHR-06998"};
const DiagnosticCode texel_short_of_format{rule::vulkan_spec_only, "short-texel",
                                           "VUID-RuntimeSpirv-OpImageWrite-07112"};
const DiagnosticCode byte_in_interface{rule::vulkan_spec_only, "8-bit-interface", "VUID-RuntimeSpirv-None-10980"};
const DiagnosticCode attachments_without_index{rule::vulkan_spec_only, "attachment-array",
                                               "VUID-RuntimeSpirv-OpTypeImage-09644"};
const DiagnosticCode tensor_with_shape{rule::vulkan_spec_only, "tensor-with-shape",
                                       "VUID-RuntimeSpirv-OpTypeTensorARM-09902"};
const DiagnosticCode tensor_without_rank{rule::vulkan_spec_only, "tensor-without-rank",
                                         "VUID-RuntimeSpirv-OpTypeTensorARM-09907"};

using RayFlag = spv::RayFlagsMask;

// Of each, at most one may be set.
constexpr std::array exclusive_ray_flags = {
    RayFlag::SkipTrianglesKHR | RayFlag::SkipAABBsKHR,
    RayFlag::SkipTrianglesKHR | RayFlag::CullBackFacingTrianglesKHR | RayFlag::CullFrontFacingTrianglesKHR,
    RayFlag::OpaqueKHR | RayFlag::NoOpaqueKHR | RayFlag::CullOpaqueKHR | RayFlag::CullNoOpaqueKHR};

// In the order of `exclusive_ray_flags`.
std::array<std::string_view, 3> vuids_of_ray_flags(Op op) {
  switch (op) {
    case Op::TraceRayKHR:
      return {"VUID-RuntimeSpirv-OpTraceRayKHR-06552", "VUID-RuntimeSpirv-OpTraceRayKHR-06892",
              "VUID-RuntimeSpirv-OpTraceRayKHR-06893"};
    case Op::RayQueryInitializeKHR:
      return {"VUID-RuntimeSpirv-OpRayQueryInitializeKHR-06889", "VUID-RuntimeSpirv-OpRayQueryInitializeKHR-06890",
              "VUID-RuntimeSpirv-OpRayQueryInitializeKHR-06891"};
    case Op::HitObjectTraceRayNV:
    case Op::HitObjectTraceRayMotionNV:
      return {"VUID-RuntimeSpirv-OpHitObjectTraceRayNV-07712", "VUID-RuntimeSpirv-OpHitObjectTraceRayNV-07713",
              "VUID-RuntimeSpirv-OpHitObjectTraceRayNV-07714"};
    default:
      return {"VUID-RuntimeSpirv-OpHitObjectTraceRayEXT-11883", "VUID-RuntimeSpirv-OpHitObjectTraceRayEXT-11884",
              "VUID-RuntimeSpirv-OpHitObjectTraceRayEXT-11885"};
  }
}

// 0 for Unknown.
uint32_t channels_of(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  if (is_one_of(format, Rgba32f, Rgba16f, Rgba8, Rgba8Snorm, Rgba16, Rgb10A2, Rgba16Snorm, Rgba32i, Rgba16i, Rgba8i,
                Rgba32ui, Rgba16ui, Rgba8ui, Rgb10a2ui))
    return 4;
  if (is_one_of(format, Rg32f, Rg16f, Rg16, Rg8, Rg16Snorm, Rg8Snorm, Rg32i, Rg16i, Rg8i, Rg32ui, Rg16ui, Rg8ui))
    return 2;
  if (format == R11fG11fB10f) return 3;
  return format == Unknown ? 0 : 1;
}

void check_tensor_of_shader(const DeclarationsContext& context, const Global& global, Type tensor) {
  constexpr uint32_t up_to_rank = 2;
  if (tensor.operand_count() == up_to_rank) return;
  const bool has_shape = tensor.operand_count() > up_to_rank;
  context
      .report(has_shape ? tensor_with_shape : tensor_without_rank, head_span(global.inst),
              "a shader uses {}, so its tensor type {} {}", context.model.name(global.id()),
              context.model.name(tensor.id()), has_shape ? "has no Shape" : "needs a Rank")
      .note_definition(tensor.id(), "declared here")
      .once_for({Cause::Kind::TypeOfVariable, global.id()})
      .tolerate();
}

}  // namespace

void check_ray_flags(const Context& context, Inst inst) {
  const Operand operand{inst, inst.op() == Op::TraceRayKHR ? 1U : 2U};
  const uint64_t flags = context.model.constant(operand.id()).bits().value_or(0);
  for (size_t i = 0; i < exclusive_ray_flags.size(); ++i) {
    const auto set = static_cast<uint32_t>(flags) & static_cast<uint32_t>(exclusive_ray_flags.at(i));
    if (std::popcount(set) < 2) continue;
    const auto lowest_of = [](uint32_t bits) { return enumerant_name(static_cast<RayFlag>(bits & (0 - bits))); };
    return context
        .report(contradictory_ray_flags, operand, "{} has the ray flags {} and {}, which exclude each other",
                context.name(operand.id()), lowest_of(set), lowest_of(set & (set - 1)))
        .cite(std::string(vuids_of_ray_flags(inst.op()).at(i)))
        .tolerate();
  }
}

void check_hit_kind(const Context& context, Inst inst) {
  constexpr uint64_t highest = 127;
  const Operand kind{inst, 2};
  if (const uint64_t value = context.model.constant(kind.id()).bits().value_or(0); value > highest)
    context
        .report(reserved_hit_kind, kind, "{} is {}, but a shader's own hit kinds run from 0 to {}",
                context.name(kind.id()), value, highest)
        .tolerate();
}

void check_texel_against_format(const Context& context, Inst write) {
  const Type image = context.model.type_of(write.id(0));
  const Operand texel{write, 2};
  const uint32_t given = context.model.type_of(texel.id()).info().count;
  if (image.op() != Op::TypeImage || given == 0) return;
  const auto format = static_cast<spv::ImageFormat>(image.image().format);
  if (given < channels_of(format))
    context
        .report(texel_short_of_format, texel, "{} has {}, but the format of {} is {}, which has {}",
                context.name(texel.id()), counted(given, "component"), context.name(write.id(0)),
                enumerant_name(format), channels_of(format))
        .tolerate();
}

void check_variables_at_run_time(const DeclarationsContext& context) {
  const Model& model = context.model;
  for (const Global& global : context.declarations.globals) {
    if (const Type byte = global.held.find(holding::int8); byte && global.is_input_or_output())
      context
          .report(byte_in_interface, head_span(global.inst), "{} is an {}, so it cannot hold {}",
                  model.name(global.id()), global.storage_name(), type_in_words(model, byte.id()))
          .tolerate();
    if (const Type element = global.held.inner();
        global.held.op() == Op::TypeArray && element.op() == Op::TypeImage &&
        element.image().dimension == spv::Dim::SubpassData &&
        !model.has_decoration(global.id(), spv::Decoration::InputAttachmentIndex))
      context
          .report(attachments_without_index, head_span(global.inst),
                  "{} is an array of input attachments, so it needs an InputAttachmentIndex", model.name(global.id()))
          .may_follow_from(Cause(spv::Decoration::InputAttachmentIndex))
          .tolerate();
  }
  if (!context.facts.declares(spv::Capability::TensorsARM)) return;
  for (const Shader& shader : context.declarations.shaders)
    for (const auto& [id, user] : shader.used)
      if (const Global& global = *context.declarations.global(id);
          global.held.without_arrays().op() == Op::TypeTensorARM)
        check_tensor_of_shader(context, global, global.held.without_arrays());
}

}  // namespace spvflow
