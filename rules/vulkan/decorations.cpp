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

const DiagnosticCode location_storage_code{vulkan_decoration, "location-storage",
                                           "VUID-StandaloneSpirv-Location-06672"};
const DiagnosticCode interpolation_storage_code{vulkan_decoration, "interpolation-storage",
                                                "VUID-StandaloneSpirv-Flat-04670"};
const DiagnosticCode binding_storage_code{vulkan_decoration, "binding-storage",
                                          "VUID-StandaloneSpirv-DescriptorSet-06491"};
const DiagnosticCode attachment_storage_code{vulkan_decoration, "attachment-storage",
                                             "VUID-StandaloneSpirv-InputAttachmentIndex-06678"};
const DiagnosticCode per_vertex_storage_code{vulkan_decoration, "per-vertex-storage",
                                             "VUID-StandaloneSpirv-PerVertexKHR-06777"};
const DiagnosticCode component_of_composite_code{vulkan_decoration, "component-of-composite",
                                                 "VUID-StandaloneSpirv-Component-10583"};
const DiagnosticCode component_above_three_code{vulkan_decoration, "component-above-three",
                                                "VUID-StandaloneSpirv-Component-04920"};
const DiagnosticCode component_of_long_vector_code{vulkan_decoration, "component-of-long-vector",
                                                   "VUID-StandaloneSpirv-Component-07703"};
const DiagnosticCode component_odd_code{vulkan_decoration, "component-odd", "VUID-StandaloneSpirv-Component-04923"};
const DiagnosticCode component_wide_overflow_code{vulkan_decoration, "component-wide-overflow",
                                                  "VUID-StandaloneSpirv-Component-04922"};
const DiagnosticCode component_overflow_code{vulkan_decoration, "component-overflow",
                                             "VUID-StandaloneSpirv-Component-04921"};
const DiagnosticCode vertex_input_interpolated_code{vulkan_decoration, "vertex-input-interpolated",
                                                    "VUID-StandaloneSpirv-Flat-06202"};
const DiagnosticCode fragment_output_interpolated_code{vulkan_decoration, "fragment-output-interpolated",
                                                       "VUID-StandaloneSpirv-Flat-06201"};
const DiagnosticCode invariant_storage_code{vulkan_decoration, "invariant-storage",
                                            "VUID-StandaloneSpirv-Invariant-04677"};
const DiagnosticCode index_storage_code{vulkan_decoration, "index-storage"};

bool is_interpolation(spv::Decoration kind) {
  using enum spv::Decoration;
  return kind == Flat || kind == NoPerspective || kind == Sample || kind == Centroid;
}

bool has_own_locations(spv::StorageClass storage) {
  using enum spv::StorageClass;
  return is_one_of(storage, TileImageEXT, RayPayloadKHR, IncomingRayPayloadKHR, CallableDataKHR,
                   IncomingCallableDataKHR, HitAttributeKHR, ShaderRecordBufferKHR, HitObjectAttributeNV,
                   HitObjectAttributeEXT);
}

void refuse_decoration(const DeclarationsContext& context, Id target, std::optional<uint32_t> member,
                       spv::Decoration kind, std::string_view why, const DiagnosticCode& as) {
  const Decorate decorate = context.declarations.decorating(target, member, kind);
  // A group may have given it.
  const Span span = decorate.inst ? Span(decorate.decoration()) : head_span(context.module.definition(target).inst());
  Finding& finding =
      context.report(as, span, "{}{} cannot have {}: {}", member ? fmt::format("member {} of ", *member) : "",
                     context.model.name(target), enumerant_name(kind), why);
  if (decorate.inst) finding.note_definition(target, "declared here").fix(removing(decorate));
  finding.once_for({Cause::Kind::Decorations, target});
}

