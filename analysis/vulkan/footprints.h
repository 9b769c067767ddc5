#pragma once

#include "analysis/model/declarations.h"

// How many locations and components the inputs and outputs of a stage take.
namespace spvflow::vulkan {

inline constexpr uint64_t components_a_location = 4;
// Far more than any device has; it bounds the work on a huge array.
inline constexpr uint64_t most_locations = 4096;

// The components that a scalar, vector, matrix or array of them takes: `count` runs of `length`, each on a new
// location.
struct Footprint {
  uint64_t count = 0;
  uint64_t length = 0;

  uint64_t step() const { return (length + components_a_location - 1) / components_a_location; }
};

// Of a scalar or a vector; empty for any other type.
Footprint footprint_of_numbers(Type type);

class Footprints {
 public:
  Footprints(const Model& model, const Section& declarations);

  // The struct, of itself and those that it holds, whose members have locations. None if there is none.
  Id located_within(Type type) const;
  // Empty for what is not known. A struct or a matrix takes its locations whole.
  Footprint of(Type type) const;

 private:
  const Model& model_;
  std::unordered_map<uint32_t, uint64_t> of_structs_;
  std::unordered_map<uint32_t, Id> located_;
};

// On the type itself or on a member.
bool has_decoration_anywhere(const Model& model, Type type, spv::Decoration kind);

// What an input or output holds, without the array that has an element for each vertex or primitive.
Type per_invocation_type(const Model& model, Stages of_stage, const Global& global);

}  // namespace spvflow::vulkan
