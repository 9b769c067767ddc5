// The outputs that choose viewports, and those that NVIDIA gives each view.

#include "rules/vulkan/spec_only.h"

namespace spvflow {
namespace {

const DiagnosticCode relative_not_layer{rule::vulkan_spec_only, "viewport-relative-target",
                                        "VUID-StandaloneSpirv-ViewportRelativeNV-04672"};
const DiagnosticCode relative_to_nothing{rule::vulkan_spec_only, "viewport-relative-alone",
                                         "VUID-StandaloneSpirv-ViewportRelativeNV-04673"};
const DiagnosticCode viewport_chosen_twice{rule::vulkan_spec_only, "viewport-index-and-mask",
                                           "VUID-StandaloneSpirv-ViewportMaskNV-04674"};
const DiagnosticCode view_not_constant{rule::vulkan_spec_only, "view-not-constant"};

bool has_viewport_member(const Model& model, const Global& global) {
  return std::ranges::any_of(model.decorations(global.held.without_arrays().id()), [](const Decoration& one) {
    return one.kind == spv::Decoration::BuiltIn && is_one_of(static_cast<spv::BuiltIn>(one.value.value_or(0)),
                                                             spv::BuiltIn::ViewportIndex, spv::BuiltIn::ViewportMaskNV);
  });
}

void check_viewports_of(const DeclarationsContext& context, const Shader& shader) {
  constexpr spv::Decoration relative = spv::Decoration::ViewportRelativeNV;
  const Model& model = context.model;
  Id index;
  Id mask;
  bool has_member = false;  // of a block that is used, which does not show that the member is
  for (const auto& [id, user] : shader.used) {
    if (built_in_of_variable(model, id) == spv::BuiltIn::ViewportIndex) index = id;
    if (built_in_of_variable(model, id) == spv::BuiltIn::ViewportMaskNV) mask = id;
    has_member = has_member || has_viewport_member(model, *context.declarations.global(id));
  }
  if (index && mask && shader.stage != stage::fragment)
    context
        .report(viewport_chosen_twice, span_of_decoration(context, mask, std::nullopt, spv::Decoration::BuiltIn),
                "{} uses both ViewportMaskNV and ViewportIndex, and may use only one", shader.describe(model))
        .note_definition(index, "the ViewportIndex is declared here")
        .tolerate();
  for (const auto& [id, user] : shader.used) {
    if (!model.has_decoration(id, relative)) continue;
    const auto span = [&, variable = id] { return span_of_decoration(context, variable, std::nullopt, relative); };
    if (built_in_of_variable(model, id) != spv::BuiltIn::Layer ||
        !(shader.stage & (stage::vertex | stage::tessellation_evaluation | stage::geometry))) {
      context
          .report(relative_not_layer, span(),
                  "ViewportRelativeNV is for the Layer of a Vertex, TessellationEvaluation or Geometry shader, not for "
                  "{} in {}",
                  model.name(id), shader.describe(model))
          .tolerate();
    } else if (!index && !mask && !has_member) {
      context
          .report(relative_to_nothing, span(),
                  "{} is relative to the viewport, but {} uses neither ViewportIndex nor ViewportMaskNV",
                  model.name(id), shader.describe(model))
          .tolerate();
    }
  }
}

}  // namespace

void check_per_view_indices(const Context& context) {
  using enum spv::BuiltIn;
  if (!context.facts.declares(spv::Capability::PerViewAttributesNV)) return;
  const Model& model = context.model;
  for (const Inst inst : context.section.code) {
    if (!is_plain_chain(inst)) continue;
    const Id base = AccessChain{inst}.base().id();
    const std::optional<spv::BuiltIn> built_in = built_in_of_variable(model, base);
    if (!is_one_of(built_in, PositionPerViewNV, ViewportMaskPerViewNV)) continue;
    // In an array of arrays, the outer one is of vertices or primitives.
    const Operand view{inst, model.type_of(base).inner().inner().is_array() ? 3U : 2U};
    if (const Defined index = model.definition(view.id()); index.sound() && !index.is(trait::constant))
      context
          .report(view_not_constant, view, "only a constant may choose a view of {}, and {} is not one",
                  context.name(base), context.name(view.id()))
          .cite(built_in == PositionPerViewNV ? "VUID-PositionPerViewNV-PositionPerViewNV-04326"
                                              : "VUID-ViewportMaskPerViewNV-ViewportMaskPerViewNV-04417")
          .tolerate();
  }
}

void check_viewport_outputs(const DeclarationsContext& context) {
  if (!context.facts.declares(spv::Capability::ShaderViewportMaskNV) || !context.declarations.unfinished.empty())
    return;
  for (const Shader& shader : context.declarations.shaders) check_viewports_of(context, shader);
}

}  // namespace spvflow
