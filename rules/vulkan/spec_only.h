#pragma once

#include "rules/core/topic.h"

// What Vulkan forbids and spirv-val lets through. These checks make one topic, so that none runs while its rule is off.
namespace spvflow {

namespace rule {
extern const Rule vulkan_spec_only;
}

void check_transform_feedback(const DeclarationsContext& context);
void check_shared_locations(const DeclarationsContext& context);
void check_viewport_outputs(const DeclarationsContext& context);
void check_volatile_built_ins(const DeclarationsContext& context);
void demand_steady_built_in(const Context& context, Inst load);
void check_mesh_outputs(const Context& context);
void check_per_view_indices(const Context& context);
void check_row_major_pointers(const Context& context);
void check_variables_at_run_time(const DeclarationsContext& context);
void check_ray_flags(const Context& context, Inst inst);
void check_hit_kind(const Context& context, Inst inst);
void check_texel_against_format(const Context& context, Inst write);

inline bool is_plain_chain(Inst inst) {
  return inst && inst.sound() && is_one_of(inst.op(), Op::AccessChain, Op::InBoundsAccessChain);
}

inline std::optional<spv::BuiltIn> built_in_of_variable(const Model& model, Id variable) {
  const std::optional<uint32_t> number = model.decoration_value(variable, spv::Decoration::BuiltIn);
  return number ? std::optional(static_cast<spv::BuiltIn>(*number)) : std::nullopt;
}

// The line that gives a decoration, or else the definition of its target.
Span span_of_decoration(const DeclarationsContext& context, Id target, std::optional<uint32_t> member,
                        spv::Decoration kind);

}  // namespace spvflow
