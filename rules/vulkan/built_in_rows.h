#pragma once

#include "analysis/model/stages.h"
#include "analysis/model/types.h"

// What Vulkan says of each built-in.
namespace spvflow {

struct BuiltInType {
  static constexpr uint32_t array = 0;

  Op scalar;       // of 32 bits, unless it is a bool
  uint32_t count;  // of a vector; 1 for a scalar

  std::string words() const;
};

struct BuiltInRow {
  // The last part of each VUID; 0 where there is no such rule.
  struct Vuids {
    uint32_t stage;
    uint32_t no_input;
    uint32_t no_output;
    uint32_t type;
  };

  spv::BuiltIn built_in;
  BuiltInType type;
  Stages inputs;
  Stages outputs;
  Vuids vuids;
  Stages tolerated_inputs = 0;  // Vulkan forbids these, and spirv-val lets them through

  std::string_view name() const { return enumerant_name(built_in); }
  // There may be one for each vertex or primitive.
  bool may_be_arrayed() const { return (outputs & stage::meshes) != 0; }
  // What is not known suits it.
  bool suits(Type given) const;
  std::string vuid(uint32_t number) const;
};

// Null for one that is not listed.
const BuiltInRow* built_in_row(std::optional<uint32_t> built_in);

}  // namespace spvflow
