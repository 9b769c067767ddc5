#include <set>

#include "rules/core/declaration_fixes.h"
#include "rules/core/type_words.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const Rule vulkan_resource{
    "vulkan-resource", Severity::Error, "A buffer, image or sampler that a pipeline could not bind.",
    "A buffer is a struct decorated with Block, and each resource, used or not, has a DescriptorSet and a Binding.",
    R"(
; With --target-env vulkan1.0
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main"
            OpDecorate %nearest DescriptorSet 0
    %void = OpTypeVoid
      %fn = OpTypeFunction %void
 %sampler = OpTypeSampler
 %pointer = OpTypePointer UniformConstant %sampler
 %nearest = OpVariable %pointer UniformConstant
    %main = OpFunction %void None %fn
   %entry = OpLabel
  %loaded = OpLoad %sampler %nearest
            OpReturn
            OpFunctionEnd)"};

const DiagnosticCode resource_not_opaque{vulkan_resource, "not-opaque", "VUID-StandaloneSpirv-UniformConstant-04655"};
const DiagnosticCode buffer_not_struct{vulkan_resource, "buffer-not-a-struct", "VUID-StandaloneSpirv-Uniform-06807"};
const DiagnosticCode push_constant_not_struct{vulkan_resource, "push-constant-not-a-struct",
                                              "VUID-StandaloneSpirv-PushConstant-06808"};
const DiagnosticCode uniform_without_block{vulkan_resource, "uniform-without-block",
                                           "VUID-StandaloneSpirv-Uniform-06676"};
const DiagnosticCode buffer_without_block{vulkan_resource, "buffer-without-block",
                                          "VUID-StandaloneSpirv-PushConstant-06675"};
const DiagnosticCode resource_not_bound{vulkan_resource, "not-bound", "VUID-StandaloneSpirv-UniformConstant-06677"};
const DiagnosticCode runtime_array_misplaced{vulkan_resource, "runtime-array",
                                             "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680"};
const DiagnosticCode runtime_array_outside_block{vulkan_resource, "runtime-array-outside-block",
                                                 "VUID-StandaloneSpirv-OpTypeRuntimeArray-04680"};
const DiagnosticCode push_constants_twice{vulkan_resource, "two-push-constant-blocks",
                                          "VUID-StandaloneSpirv-OpEntryPoint-06674"};
const DiagnosticCode tile_image_of_other_type{vulkan_resource, "not-a-tile-image", "VUID-StandaloneSpirv-None-08724"};
const DiagnosticCode tile_image_without_location{vulkan_resource, "tile-image-without-location",
                                                 "VUID-StandaloneSpirv-TileImageEXT-08723"};
const DiagnosticCode tile_attachment_dimension{vulkan_resource, "tile-attachment-dimension",
                                               "VUID-StandaloneSpirv-OpTypeImage-10693"};
const DiagnosticCode tile_attachment_use{vulkan_resource, "tile-attachment-use"};
const DiagnosticCode push_constants_listed_twice{vulkan_resource, "two-push-constant-blocks-listed",
                                                 "VUID-StandaloneSpirv-OpVariable-06673"};

void check_tile_attachment(const DeclarationsContext& context, const Global& global) {
  if (global.held.op() != Op::TypeImage) return;
  const Image image = global.held.image();
  if (image.dimension != spv::Dim::Dim2D)
    context
        .report(tile_attachment_dimension, head_span(global.inst), "a tile attachment is a 2D image, but {} is {}",
                context.model.name(global.id()), global.held.dimension_name())
        .note_definition(global.held.id(), "its type is declared here");
  else if (image.sampled == 0 && !context.target.is_vulkan())  // Vulkan asks this of every image
    context
        .report(tile_attachment_use, head_span(global.inst),
                "{} is a tile attachment, so its type must say whether it is sampled, 1, or for storage, 2",
                context.model.name(global.id()))
        .note_definition(global.held.id(), "its type is declared here");
}

