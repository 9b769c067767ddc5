#include "rules/core/call_chains.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const Rule vulkan_unsupported{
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

const Rule vulkan_recursion{"vulkan-recursion", Severity::Error,
                            "A function that an entry point reaches, and that leads back to itself.",
                            "A shader has no stack.", R"(
; With --target-env vulkan1.2
  %main = OpFunction %void None %fn
 %entry = OpLabel
  %done = OpFunctionCall %void %helper
          OpReturn
          OpFunctionEnd
%helper = OpFunction %void None %fn
 %start = OpLabel
 %again = OpFunctionCall %void %helper
          OpReturn
          OpFunctionEnd)"};

void check_type_in_vulkan(const DeclarationsContext& context, Inst inst) {
  const Type type = context.model.type(inst.result());
  const auto refuse = [&](std::string_view why) {
    context.report(vulkan_unsupported, head_span(inst), "{} {}", context.model.name(type.id()), why);
  };
  if (type.is_array() && type.inner().op() == Op::TypeRuntimeArray)
    refuse("is an array of runtime arrays (VUID-StandaloneSpirv-OpTypeRuntimeArray-04680)");
  if (type.op() == Op::TypeImage && type.image().sampled == 0)
    refuse("must say whether it is sampled, 1, or for storage, 2 (VUID-StandaloneSpirv-OpTypeImage-04657)");
  for (size_t i = 0; type.op() == Op::TypeStruct && i + 1 < type.member_count(); ++i)
    if (context.model.type(type.member_id(i)).op() == Op::TypeRuntimeArray)
      return refuse("has a runtime array that is not its last member (VUID-StandaloneSpirv-OpTypeRuntimeArray-04680)");
}

bool is_for_kernels(std::optional<spv::Capability> capability) {
  using enum spv::Capability;
  return is_one_of(capability, Kernel, Addresses, Linkage, Vector16, Float16Buffer, ImageBasic, ImageReadWrite,
                   ImageMipmap, Pipes, DeviceEnqueue, LiteralSampler, GenericPointer, NamedBarrier, SampledRect,
                   ImageRect, PipeStorage, SubgroupDispatch);
}

void check_features(const DeclarationsContext& context) {
  for (const Inst inst : context.declarations.section.code) {
    if (!inst.sound()) continue;
    if (inst.is(trait::type)) check_type_in_vulkan(context, inst);
    if (const Operand capability = Capability{inst}.capability();
        inst.op() == Op::Capability && is_for_kernels(capability.as<spv::Capability>())) {
      Finding& finding =
          context.report(vulkan_unsupported, capability, "Vulkan does not have the capability {}", text_of(capability));
      // spirv-val has no list of capabilities for it.
      if (context.target.environment->name == "vulkan1.1spv1.4") finding.tolerate();
    }
    if (const Operand kind = Decorate{inst}.decoration();
        inst.op() == Op::Decorate &&
        (names(kind, spv::Decoration::GLSLShared) || names(kind, spv::Decoration::GLSLPacked)))
      context.report(vulkan_unsupported, kind,
                     "Vulkan does not have the decoration {} (VUID-StandaloneSpirv-GLSLShared-04669)", text_of(kind));
  }
  for (const Global& global : context.declarations.globals) {
    using enum spv::StorageClass;
    const Operand initializer = Variable{global.inst}.initializer();
    if (global.storage == CrossWorkgroup || global.storage == AtomicCounter) {
      context.report(vulkan_unsupported, head_span(global.inst),
                     "Vulkan does not have the storage class {} (VUID-StandaloneSpirv-None-04643)",
                     global.storage_name());
    } else if (initializer && global.storage != Output && global.storage != Private && global.storage != Workgroup) {
      context.report(vulkan_unsupported, initializer,
                     "a variable in {} has no initializer in Vulkan (VUID-StandaloneSpirv-OpVariable-04651)",
                     global.storage_name());
    } else if (const Defined value = context.model.definition(initializer.id());
               global.storage == Workgroup && value.sound() && value.op() != Op::ConstantNull) {
      context.report(
          vulkan_unsupported, initializer,
          "a variable in Workgroup can only start as an OpConstantNull (VUID-StandaloneSpirv-OpVariable-04734)");
    }
  }
}

void check_recursion(const DeclarationsContext& context) {
  CallChains chains(context);
  CallGraph::Visited visited;
  for (const Shader& shader : context.declarations.shaders) {
    const auto [caller, callee] = context.calls.recursive_call(shader.entry.function().id(), visited);
    if (!caller || !context.module.definition(caller).reliable()) continue;
    Finding& finding =
        context.report(vulkan_recursion, chains.first_use(caller, callee),
                       "{}, and Vulkan has no recursion (VUID-StandaloneSpirv-None-04634)",
                       caller == callee ? fmt::format("{} calls itself", context.model.name(caller))
                                        : fmt::format("{0} calls {1}, which leads back to {0}",
                                                      context.model.name(caller), context.model.name(callee)));
    chains.note(finding, shader, caller);
    finding.once_for({Cause::Kind::Recursion, caller, callee.value});
  }
}

void check_vulkan_features(const DeclarationsContext& context) {
  if (!context.target.is_vulkan()) return;
  check_features(context);
  check_recursion(context);
}

}  // namespace

extern const Topic vulkan_features_topic{.rules = {&vulkan_unsupported, &vulkan_recursion},
                                         .module = {check_vulkan_features}};

}  // namespace spvflow
