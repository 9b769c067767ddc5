#pragma once

#include "analysis/flow/lockstep/machine.h"

namespace spvflow::lockstep {

// Follows pointers. It keeps what each lane's own variables hold, and notes each access to Workgroup memory as an
// event. What that holds is not followed.
class Memory {
 public:
  // Gives the global variables their pointers, and their cells in the machine's path.
  explicit Memory(Machine& machine);

  // A pointer that a kernel is started with.
  Value argument(Id parameter, const Shape& pointer);
  void add_variable(Inst variable, Output result);
  void derive(Inst chain, Output result);
  void load(Operand operand, Output result);
  void store(Operand operand, Input stored);
  void copy(Inst inst);
  void access_atomically(Operand operand);
  // For an instruction that may do anything with what it points to.
  void spoil(Input address);
  // All of the variable that it points into; empty unless that is the lanes' own.
  std::span<const Value> cells_behind(Value pointer);
  // Whether all lanes point to one place.
  bool is_uniform(Value pointer) const;

 private:
  enum class Space : uint8_t {
    Own,  // in cells
    Workgroup,
    ReadOnly,
    Buffer,
    Varying,
  };
  // An index that is out of range for some lanes. It is a fault only for those that use the pointer.
  struct Stray {
    Operand index;
    Value number;
    const Shape* composite;
    LaneSet lanes;
  };
  using StrayId = Index<struct StrayTag>;
  struct Pointer {
    Id variable;
    Space space;
    const Shape* whole;
    const Shape* part;
    uint32_t first_cell = 0;
    Assumptions assumptions = 0;  // that reading through it makes
    Value offset;                 // outside Own and Workgroup memory, it only tells places apart
    Stretch around;
    StrayId stray;
  };

  Value add(Id variable, Space space, const Shape& held, size_t first_cell = 0);
  void add_global(Inst variable);
  static Space space_of(divergence::Source source);
  // Null if it is not known. Lasts until the next is added.
  const Pointer* find(Value pointer) const;
  // Empty once the call that had the variable has returned.
  Output cells_of(const Pointer& pointer);

  void step(Pointer& pointer, Value index, int64_t stride);
  void enter(Pointer& pointer, Operand index);
  void check_range(Pointer& pointer, Operand index, Value number);
  // Gives the lanes whose indices are in range, and reports the others.
  LaneSet lanes_in_range(const Pointer& pointer, Inst access);
  void note_access(const Pointer& pointer, Operand operand, AccessKind kind, Value stored = unknown_value);

  Machine& machine_;
  Values& values_;
  std::vector<Pointer> pointers_;
  Table<StrayId, Stray> strays_;
  std::unordered_map<const uint32_t*, size_t> overruns_;  // by the word of the index
};

}  // namespace spvflow::lockstep