void check_tile_image_variable(const DeclarationsContext& context, const Global& global) {
  const Type image = global.held.without_arrays();
  if (image && (image.op() != Op::TypeImage || image.image().dimension != spv::Dim::TileImageDataEXT))
    context.report(tile_image_of_other_type, head_span(global.inst),
                   "a variable in TileImageEXT holds an image of the dimension TileImageDataEXT, but {} holds {}",
                   context.model.name(global.id()), type_in_words(context.model, image.id()));
  else if (context.target.is_vulkan() && context.declarations.complete &&
           !context.model.has_decoration(global.id(), spv::Decoration::Location))
    context
        .report(tile_image_without_location, head_span(global.inst),
                "{} is a tile image, so it needs the Location of its attachment", context.model.name(global.id()))
        .needs_every_id()
        .may_follow_from(Cause(spv::Decoration::Location));
}

void check_resource_type(const DeclarationsContext& context, const Global& global, std::set<Id>& reported) {
  using enum spv::StorageClass;
  const Model& model = context.model;
  const bool is_buffer = global.storage == Uniform || global.storage == StorageBuffer || global.storage == PushConstant;
  const Type type = global.held.is_array() && global.storage != PushConstant ? global.held.inner() : global.held;
  // Most types of extensions are descriptors, or have a rule of their own.
  const bool may_be_descriptor =
      type.op() > Op::TypePipe && !is_one_of(type.op(), Op::TypeRayQueryKHR, Op::TypeVectorIdEXT);
  if (!type || (may_be_descriptor && !is_buffer) || is_any_heap(model, global.id())) return;
  const auto refuse = [&](std::string_view wanted, const DiagnosticCode& code) {
    context
        .report(code, head_span(global.inst), "a variable in {} holds {}, but {} holds {}", global.storage_name(),
                wanted, model.name(global.id()), type_in_words(model, global.held.id()))
        .note_definition(global.held.id(), "declared here")
        .may_follow_from({Cause::Kind::Decorations, global.id()});
  };
  if (global.storage == UniformConstant && !type.is_image_or_sampler())
    refuse("an image, a sampler or the like", resource_not_opaque);
  if (!is_buffer) return;
  if (type.op() != Op::TypeStruct)
    return refuse("a struct", global.storage == PushConstant ? push_constant_not_struct : buffer_not_struct);
  if (model.has_decoration(type.id(), spv::Decoration::Block) ||
      (global.storage == Uniform && model.has_decoration(type.id(), spv::Decoration::BufferBlock)))
    return;
  if (!context.declarations.complete || !reported.insert(type.id()).second) return;
  Finding& finding = context.report(global.storage == Uniform ? uniform_without_block : buffer_without_block,
                                    head_span(context.module.definition(type.id()).inst()),
                                    "{} is the type of the {} variable {}, so it needs the decoration Block",
                                    model.name(type.id()), global.storage_name(), model.name(global.id()));
  finding.note_definition(global.id(), "the variable is declared here")
      .fix(adding(fmt::format("OpDecorate {} Block", model.name(type.id()))))
      .needs_every_id();
  finding.blames({Cause::Kind::Decorations, type.id()}).explains_earlier = true;
  finding.may_follow_from(Cause(spv::Decoration::Block)).may_follow_from(Cause(spv::Decoration::BufferBlock));
  // spirv-val takes a member's decoration for the struct's own.
  for (size_t i = 0; i < type.member_count(); ++i)
    if (const Type member = model.type(type.member_id(i));
        member.op() == Op::TypeStruct && member.holds(holding::block))
      return finding.tolerate();
}