void check_storage_of_decoration(const Context& context, Inst inst) {
  using enum spv::Decoration;
  using Storage = spv::StorageClass;
  const Decorate decorate{inst};
  const Id target = decorate.target().id();
  const Defined definition = context.model.definition(target);
  if (!definition.is(trait::has_type) || !in_exact_text(context)) return;
  const spv::Decoration kind = decorate.kind().value_or(Max);
  const bool may_have_it = definition.is(trait::variable) ||
                           (definition.op() == Op::FunctionParameter && (is_interpolation(kind) || kind == Component));
  const Type pointer = may_have_it ? context.model.type_of(target) : Type();
  if (!pointer.is_pointer()) return;
  const Storage storage = pointer.storage_class();
  // A variable that disagrees with its type has an error already.
  if (definition.inst() && !names(Variable{definition.inst()}.storage_class(), storage)) return;
  const auto need = [&](bool holds, std::string_view owners, const DiagnosticCode& as) {
    if (holds) return;
    context
        .report(as, decorate.decoration(), "{} cannot have {}: that is for {}, and this variable is in {}",
                context.name(target), text_of(decorate.decoration()), owners, pointer.storage_class_name())
        .note_definition(target, "declared here")
        .fix(removing(decorate))
        .once_for({Cause::Kind::Decorations, target});
  };
  const bool is_interface = is_one_of(storage, Storage::Input, Storage::Output);
  // A storage class from a user's grammar may take anything.
  const bool is_unknown = enumerant_name(storage).empty();
  if (kind == Location || kind == Component)
    need(is_interface || is_unknown || (kind == Location && has_own_locations(storage)), "inputs and outputs",
         location_storage_code);
  if (is_interpolation(kind)) need(is_interface, "inputs and outputs", interpolation_storage_code);
  if (kind == Invariant) need(is_interface, "inputs and outputs", invariant_storage_code);
  if (kind == Binding || kind == DescriptorSet)
    need(is_unknown || is_one_of(storage, Storage::Uniform, Storage::StorageBuffer, Storage::UniformConstant,
                                 Storage::TileAttachmentQCOM),
         "buffers, images and samplers", binding_storage_code);
  if (kind == InputAttachmentIndex)
    need(storage == Storage::UniformConstant, "UniformConstant", attachment_storage_code);
  if (kind == PerVertexKHR) need(storage == Storage::Input, "inputs", per_vertex_storage_code);
  if (kind == Index) need(storage == Storage::Output, "outputs", index_storage_code);
}

void check_component(const DeclarationsContext& context, const Decoration& component, Type held) {
  constexpr uint32_t components = 4;
  const std::optional<uint32_t> first = component.value;
  const Type type = held.without_arrays();
  if (!first || !type) return;
  const auto refuse = [&](std::string_view why, const DiagnosticCode& as) {
    refuse_decoration(context, component.target, component.member, component.kind, why, as);
  };
  if (is_one_of(type.op(), Op::TypeStruct, Op::TypeMatrix, Op::TypeBool))
    return refuse("it holds no scalars or vectors", component_of_composite_code);
  const bool is_vector = type.op() == Op::TypeVector;
  const std::optional<NumberType> number = (is_vector ? type.inner() : type).number();
  if (!number) return;
  const bool is_wide = number->width == 64;
  const uint64_t taken = uint64_t{is_vector ? type.count() : 1} * (is_wide ? 2 : 1);
  if (*first >= components) return refuse("a location has the components 0 to 3", component_above_three_code);
  if (is_wide && taken > components) return refuse("it takes more than one location", component_of_long_vector_code);
  if (is_wide && *first % 2 != 0) return refuse("a 64-bit number starts at component 0 or 2", component_odd_code);
  if (*first + taken > components)
    refuse(fmt::format("from component {} on, its {} do not fit in the location", *first, taken),
           is_wide ? component_wide_overflow_code : component_overflow_code);
}

void check_components_of(const DeclarationsContext& context, const Global& global) {
  for (const Decoration& decoration : context.model.decorations(global.id()))
    if (decoration.kind == spv::Decoration::Component) check_component(context, decoration, global.held);
}

