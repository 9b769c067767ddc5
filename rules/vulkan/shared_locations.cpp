// Inputs and outputs that have a Component, and so may share a location.

#include "rules/vulkan/spec_only.h"

namespace spvflow {
namespace {

const DiagnosticCode component_of_nested_input{rule::vulkan_spec_only, "component-of-nested-input",
                                               "VUID-StandaloneSpirv-Execution-10584"};
const DiagnosticCode component_of_nested_output{rule::vulkan_spec_only, "component-of-nested-output",
                                                "VUID-StandaloneSpirv-Execution-10585"};
const DiagnosticCode interpolations_differ{rule::vulkan_spec_only, "interpolations-differ",
                                           "VUID-StandaloneSpirv-Input-10604"};

// Without the array that has an element for each vertex or primitive.
Type type_for_one_vertex(const Model& model, const Shader& shader, const Global& global) {
  const Stages arrayed = global.storage == spv::StorageClass::Input ? stage::tessellation | stage::geometry
                                                                    : stage::tessellation_control | stage::meshes;
  const bool is_arrayed = (shader.stage & arrayed) || model.has_decoration(global.id(), spv::Decoration::PerVertexKHR);
  return is_arrayed && global.held.is_array() ? global.held.inner() : global.held;
}

void check_nested_component(const DeclarationsContext& context, const Shader& shader, const Global& global) {
  const bool is_input = global.storage == spv::StorageClass::Input;
  const Stages exempt = is_input ? stage::tessellation_control | stage::geometry : stage::mesh_nv;
  const Type type = type_for_one_vertex(context.model, shader, global);
  if ((shader.stage & exempt) || !type.is_array() || !type.inner().is_array()) return;
  context
      .report(is_input ? component_of_nested_input : component_of_nested_output,
              span_of_decoration(context, global.id(), std::nullopt, spv::Decoration::Component),
              "{} is an array of arrays, so as an {} of {} it has no Component", context.model.name(global.id()),
              global.storage_name(), shader.describe(context.model))
      .tolerate();
}

// False if they differ.
bool check_same_interpolation(const DeclarationsContext& context, Id first, Id second, uint64_t location) {
  using enum spv::Decoration;
  const Model& model = context.model;
  for (const spv::Decoration kind : {Flat, NoPerspective, Sample, Centroid, PerVertexKHR}) {
    const bool first_has_it = model.has_decoration(first, kind);
    if (first_has_it == model.has_decoration(second, kind)) continue;
    const auto [with, without] = first_has_it ? std::pair(first, second) : std::pair(second, first);
    context
        .report(interpolations_differ, span_of_decoration(context, with, std::nullopt, kind),
                "{} has {} and {} does not, but they share location {}, which is interpolated as one", model.name(with),
                enumerant_name(kind), model.name(without), location)
        .note_definition(without, "declared here")
        .tolerate();
    return false;
  }
  return true;
}

void check_interpolations(const DeclarationsContext& context, const Shader& shader) {
  constexpr uint64_t most_elements = 64;  // more locations than devices have
  const Model& model = context.model;
  std::map<uint64_t, Id> owners;
  for (const Operand listed : shader.entry.interface()) {
    const Global* global = context.declarations.global(listed.id());
    const std::optional<uint32_t> first = model.decoration_value(listed.id(), spv::Decoration::Location);
    if (!global || !first || global->storage != spv::StorageClass::Input) continue;
    const Type type = type_for_one_vertex(model, shader, *global);
    const uint64_t elements = type.op() == Op::TypeArray ? model.constant(type.length_id()).bits().value_or(1) : 1;
    for (uint64_t location = *first; location < *first + std::min(elements, most_elements); ++location)
      if (!check_same_interpolation(context, owners.try_emplace(location, global->id()).first->second, global->id(),
                                    location))
        break;
  }
}

}  // namespace

void check_shared_locations(const DeclarationsContext& context) {
  for (const Shader& shader : context.declarations.shaders) {
    if (!(shader.stage & (stage::classic | stage::meshes))) continue;
    bool has_components = false;
    for (const Operand listed : shader.entry.interface()) {
      if (!context.model.has_decoration(listed.id(), spv::Decoration::Component)) continue;
      has_components = true;
      if (const Global* global = context.declarations.global(listed.id()); global && global->is_input_or_output())
        check_nested_component(context, shader, *global);
    }
    if (has_components && shader.stage == stage::fragment) check_interpolations(context, shader);
  }
}

}  // namespace spvflow
