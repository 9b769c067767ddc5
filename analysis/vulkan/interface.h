#pragma once

#include "analysis/vulkan/footprints.h"
#include "analysis/vulkan/reflection.h"

// The inputs or the outputs of a stage, taken apart by location and component.
namespace spvflow::vulkan {

// A variable, or one member of a block.
struct Part {
  const Global* variable = nullptr;
  Id block;  // none for a whole variable
  uint32_t member = 0;

  bool operator==(const Part&) const = default;
  auto key() const { return std::pair(variable->id(), member); }
};

// A scalar or a vector among them.
struct Port {
  Part part;
  Type type;
  NumberType number;
  uint64_t first;  // component, counted from the first of location 0
  uint64_t length;
  bool is_patch;
  bool is_per_primitive;

  uint64_t location() const { return first / components_a_location; }
  // The location after its last.
  uint64_t end_location() const { return (first + length + components_a_location - 1) / components_a_location; }
};

struct BuiltInPort {
  Part part;
  spv::BuiltIn built_in;
  Type type;
};

struct Interface {
  std::vector<Port> ports;
  std::vector<BuiltInPort> built_ins;
  // Variables whose places are not all known, for want of a Location or a length, or since they are huge.
  std::vector<const Global*> unplaced;
  bool is_whole = true;  // all of it can be read and has a place
  Certainty certainty = Certainty::Fixed;
};

// `storage` is Input or Output.
Interface interface_of(const Reflection& reflection, const Shader& shader, spv::StorageClass storage);

// On the member, or on the variable that it is part of.
bool has_decoration(const Model& model, const Part& part, spv::Decoration kind);

}  // namespace spvflow::vulkan
