#pragma once

#include <unordered_map>

#include "analysis/flow/divergence/dependences.h"
#include "analysis/model/model.h"
#include "analysis/model/stages.h"

namespace spvflow::divergence {

// Aggregates with more members than this are tracked as a whole.
inline constexpr size_t most_tracked_members = 16;

// One component of an invocation's id.
struct Coordinate {
  enum class Within : uint8_t { Workgroup, Dispatch };

  Within within;
  uint32_t axis;
  uint32_t period;  // a workgroup's first id is a multiple of it, and its last below the next; 0 if none is known
};

// What a module's declarations say of how its global variables differ.
class Globals {
 public:
  struct Memory {
    Source whole;
    std::vector<Source> members;          // empty unless they differ in different ways
    std::optional<Port> port;             // of a per-invocation variable whose stores are tracked
    std::vector<Coordinate> coordinates;  // of each component, if it is an invocation's id
    uint32_t descriptor_dimensions = 0;   // how many of its first indices choose a descriptor
  };

  explicit Globals(const Module& module);

  // Null unless it is a global variable.
  const Memory* find(Id variable) const { return variables_.find(variable); }
  // For a pointer whose variable is not known.
  Source any_in(spv::StorageClass storage) const;
  // Whether what a pointer of this class points to is the invocation's own.
  bool is_own(spv::StorageClass storage) const;
  Id variable_at(Port port) const { return own_[port - port::first_global]; }
  // The ports of all such variables.
  Ports ports() const { return ~(~Ports() << own_.size()) << port::first_global; }
  // How a value can still differ, given its Uniform or UniformId decoration.
  Questions decorated_limit(Id value) const;
  // The lone ones have a workgroup of one invocation, and are not in the first list.
  std::span<const Id> entry_points() const { return entry_points_; }
  std::span<const Id> lone_entry_points() const { return lone_entry_points_; }
  bool has_descriptor_arrays() const { return has_descriptor_arrays_; }
  // Whether a fragment shader lacks QuadDerivativesKHR.
  bool derives_by_primitive() const { return derives_by_primitive_; }

 private:
  // The stages and workgroup sizes of the entry points that list a variable.
  struct Users {
    Stages stages = 0;
    std::array<uint32_t, 3> size{1, 1, 1};  // along each axis, a multiple of each workgroup's; 0 if it is not known
  };

  void read_entry_points(const Section& declarations, const Model& model);
  Memory read_variable(const Model& model, Inst variable);
  Memory read_input(const Model& model, Id variable, Type held) const;

  IdMap<Memory> variables_;
  IdMap<Questions> decorated_limits_;
  std::unordered_map<uint32_t, Users> users_;
  std::vector<Id> own_;
  std::vector<Id> entry_points_;
  std::vector<Id> lone_entry_points_;
  Stages stages_ = 0;
  bool has_descriptor_arrays_ = false;
  bool derives_by_primitive_ = false;
};

// How many of the first indices from a variable of this pointer type choose a descriptor.
uint32_t descriptor_dimensions_of(Type pointer);

// How a value can still differ if it is uniform within the scope that this constant names.
Questions beyond_scope(const Model& model, Id scope);

}  // namespace spvflow::divergence
