// What Vulkan forbids, but compilers emit.

#include "rules/core/topic.h"

namespace spvflow {
namespace {

const Rule vulkan_formality{
    "vulkan-formality", Severity::Hint, "What Vulkan forbids, but compilers emit and spirv-val lets through.",
    "An array of descriptors takes only constant indices unless a capability says otherwise, and an array whose length "
    "is a specialization constant does not belong inside a buffer or an interface.",
    R"(
; With --target-env vulkan1.2
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %index %samplers
            OpDecorate %index Location 0
            OpDecorate %samplers DescriptorSet 0
            OpDecorate %samplers Binding 0
    %void = OpTypeVoid
      %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
     %two = OpConstant %uint 2
 %sampler = OpTypeSampler
   %array = OpTypeArray %sampler %two
  %to_all = OpTypePointer UniformConstant %array
  %to_one = OpTypePointer UniformConstant %sampler
   %input = OpTypePointer Input %uint
   %index = OpVariable %input Input
%samplers = OpVariable %to_all UniformConstant
    %main = OpFunction %void None %fn
   %entry = OpLabel
       %i = OpLoad %uint %index
  %chosen = OpAccessChain %to_one %samplers %i
  %loaded = OpLoad %sampler %chosen
            OpReturn
            OpFunctionEnd)"};

const DiagnosticCode undeclared_dynamic_index{vulkan_formality, "dynamic-index"};
const DiagnosticCode specialized_array_within{vulkan_formality, "specialized-array",
                                              "VUID-StandaloneSpirv-Function-04681"};

struct DynamicIndexing {
  spv::Capability capability;
  std::string_view vuid;
};

std::optional<DynamicIndexing> indexing_of_image(const Image& image) {
  using enum spv::Capability;
  const bool is_storage = image.sampled == Image::for_storage;
  if (image.dimension == spv::Dim::SubpassData)
    return {{InputAttachmentArrayDynamicIndexing, "VUID-StandaloneSpirv-InputAttachmentArrayDynamicIndexing-10131"}};
  if (image.dimension == spv::Dim::Buffer && is_storage)
    return {
        {StorageTexelBufferArrayDynamicIndexing, "VUID-StandaloneSpirv-StorageTexelBufferArrayDynamicIndexing-10133"}};
  if (image.dimension == spv::Dim::Buffer)
    return {
        {UniformTexelBufferArrayDynamicIndexing, "VUID-StandaloneSpirv-UniformTexelBufferArrayDynamicIndexing-10132"}};
  if (is_storage)
    return {{StorageImageArrayDynamicIndexing, "VUID-StandaloneSpirv-StorageImageArrayDynamicIndexing-10130"}};
  return std::nullopt;
}

// None unless it points to an array of descriptors that needs a capability.
std::optional<DynamicIndexing> indexing_through(const Model& model, Type pointer) {
  using enum spv::Capability;
  using Storage = spv::StorageClass;
  if (pointer.op() != Op::TypePointer || !pointer.inner().is_array()) return std::nullopt;
  const Storage storage = pointer.storage_class();
  const Type element = pointer.inner().inner();
  if (storage == Storage::UniformConstant && element.is_image_or_sampler()) {
    const Type image = element.op() == Op::TypeSampledImage ? element.inner() : element;
    return (image.op() == Op::TypeImage ? indexing_of_image(image.image()) : std::nullopt)
        .value_or(DynamicIndexing{SampledImageArrayDynamicIndexing,
                                  "VUID-StandaloneSpirv-SampledImageArrayDynamicIndexing-10128"});
  }
  if (storage == Storage::StorageBuffer || model.has_decoration(element.id(), spv::Decoration::BufferBlock))
    return {{StorageBufferArrayDynamicIndexing, "VUID-StandaloneSpirv-StorageBufferArrayDynamicIndexing-10129"}};
  if (storage == Storage::Uniform)
    return {{UniformBufferArrayDynamicIndexing, "VUID-StandaloneSpirv-UniformBufferArrayDynamicIndexing-10127"}};
  return std::nullopt;
}

void check_descriptor_index(const Context& context, Inst chain) {
  const Model& model = context.model;
  const Id base = AccessChain{chain}.base().id();
  const Operand index{chain, 2};
  if (!index || model.definition(base).op() != Op::Variable || model.definition(index.id()).is(trait::constant)) return;
  const std::optional<DynamicIndexing> needed = indexing_through(model, model.type_of(base));
  if (!needed || context.facts.declares(needed->capability)) return;
  const std::string_view capability = enumerant_name(needed->capability);
  context
      .report(undeclared_dynamic_index, index,
              "{} is not a constant, so as an index into {} it needs the capability {}; spirv-val lets this through",
              context.name(index.id()), context.name(base), capability)
      .cite(std::string(needed->vuid))
      .once_for({Cause::Kind::Capability, capability});
}

bool in_whole_vulkan_modules(const Context& context) { return in_vulkan(context) && in_whole_modules(context); }

// For each type that is or holds an array whose length is a specialization constant, the innermost such array.
std::map<Id, Id> specialized_arrays(const DeclarationsContext& context) {
  std::map<Id, Id> arrays;
  for (const Inst inst : context.declarations.section.code.having(trait::type)) {
    if (!is_one_of(inst.op(), Op::TypeArray, Op::TypeRuntimeArray, Op::TypeStruct)) continue;
    for (const Id part : inst.operand_ids())
      if (const auto held = arrays.find(part); held != arrays.end()) arrays.emplace(inst.result(), held->second);
    if (inst.op() == Op::TypeArray &&
        is_one_of(context.model.definition(inst.id(1)).op(), Op::SpecConstant, Op::SpecConstantOp))
      arrays.emplace(inst.result(), inst.result());
  }
  return arrays;
}

void check_specialized_arrays(const DeclarationsContext& context) {
  using enum spv::StorageClass;
  if (!context.target.is_vulkan()) return;
  const Model& model = context.model;
  const std::map<Id, Id> arrays = specialized_arrays(context);
  for (const Global& global : context.declarations.globals) {
    const auto found = arrays.find(global.held.id());
    if (found == arrays.end() || found->second == global.held.id() || global.storage == Private ||
        (global.storage == Workgroup && !global.held.holds(holding::block)) ||
        (global.is_input_or_output() && global.held.is_array() && found->second == global.held.inner_id()))
      continue;
    context
        .report(specialized_array_within, head_span(global.inst),
                "{} is in {}, so it cannot hold {}, whose length is a specialization constant; spirv-val lets this "
                "through",
                model.name(global.id()), global.storage_name(), model.name(found->second))
        .note_definition(found->second, "declared here");
  }
}

}  // namespace

extern const Topic vulkan_formalities_topic{
    .rules = {&vulkan_formality},
    .instruction =
        {on({Op::AccessChain, Op::InBoundsAccessChain}, check_descriptor_index).only(in_whole_vulkan_modules)},
    .module = {check_specialized_arrays}};

}  // namespace spvflow
