#pragma once

#include <unordered_map>

#include "analysis/flow/divergence/dependences.h"
#include "analysis/model/model.h"
#include "analysis/model/stages.h"

namespace spvflow::divergence {

// Aggregates with more members than this are followed as a whole.
inline constexpr size_t most_members = 16;

// What a module's declarations say of how its global variables differ.
class Globals {
 public:
  struct Memory {
    Source whole;
    std::vector<Source> members;  // empty unless they differ in different ways
    std::optional<Port> port;     // of a variable that each invocation has for itself, and whose stores are followed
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
  Questions promised(Id value) const;
  std::span<const Id> entry_points() const { return entry_points_; }

 private:
  // Of the entry points that list a variable.
  struct Users {
    Stages stages = 0;
    uint8_t wide_axes = 0;  // a bit for each axis along which a workgroup may have several invocations
  };

  void read_entry_points(const Section& declarations, const Model& model);
  Memory read_variable(const Model& model, Inst variable);
  Memory read_input(const Model& model, Id variable, Type held) const;

  IdMap<Memory> variables_;
  IdMap<Questions> promises_;
  std::unordered_map<uint32_t, Users> users_;
  std::vector<Id> own_;
  std::vector<Id> entry_points_;
  Stages stages_ = 0;
};

// How a value can differ once it is the same within the scope that this constant names.
Questions beyond_scope(const Model& model, Id scope);

}  // namespace spvflow::divergence
