#include "analysis/vulkan/footprints.h"

namespace spvflow::vulkan {

Footprint footprint_of_numbers(Type type) {
  const bool is_vector = type.op() == Op::TypeVector;
  const std::optional<NumberType> number = (is_vector ? type.inner() : type).number();
  if (!number) return {};
  return {1, std::min<uint64_t>(is_vector ? type.count() : 1, components_a_location) * (number->width == 64 ? 2 : 1)};
}

// A struct's members are declared above it, so one pass measures them all.
Footprints::Footprints(const Model& model, const Section& declarations) : model_(model) {
  for (const Inst inst : declarations.code.having(trait::type)) {
    const Type type = inst.op() == Op::TypeStruct ? model_.type(inst.result()) : Type();
    if (!type) continue;
    uint64_t locations = 0;
    Id located = has_decoration_anywhere(model_, type, spv::Decoration::Location) ? type.id() : Id();
    for (size_t i = 0; i < type.member_count(); ++i) {
      const Footprint member = of(model_.type(type.member_id(i)));
      if (!located) located = located_within(model_.type(type.member_id(i)));
      locations = std::min(most_locations, locations + member.count * member.step());
    }
    of_structs_[type.id().value] = locations;
    if (located) located_[type.id().value] = located;
  }
}

Id Footprints::located_within(Type type) const {
  const auto found = located_.find(type.without_arrays().id().value);
  return found == located_.end() ? Id() : found->second;
}

Footprint Footprints::of(Type type) const {
  if (!type.without_arrays()) return {};
  uint64_t count = 1;
  const auto repeat = [&](uint64_t times) {
    count = std::min(most_locations, count * std::min(most_locations, times));
  };
  for (; type.is_array(); type = type.inner())
    repeat(type.op() == Op::TypeArray ? model_.constant(type.length_id()).bits().value_or(1) : 1);
  if (const auto measured = of_structs_.find(type.id().value); measured != of_structs_.end()) {
    repeat(measured->second);
    return {count, components_a_location};
  }
  const bool is_matrix = type.op() == Op::TypeMatrix;
  if (is_matrix) repeat(type.count());
  const Footprint run = footprint_of_numbers(is_matrix ? type.inner() : type);
  return {count * run.count, is_matrix ? run.step() * components_a_location : run.length};
}

bool has_decoration_anywhere(const Model& model, Type type, spv::Decoration kind) {
  return std::ranges::count(model.decorations(type.id()), kind, &Decoration::kind) > 0;
}

Type per_invocation_type(const Model& model, Stages of_stage, const Global& global) {
  const bool is_input = global.storage == spv::StorageClass::Input;
  const bool is_patch = model.has_decoration(global.id(), spv::Decoration::Patch);
  const bool is_arrayed = (of_stage == stage::tessellation_control && !is_patch) ||
                          (of_stage == stage::tessellation_evaluation && is_input && !is_patch) ||
                          (of_stage == stage::geometry && is_input) || ((of_stage & stage::meshes) != 0 && !is_input) ||
                          model.has_decoration(global.id(), spv::Decoration::PerVertexKHR);
  return is_arrayed && global.held.is_array() ? global.held.inner() : global.held;
}

}  // namespace spvflow::vulkan
