#include <set>

#include "rules/core/declaration_fixes.h"
#include "rules/core/topic.h"
#include "rules/core/type_words.h"

namespace spvflow {
namespace {

const Rule vulkan_decoration{
    "vulkan-decoration", Severity::Error,
    "A decoration on a variable whose storage class, stage or type does not take it.",
    "Locations and interpolation are for inputs and outputs, and bindings for resources. Only memory that the host sees is laid "
    "out: a copy of a buffer's struct in a variable needs a type of its own, and OpCopyLogical.",
    R"(
; With --target-env vulkan1.2
           OpCapability Shader
           OpMemoryModel Logical GLSL450
           OpEntryPoint Vertex %main "main"
           OpDecorate %shade Location 0
   %void = OpTypeVoid
     %fn = OpTypeFunction %void
  %float = OpTypeFloat 32
%private = OpTypePointer Private %float
  %shade = OpVariable %private Private
   %main = OpFunction %void None %fn
  %entry = OpLabel
           OpReturn
           OpFunctionEnd)"};

bool is_interpolation(spv::Decoration kind) {
  using enum spv::Decoration;
  return kind == Flat || kind == NoPerspective || kind == Sample || kind == Centroid;
}

void refuse_decoration(const DeclarationsContext& context, const Global& global, spv::Decoration kind,
                       std::string_view why, std::string_view vuid) {
  const Decorate decorate = context.declarations.decorating(global.id(), {}, kind);
  if (!decorate.inst) return;
  Finding& finding =
      context.report(vulkan_decoration, decorate.decoration(), "{} cannot have {}: {} (VUID-StandaloneSpirv-{})",
                     context.model.name(global.id()), text_of(decorate.decoration()), why, vuid);
  finding.note_definition(global.id(), "declared here").fix(removing(decorate));
  finding.once_for({Cause::Kind::Decorations, global.id()});
}

void check_storage_of_decorations(const DeclarationsContext& context, const Global& global) {
  using enum spv::Decoration;
  using Storage = spv::StorageClass;
  // Extensions give their own storage classes locations and bindings.
  if (global.storage > Storage::StorageBuffer) return;
  const bool is_resource = global.storage == Storage::Uniform || global.storage == Storage::StorageBuffer ||
                           global.storage == Storage::UniformConstant;
  for (const Decoration& decoration : context.model.decorations(global.id())) {
    const spv::Decoration kind = decoration.kind;
    const auto refuse = [&](std::string_view owners, std::string_view vuid) {
      refuse_decoration(context, global, kind,
                        fmt::format("that is for {}, and this variable is in {}", owners, global.storage_name()), vuid);
    };
    if ((kind == Location || kind == Component) && !global.is_input_or_output())
      refuse("inputs and outputs", "Location-06672");
    if (is_interpolation(kind) && !global.is_input_or_output()) refuse("inputs and outputs", "Flat-04670");
    if ((kind == Binding || kind == DescriptorSet) && !is_resource)
      refuse("buffers, images and samplers", "DescriptorSet-06491");
    if (kind == InputAttachmentIndex && global.storage != Storage::UniformConstant)
      refuse("UniformConstant", "InputAttachmentIndex-06678");
  }
}

void check_component(const DeclarationsContext& context, const Global& global) {
  constexpr uint32_t components = 4;
  const std::optional<uint32_t> first = context.model.decoration_value(global.id(), spv::Decoration::Component);
  const Type type = global.held.without_arrays();
  if (!first || !type || !global.is_input_or_output()) return;
  const auto refuse = [&](std::string_view why, std::string_view vuid) {
    refuse_decoration(context, global, spv::Decoration::Component, why, vuid);
  };
  if (type.op() == Op::TypeStruct || type.op() == Op::TypeMatrix)
    return refuse("it holds no scalars or vectors", "Component-10583");
  const bool is_vector = type.op() == Op::TypeVector;
  const std::optional<NumberType> number = (is_vector ? type.inner() : type).number();
  if (!number) return;
  const bool is_wide = number->width == 64;
  const uint64_t taken = uint64_t{is_vector ? type.count() : 1} * (is_wide ? 2 : 1);
  if (*first >= components) return refuse("a location has the components 0 to 3", "Component-04920");
  if (is_wide && taken > components) return refuse("it takes more than one location", "Component-07703");
  if (is_wide && *first % 2 != 0) return refuse("a 64-bit number starts at component 0 or 2", "Component-04923");
  if (*first + taken > components)
    refuse(fmt::format("from component {} on, its {} do not fit in the location", *first, taken),
           is_wide ? "Component-04922" : "Component-04921");
}

// Nothing lies between a vertex shader and its inputs, or a fragment shader and its outputs.
void check_interpolation_of(const DeclarationsContext& context, const Shader& shader) {
  if (shader.stage != stage::vertex && shader.stage != stage::fragment) return;
  const bool is_vertex = shader.stage == stage::vertex;
  for (const Operand listed : shader.entry.interface())
    if (const Global* global = context.declarations.global(listed.id());
        global && global->storage == (is_vertex ? spv::StorageClass::Input : spv::StorageClass::Output))
      for (const Decoration& decoration : context.model.decorations(global->id()))
        if (is_interpolation(decoration.kind))
          refuse_decoration(context, *global, decoration.kind,
                            fmt::format("an {} of {} is not interpolated", is_vertex ? "input" : "output",
                                        shader.describe(context.model)),
                            is_vertex ? "Flat-06202" : "Flat-06201");
}

void check_vulkan_decorations(const DeclarationsContext& context) {
  if (!context.target.is_vulkan()) return;
  for (const Global& global : context.declarations.globals) {
    check_storage_of_decorations(context, global);
    check_component(context, global);
  }
  for (const Shader& shader : context.declarations.shaders) check_interpolation_of(context, shader);
}

const DiagnosticCode layout_without_buffer{vulkan_decoration, "layout-outside-buffer",
                                           "VUID-StandaloneSpirv-None-10684"};

void check_variable_without_layout(const Context& context, Inst inst) {
  using enum spv::StorageClass;
  constexpr MinorVersion first_strict_version = 5;
  if (!context.target.is_vulkan() || !context.facts.is_whole()) return;
  const Type pointer = context.model.type(inst.type());
  if (pointer.op() != Op::TypePointer) return;
  const spv::StorageClass storage = pointer.storage_class();
  const bool is_shared_block =
      storage == Workgroup && context.model.has_decoration(pointer.inner_id(), spv::Decoration::Block);
  if (is_shared_block && context.facts.declares(spv::Capability::WorkgroupMemoryExplicitLayoutKHR)) return;
  Versions versions = storage == Function || storage == Private ? from_version(first_strict_version) : 0;
  if (storage == Workgroup || storage == UniformConstant) versions = every_version;
  if (!context.target.may_be(versions)) return;
  const Id laid_out = pointer.inner().info().laid_out;
  if (!laid_out) return;
  Finding& finding = context.report(layout_without_buffer, head_span(inst),
                                    "{} is in {}, so it cannot hold {}, which is laid out for a buffer",
                                    context.name(inst.result()), pointer.storage_class_name(), context.name(laid_out));
  finding.note_definition(laid_out, "it has offsets, a stride or Block; declare the type again without them");
  // From 2026.4, spirv-val takes a block in Workgroup to be laid out, even without the capability.
  if (is_shared_block) finding.may_follow_from(Cause(spv::Capability::WorkgroupMemoryExplicitLayoutKHR)).tolerate();
  finding.versions = versions;
  finding.once_for({Cause::Kind::Layout, laid_out});
}

}  // namespace

extern const Topic vulkan_decorations_topic{
    .rules = {&vulkan_decoration},
    .instruction = {on({Op::Variable}, check_variable_without_layout, Needs::SoundText)},
    .module = {check_vulkan_decorations}};

}  // namespace spvflow
