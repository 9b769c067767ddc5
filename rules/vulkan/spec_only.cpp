#include "rules/vulkan/spec_only.h"

namespace spvflow {

const Rule rule::vulkan_spec_only{
    "vulkan-spec-only", Severity::Warning, "What Vulkan forbids, and spirv-val lets through.",
    "A driver may assume that no shader does this. The VUID in the message names the sentence of the specification.",
    R"(
; With --target-env vulkan1.2
           OpCapability Shader
           OpCapability TransformFeedback
           OpMemoryModel Logical GLSL450
           OpEntryPoint Vertex %main "main" %shade
           OpExecutionMode %main Xfb
           OpDecorate %shade Location 0
           OpDecorate %shade XfbBuffer 0
           OpDecorate %shade XfbStride 8
           OpDecorate %shade Offset 2
   %void = OpTypeVoid
     %fn = OpTypeFunction %void
  %float = OpTypeFloat 32
 %output = OpTypePointer Output %float
  %shade = OpVariable %output Output
   %main = OpFunction %void None %fn
  %entry = OpLabel
           OpReturn
           OpFunctionEnd)"};

Span span_of_decoration(const DeclarationsContext& context, Id target, std::optional<uint32_t> member,
                        spv::Decoration kind) {
  const Decorate decorate = context.declarations.decorating(target, member, kind);
  return decorate.inst ? Span(decorate.decoration()) : head_span(context.module.definition(target).inst());
}

namespace {

void check_spec_only_declarations(const DeclarationsContext& context) {
  if (!context.target.is_vulkan() || !context.declarations.complete) return;
  check_transform_feedback(context);
  check_shared_locations(context);
  check_viewport_outputs(context);
  check_volatile_built_ins(context);
  check_variables_at_run_time(context);
}

void check_spec_only_code(const Context& context) {
  if (!context.target.is_vulkan() || !context.section.is_function() || !context.facts.is_whole()) return;
  check_mesh_outputs(context);
  check_per_view_indices(context);
  check_row_major_pointers(context);
}

bool traces_rays_in_vulkan_model(const Context& context) {
  return context.facts.vulkan_memory_model && in_vulkan(context) &&
         with_capability<spv::Capability::RayTracingKHR, spv::Capability::RayTracingNV>(context);
}

}  // namespace

extern const Topic vulkan_spec_only_topic{
    .rules = {&rule::vulkan_spec_only},
    .instruction = {on({Op::Load}, demand_steady_built_in, Needs::SoundText).only(traces_rays_in_vulkan_model),
                    on({Op::TraceRayKHR, Op::RayQueryInitializeKHR, Op::HitObjectTraceRayNV,
                        Op::HitObjectTraceRayMotionNV, Op::HitObjectTraceRayEXT, Op::HitObjectTraceRayMotionEXT,
                        Op::HitObjectTraceReorderExecuteEXT, Op::HitObjectTraceMotionReorderExecuteEXT},
                       check_ray_flags)
                        .only(in_vulkan),
                    on({Op::ReportIntersectionKHR}, check_hit_kind).only(in_vulkan),
                    on({Op::ImageWrite}, check_texel_against_format).only(in_vulkan)},
    .section = {{check_spec_only_code}},
    .module = {check_spec_only_declarations},
    .leaves_demands = true};

}  // namespace spvflow