void check_bindings(const DeclarationsContext& context) {
  using enum spv::StorageClass;
  const Model& model = context.model;
  uint32_t free_binding = 0;
  for (const Global& global : context.declarations.globals)
    if (const std::optional<uint32_t> binding = model.decoration_value(global.id(), spv::Decoration::Binding))
      free_binding = std::max(free_binding, *binding + 1);
  for (const Global& global : context.declarations.globals) {
    if ((global.storage != TileAttachmentQCOM &&
         !(context.target.is_vulkan() && is_one_of(global.storage, Uniform, StorageBuffer, UniformConstant))) ||
        is_any_heap(model, global.id()))
      continue;
    // It may be meant as a heap, and has an error of its own.
    if (global.inst.op() == Op::UntypedVariableKHR && !data_type_of(model, global.inst)) continue;
    std::vector<spv::Decoration> kinds;
    for (const spv::Decoration kind : {spv::Decoration::DescriptorSet, spv::Decoration::Binding})
      if (!model.has_decoration(global.id(), kind)) kinds.push_back(kind);
    if (kinds.empty()) continue;
    const std::string name = model.name(global.id());
    std::vector<std::string_view> lacking;
    std::vector<std::string> added;
    for (const spv::Decoration kind : kinds)
      added.push_back(fmt::format("OpDecorate {} {} {}", name, lacking.emplace_back(enumerant_name(kind)),
                                  kind == spv::Decoration::Binding ? free_binding++ : 0));
    Finding& finding =
        context
            .report(resource_not_bound, head_span(global.inst), "{} is a resource in {}, so it needs a {}", name,
                    global.storage_name(), fmt::join(lacking, " and a "))
            .fix([added](Fixer& fixer) {
              Patch& patch = fixer.offer(fmt::format("Add {}", fmt::join(added, " and ")), Safety::Unsafe);
              for (const std::string& decoration : added) add_declaration(patch, decoration);
            });
    finding.needs_every_id();
    if (model.has_decoration(global.id(), spv::Decoration::BuiltIn))
      finding.may_follow_from({Cause::Kind::Decorations, global.id()});
    if (global.storage == TileAttachmentQCOM) finding.cite("VUID-StandaloneSpirv-TileAttachmentQCOM-10695");
    for (const spv::Decoration kind : kinds) finding.may_follow_from(Cause(kind));
  }
}

bool ends_in_runtime_array(const Model& model, Type type) {
  return type.op() == Op::TypeStruct && type.member_count() > 0 &&
         model.type(type.member_id(type.member_count() - 1)).op() == Op::TypeRuntimeArray;
}

// A runtime array ends a storage buffer, or is an array of descriptors.
void check_runtime_array(const DeclarationsContext& context, const Global& global) {
  using enum spv::StorageClass;
  const Model& model = context.model;
  const Type held = global.held;
  const auto refuse = [&](std::string_view why) -> Finding& {
    return context.report(runtime_array_misplaced, head_span(global.inst), "{} {}", model.name(global.id()), why);
  };
  const bool is_untyped_workgroup = global.storage == Workgroup && global.inst.op() == Op::UntypedVariableKHR;
  if (global.storage > StorageBuffer || !context.declarations.complete) return;
  if (held.op() == Op::TypeRuntimeArray) {
    if (global.storage != Uniform && global.storage != StorageBuffer && global.storage != UniformConstant) {
      refuse(fmt::format("is in {}, so its array needs a length", global.storage_name()));
    } else if (!context.facts.declares(spv::Capability::RuntimeDescriptorArray) &&
               !context.facts.declares(spv::Capability::DescriptorHeapEXT)) {
      refuse("is an array of descriptors with no length, which needs the capability RuntimeDescriptorArray")
          .fix(adding("OpCapability RuntimeDescriptorArray"));
    }
  } else if (global.storage != StorageBuffer && global.storage != Uniform && !is_untyped_workgroup &&
             ends_in_runtime_array(model, held)) {
    refuse(fmt::format("is in {}, so it cannot end in a runtime array", global.storage_name()));
  }
}

void check_local_runtime_array(const Context& context, Inst variable) {
  const Type held = data_type_of(context.model, variable);
  if (held.op() == Op::TypeRuntimeArray || ends_in_runtime_array(context.model, held))
    context.report(runtime_array_misplaced, head_span(variable), "{} is in Function, so {}",
                   context.name(variable.result()),
                   held.is_array() ? "its array needs a length" : "it cannot end in a runtime array");
}

