#pragma once

#include "analysis/model/stages.h"
#include "analysis/model/types.h"

// What Vulkan says of each built-in.
namespace spvflow {

struct BuiltInType {
  static constexpr uint32_t no_array = 0;
  static constexpr uint32_t any_length = UINT32_MAX;

  Op scalar;                   // of 32 bits, unless it is a bool
  uint32_t count = 1;          // of a vector; 1 for a scalar
  uint32_t length = no_array;  // of an array of those
  uint32_t columns = 0;        // of a matrix of those
  bool is_unsigned = false;
  bool has_any_width = false;
  bool may_nest = false;  // its array may stand in others, for views and for vertices

  std::string words() const;
  // What is not known suits it.
  bool suits(const Model& model, Type given) const;
};

struct BuiltInRow {
  enum class Kind : uint8_t {
    Plain,
    Variable,      // never a member of a block
    PerVertex,     // in an array, where a stage has several vertices
    PerPrimitive,  // in an array, in a mesh shader
    Unchecked,     // spirv-val says nothing of it
  };

  // The last part of each VUID; 0 where there is no such rule.
  struct Vuids {
    uint32_t stage = 0;
    uint32_t no_input = 0;
    uint32_t no_output = 0;
    uint32_t type = 0;
    uint32_t storage = 0;  // neither Input nor Output, where it may be both
    uint32_t per_view = 0;
  };

  // Those of a MeshEXT shader. A block's size has the one after `size`.
  struct MeshVuids {
    uint32_t type = 0;
    uint32_t size = 0;
    uint32_t per_primitive = 0;
  };

  spv::BuiltIn built_in;
  BuiltInType type;
  Stages inputs = 0;
  Stages outputs = 0;
  Vuids vuids;
  Kind kind = Kind::Plain;
  MeshVuids mesh;
  Stages tolerated_inputs = 0;  // Vulkan forbids these, and spirv-val lets them through

  std::string_view name() const { return enumerant_name(built_in); }
  // If so, its type is judged only where it is used.
  bool type_depends_on_stage() const { return kind == Kind::PerVertex || kind == Kind::PerPrimitive; }
  // Empty for 0.
  std::string vuid(uint32_t number) const;
};

// Null for one that is not listed.
const BuiltInRow* built_in_row(std::optional<uint32_t> built_in);

}  // namespace spvflow