void check_components_of_members(const DeclarationsContext& context, Type block) {
  for (const Decoration& decoration : context.model.decorations(block.id()))
    if (decoration.kind == spv::Decoration::Component && decoration.member && *decoration.member < block.member_count())
      check_component(context, decoration, context.model.type(block.member_id(*decoration.member)));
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
          refuse_decoration(context, global->id(), {}, decoration.kind,
                            fmt::format("an {} of {} is not interpolated", is_vertex ? "input" : "output",
                                        shader.describe(context.model)),
                            is_vertex ? vertex_input_interpolated_code : fragment_output_interpolated_code);
}

void check_vulkan_decorations(const DeclarationsContext& context) {
  if (!context.target.is_vulkan()) return;
  for (const Global& global : context.declarations.globals)
    if (global.is_input_or_output()) check_components_of(context, global);
  for (const Inst structure : context.declarations.structs)
    check_components_of_members(context, context.model.type(structure.result()));
  for (const Shader& shader : context.declarations.shaders) check_interpolation_of(context, shader);
}

const DiagnosticCode layout_without_buffer{vulkan_decoration, "layout-outside-buffer",
                                           "VUID-StandaloneSpirv-None-10684"};

// A function cannot see the decoration, so there the note on the type has to do.
void note_layout_decoration(Finding& finding, const Context& context, Id laid_out) {
  for (const Inst inst : context.section.is_function() ? InstRange() : context.section.code)
    if (const Decorate decorate{inst}; Decorate::is_one(inst) && decorate.target().id() == laid_out &&
                                       lays_out(decorate.kind().value_or(spv::Decoration::Max))) {
      finding.note(decorate.decoration(), fmt::format("{} lays it out", text_of(decorate.decoration())));
      return;
    }
}

void check_variable_without_layout(const Context& context, Inst inst) {
  using enum spv::StorageClass;
  constexpr MinorVersion first_strict_version = 5;
  const Type pointer = context.model.type(inst.type());
  if (pointer.op() != Op::TypePointer || !pointer.inner().info().laid_out || !context.facts.is_whole()) return;
  const spv::StorageClass storage = pointer.storage_class();
  const bool is_shared_block =
      storage == Workgroup && context.model.has_decoration(pointer.inner_id(), spv::Decoration::Block);
  if (is_shared_block && context.facts.declares(spv::Capability::WorkgroupMemoryExplicitLayoutKHR)) return;
  Versions versions = storage == Function || storage == Private ? from_version(first_strict_version) : 0;
  if (storage == Workgroup || storage == UniformConstant) versions = every_version;
  if (!context.target.may_be(versions)) return;
  const Id laid_out = pointer.inner().info().laid_out;
  const std::span<const Decoration> decorations = context.model.decorations(laid_out);
  const auto decoration = std::ranges::find_if(decorations, lays_out, &Decoration::kind);
  if (decoration == decorations.end()) return;
  // Of an array of descriptors, spirv-val looks only for a stride.
  if (storage == UniformConstant && pointer.inner().is_array() && laid_out == pointer.inner_id() &&
      !context.model.has_decoration(laid_out, spv::Decoration::ArrayStride))
    return;
  Finding& finding =
      context.report(layout_without_buffer, head_span(inst),
                     "{} is in {}, so it cannot hold {}, which {} lays out for a buffer", context.name(inst.result()),
                     pointer.storage_class_name(), context.name(laid_out), enumerant_name(decoration->kind));
  finding.note_definition(laid_out, "declare this type again, without offsets, strides or Block");
  note_layout_decoration(finding, context, laid_out);
  // From 2026.4, spirv-val takes a block in Workgroup to be laid out, even without the capability.
  if (is_shared_block) finding.may_follow_from(Cause(spv::Capability::WorkgroupMemoryExplicitLayoutKHR)).tolerate();
  finding.versions = versions;
  finding.once_for({Cause::Kind::Layout, laid_out});
}

}  // namespace

extern const Topic vulkan_decorations_topic{
    .rules = {&vulkan_decoration},
    .instruction = {on({Op::Decorate}, check_storage_of_decoration, Needs::SoundText).only(in_vulkan),
                    on({Op::Variable}, check_variable_without_layout, Needs::SoundText).only(in_vulkan)},
    .module = {check_vulkan_decorations}};

}  // namespace spvflow