bool in_vulkan_functions(const Context& context) {
  return context.section.is_function() && in_vulkan(context) && in_whole_modules(context);
}

void check_struct_with_runtime_array(const Context& context, Inst inst) {
  const Type type = context.model.type(inst.result());
  if (!type.holds(holding::runtime_array) || !context.target.is_vulkan() || !context.facts.is_whole() ||
      is_block_struct(context.model, type) || !ends_in_runtime_array(context.model, type))
    return;
  const std::string name = context.name(type.id());
  context
      .report(runtime_array_outside_block, head_span(inst),
              "{} ends in a runtime array, so it needs the decoration Block", name)
      .fix(adding(fmt::format("OpDecorate {} Block", name)))
      .needs_every_id()
      .may_follow_from({Cause::Kind::Decorations, type.id()})
      .may_follow_from(Cause(spv::Decoration::Block))
      .may_follow_from(Cause(spv::Decoration::BufferBlock));
}

// Before SPIR-V 1.4 an interface lists no push constants at all, which is another check's error.
void check_listed_push_constants(const DeclarationsContext& context, const Shader& shader) {
  constexpr MinorVersion lists_every_global = 4;
  if (!context.target.may_be(from_version(lists_every_global))) return;
  Id first;
  for (const Operand listed : shader.entry.interface()) {
    const Global* global = context.declarations.global(listed.id());
    if (!global || global->storage != spv::StorageClass::PushConstant || listed.id() == first) continue;
    if (first) {
      context.report(push_constants_listed_twice, listed,
                     "{} lists {} and {}, but has only one block of push constants", shader.describe(context.model),
                     context.model.name(first), context.model.name(listed.id()));
      return;
    }
    first = listed.id();
  }
}

void check_push_constants(const DeclarationsContext& context, const Shader& shader) {
  if (context.facts.declares(spv::Capability::PushConstantBanksNV)) return;
  std::vector<const Global*> blocks;
  for (const auto& [id, user] : shader.used)
    if (const Global* global = context.declarations.global(id); global->storage == spv::StorageClass::PushConstant)
      blocks.push_back(global);
  if (blocks.size() < 2) return check_listed_push_constants(context, shader);
  std::ranges::sort(blocks);
  context
      .report(push_constants_twice, head_span(blocks[1]->inst),
              "{} uses {} and {}, but has only one block of push constants", shader.describe(context.model),
              context.model.name(blocks[0]->id()), context.model.name(blocks[1]->id()))
      .note_definition(blocks[0]->id(), "declared here");
}

void check_resources(const DeclarationsContext& context) {
  // spirv-val holds tile images and attachments to their rules under any environment.
  for (const Global& global : context.declarations.globals) {
    if (global.storage == spv::StorageClass::TileImageEXT) check_tile_image_variable(context, global);
    if (global.storage == spv::StorageClass::TileAttachmentQCOM) check_tile_attachment(context, global);
  }
  if (context.declarations.complete &&
      (context.target.is_vulkan() || context.facts.declares(spv::Capability::TileShadingQCOM)))
    check_bindings(context);
  if (!context.target.is_vulkan()) return;
  std::set<Id> without_block;
  for (Global global : context.declarations.globals) {
    if (!global.held) global.held = data_type_of(context.model, global.inst);
    check_resource_type(context, global, without_block);
    check_runtime_array(context, global);
  }
  for (const Shader& shader : context.declarations.shaders) check_push_constants(context, shader);
}

}  // namespace

extern const Topic vulkan_resources_topic{
    .rules = {&vulkan_resource},
    .instruction = {on({Op::TypeStruct}, check_struct_with_runtime_array),
                    on(trait::variable, check_local_runtime_array).only(in_vulkan_functions)},
    .module = {check_resources}};

}  // namespace spvflow
