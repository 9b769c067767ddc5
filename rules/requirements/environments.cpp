// The capabilities and the addressing that Vulkan and OpenCL have. spirv-val holds OpenGL only to its version.

#include "rules/requirements/environments.h"

#include "rules/core/topic.h"

namespace spvflow {

const Rule rule::vulkan_unsupported{
    "vulkan-unsupported", Severity::Error, "A part of SPIR-V that Vulkan does not have.",
    "Kernels, physical addressing and linking belong to OpenCL, and a runtime array ends a buffer.", R"(
; With --target-env vulkan1.2
         OpCapability Shader
         OpCapability Linkage
         OpMemoryModel Logical GLSL450
         OpEntryPoint Vertex %main "main"
 %void = OpTypeVoid
   %fn = OpTypeFunction %void
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpReturn
         OpFunctionEnd)"};

namespace {

const Rule opencl_unsupported{
    "opencl-unsupported", Severity::Error, "A part of SPIR-V that this version or profile of OpenCL does not have.",
    "A kernel has physical addresses and none of a shader's capabilities. The embedded profile has no 64-bit integers.",
    R"(
; With --target-env opencl1.2
OpCapability Kernel
OpCapability Addresses
OpCapability Linkage
OpCapability Pipes
OpMemoryModel Physical64 OpenCL)"};

const DiagnosticCode capability_not_in_vulkan{rule::vulkan_unsupported, "capability"};
const DiagnosticCode addressing_not_in_vulkan{rule::vulkan_unsupported, "addressing",
                                              "VUID-StandaloneSpirv-None-04635"};
const DiagnosticCode capability_not_in_opencl{opencl_unsupported, "capability"};
const DiagnosticCode models_not_in_opencl{opencl_unsupported, "memory-model"};

// Of those in the core of SPIR-V.
bool vulkan_has_capability(spv::Capability capability) {
  using enum spv::Capability;
  return !is_one_of(capability, Kernel, Addresses, Linkage, Vector16, Float16Buffer, ImageBasic, ImageReadWrite,
                    ImageMipmap, Pipes, DeviceEnqueue, LiteralSampler, GenericPointer, NamedBarrier, SampledRect,
                    ImageRect, PipeStorage, SubgroupDispatch, AtomicStorage, Groups, UniformDecoration);
}

bool is_for_opencl_images(spv::Capability capability) {
  using enum spv::Capability;
  return is_one_of(capability, LiteralSampler, Sampled1D, Image1D, SampledBuffer, ImageBuffer);
}

bool opencl_has_capability(const Environment& environment, spv::Capability capability) {
  using enum spv::Capability;
  if (capability == Int64) return !environment.name.ends_with("embedded");
  if (is_one_of(capability, Pipes, Groups, DeviceEnqueue, GenericPointer, ImageReadWrite))
    return !environment.name.starts_with("opencl1.");
  if (is_one_of(capability, SubgroupDispatch, PipeStorage)) return environment.highest > 0;
  return is_one_of(capability, Addresses, Linkage, Kernel, Vector16, Float16Buffer, Float16, Float64, Int16, Int8,
                   ImageBasic) ||
         is_for_opencl_images(capability);
}

// spirv-val has no list of capabilities for it.
bool has_no_capability_list(const Environment& environment) { return environment.name == "vulkan1.1spv1.4"; }

// spirv-val looks for ImageBasic only above the capabilities that come with it.
void check_image_capability_in_opencl(const Context& context, Inst inst) {
  using enum spv::Capability;
  for (const Inst above : InstRange{context.section.code.first, inst})
    if (above.op() == Op::Capability &&
        is_one_of(Capability{above}.capability().as<spv::Capability>(), ImageBasic, ImageReadWrite, ImageMipmap))
      return;
  const Operand given = Capability{inst}.capability();
  context.report(capability_not_in_opencl, given, "OpenCL has the capability {} only after ImageBasic", text_of(given))
      .once_for(Cause(ImageBasic))
      .fix([inst](Fixer& fixer) {
        fixer.offer("Add OpCapability ImageBasic", Safety::Unsafe).insert_before(inst, "OpCapability ImageBasic");
      });
}

void check_capability_in_environment(const Context& context, Inst inst) {
  const Target& target = context.target;
  if (!target.is_vulkan() && !target.is_opencl()) return;
  const Operand given = Capability{inst}.capability();
  const Entry* entry =
      context.model.grammar().kind(kind_of<spv::Capability>).enumerants.find(given.number().value_or(0));
  if (!entry) return;
  const auto capability = static_cast<spv::Capability>(entry->number);
  const bool needs_images =
      target.is_opencl() && (is_for_opencl_images(capability) || capability == spv::Capability::ImageReadWrite);
  if (needs_images && opencl_has_capability(*target.environment, capability) && context.facts.is_whole())
    check_image_capability_in_opencl(context, inst);
  // One that is newer than the module has an error for its version.
  if (environment_offers(target, context.facts, *entry) || !target.may_be(entry->availability.versions_with())) return;
  Finding& finding = context.report(target.is_vulkan() ? capability_not_in_vulkan : capability_not_in_opencl, given,
                                    "{} does not have the capability {}",
                                    target.is_vulkan() ? "Vulkan" : target.environment->name, text_of(given));
  if (has_no_capability_list(*target.environment)) {
    finding.tolerate();
  } else {
    finding.blames(Cause(capability));
  }
}

void check_models_in_environment(const Context& context, Inst inst) {
  using enum spv::AddressingModel;
  const MemoryModel models{inst};
  const bool is_physical = is_one_of(models.addressing().as<spv::AddressingModel>(), Physical32, Physical64);
  if (context.target.is_vulkan() && is_physical) {
    context
        .report(addressing_not_in_vulkan, models.addressing(),
                "Vulkan's addressing is Logical or PhysicalStorageBuffer64, not {}", text_of(models.addressing()))
        .may_follow_from(Cause(spv::Capability::Addresses));
  } else if (context.target.is_opencl() && !is_physical) {
    context
        .report(models_not_in_opencl, models.addressing(), "OpenCL's addressing is Physical32 or Physical64, not {}",
                text_of(models.addressing()))
        .may_follow_from(Cause(spv::Capability::Shader));
  } else if (context.target.is_opencl() && !names(models.model(), spv::MemoryModel::OpenCL)) {
    context
        .report(models_not_in_opencl, models.model(), "a kernel's memory model is OpenCL, not {}",
                text_of(models.model()))
        .may_follow_from(Cause(spv::Capability::Shader));
  }
}

}  // namespace

bool environment_offers(const Target& target, const Facts& facts, const Entry& capability) {
  if (!target.is_vulkan() && !target.is_opencl()) return true;
  const Availability& availability = capability.availability;
  const bool is_in_core = (availability.versions_with() >> target.environment->highest & 1) != 0;
  if (!is_in_core) return !availability.extensions.empty();
  const auto number = static_cast<spv::Capability>(capability.number);
  return facts.extensions.contains_any(availability.extensions) ||
         (target.is_vulkan() ? vulkan_has_capability(number) : opencl_has_capability(*target.environment, number));
}

extern const Topic environments_topic{.rules = {&opencl_unsupported},
                                      .instruction = {on({Op::Capability}, check_capability_in_environment),
                                                      on({Op::MemoryModel}, check_models_in_environment)}};

}  // namespace spvflow
