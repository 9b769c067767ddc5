#include "rules/core/call_chains.h"
#include "rules/core/topic.h"
#include "rules/requirements/environments.h"

namespace spvflow {
namespace {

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

const DiagnosticCode vulkan_nested_runtime_array{rule::vulkan_unsupported, "nested-runtime-array",
                                                 "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680"};
const DiagnosticCode vulkan_inner_runtime_array{rule::vulkan_unsupported, "runtime-array-not-last",
                                                "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680"};
const DiagnosticCode vulkan_image_of_unknown_use{rule::vulkan_unsupported, "image-use",
                                                 "VUID-StandaloneSpirv-OpTypeImage-04657"};
const DiagnosticCode vulkan_glsl_layout{rule::vulkan_unsupported, "glsl-layout",
                                        "VUID-StandaloneSpirv-GLSLShared-04669"};
const DiagnosticCode vulkan_lacks_storage{rule::vulkan_unsupported, "storage-class", "VUID-StandaloneSpirv-None-04643"};
const DiagnosticCode vulkan_lacks_initializer{rule::vulkan_unsupported, "initializer",
                                              "VUID-StandaloneSpirv-OpVariable-04651"};
const DiagnosticCode vulkan_workgroup_initializer{rule::vulkan_unsupported, "workgroup-initializer",
                                                  "VUID-StandaloneSpirv-OpVariable-04734"};
const DiagnosticCode vulkan_call_cycle{vulkan_recursion, "cycle", "VUID-StandaloneSpirv-None-04634"};

void check_type_in_vulkan(const Context& context, Inst inst) {
  const Type type = context.model.type(inst.result());
  const auto refuse = [&](const DiagnosticCode& code, std::string_view why) {
    context.report(code, head_span(inst), "{} {}", context.model.name(type.id()), why);
  };
  if (type.is_array() && type.inner().op() == Op::TypeRuntimeArray)
    refuse(vulkan_nested_runtime_array, "is an array of runtime arrays");
  if (type.op() == Op::TypeImage && type.image().sampled == 0)
    refuse(vulkan_image_of_unknown_use, "must say whether it is sampled, 1, or for storage, 2");
  if (type.op() != Op::TypeStruct || !type.holds(holding::runtime_array)) return;
  for (size_t i = 0; i + 1 < type.member_count(); ++i)
    if (context.model.type(type.member_id(i)).op() == Op::TypeRuntimeArray)
      return refuse(vulkan_inner_runtime_array, "has a runtime array that is not its last member");
}

void check_glsl_layout_in_vulkan(const Context& context, Inst inst) {
  const Operand kind = Decorate{inst}.decoration();
  if (names(kind, spv::Decoration::GLSLShared) || names(kind, spv::Decoration::GLSLPacked))
    context.report(vulkan_glsl_layout, kind, "Vulkan does not have the decoration {}", text_of(kind));
}

// The other storage classes that Vulkan lacks need a capability that it lacks too.
void check_storage_class_in_vulkan(const Context& context, Inst pointer) {
  using enum spv::StorageClass;
  const Operand storage{pointer, 0};
  if (is_one_of(storage.as<spv::StorageClass>().value_or(Max), CrossWorkgroup, CodeSectionINTEL, DeviceOnlyINTEL,
                HostOnlyINTEL))
    context.report(vulkan_lacks_storage, storage, "Vulkan does not have the storage class {}", text_of(storage));
}

void check_features(const DeclarationsContext& context) {
  for (const Global& global : context.declarations.globals) {
    using enum spv::StorageClass;
    const Operand initializer = Variable{global.inst}.initializer();
    if (initializer && global.storage != Output && global.storage != Private && global.storage != Workgroup) {
      context.report(vulkan_lacks_initializer, initializer, "a variable in {} has no initializer in Vulkan",
                     global.storage_name());
    } else if (const Defined value = context.model.definition(initializer.id());
               global.storage == Workgroup && value.sound() && value.op() != Op::ConstantNull) {
      context.report(vulkan_workgroup_initializer, initializer,
                     "a variable in Workgroup can only start as an OpConstantNull");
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
        context.report(vulkan_call_cycle, chains.first_use(caller, callee), "{}, and Vulkan has no recursion",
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

extern const Topic vulkan_features_topic{
    .rules = {&rule::vulkan_unsupported, &vulkan_recursion},
    .instruction = {on({Op::TypeArray, Op::TypeRuntimeArray, Op::TypeStruct, Op::TypeImage}, check_type_in_vulkan,
                       Needs::SoundText)
                        .only(in_vulkan),
                    on({Op::Decorate}, check_glsl_layout_in_vulkan, Needs::SoundText).only(in_vulkan),
                    on({Op::TypePointer, Op::TypeUntypedPointerKHR}, check_storage_class_in_vulkan, Needs::SoundText)
                        .only(in_vulkan)},
    .module = {check_vulkan_features}};

}  // namespace spvflow
