#pragma once

#include <functional>

#include "analysis/flow/divergence/globals.h"
#include "analysis/flow/function.h"

namespace spvflow::divergence {

using CellId = Index<struct CellTag>;
using VariableId = Index<struct VariableTag>;

// A per-invocation variable or pointer parameter, whose contents are tracked in cells. There is a cell for each member
// of a small struct or vector that is not global, and for each element of a short local array. Anything else is one
// cell.
struct TrackedVariable {
  Id id;
  Type held;
  CellId first;
  uint32_t cells = 1;
  PortRange ports;  // empty for a local variable
  bool is_written = false;
  bool escapes = false;  // a pointer to it goes where it cannot be followed

  bool is_split() const { return cells > 1; }
  CellId cell(uint32_t member) const { return CellId(first.value + member); }
};

// Where a pointer points.
struct Address {
  Id root;
  VariableId variable;             // none for memory that is not the invocation's own
  uint32_t depth = 0;              // the indices since the root
  std::optional<uint32_t> member;  // the first of them, if it is a constant
};

// The cells that an access reaches.
struct CellRange {
  CellId first;
  uint32_t cells;
  bool is_exact;  // the access covers each of these cells wholly

  CellId cell(uint32_t index) const { return CellId(first.value + index); }
};

// Gives a callee's effects, or null if its body is not known.
using EffectsOf = std::function<const Effects*(Id)>;

// The tracked variables of one function, and the blocks at which SSA form would give them phis.
class Storage {
 public:
  struct Parameter {
    Inst inst;
    PortRange ports;
  };

  // An extra cell that tracks which invocations are still alive.
  static constexpr CellId active_set{0};

  Storage(const Function& function, std::span<const BlockId> order, const Globals& globals, const EffectsOf& effects_of,
          WorkBudget& budget);

  const Table<VariableId, TrackedVariable>& variables() const { return variables_; }
  std::span<const Parameter> parameters() const { return parameters_; }
  size_t cell_count() const { return owners_.size(); }
  Id name_of(CellId cell) const { return owners_[cell] ? variables_[owners_[cell]].id : Id(); }
  // Null unless it leads back to a variable or such a parameter.
  const Address* address(Id pointer) const { return addresses_.find(pointer); }
  CellRange cells_at(const Address& address) const;
  // The cells that need a phi at the start of the block.
  std::span<const CellId> phi_cells_at(BlockId block) const { return phi_cells_[block]; }
  // Whether the function calls one that may kill.
  bool calls_may_kill() const { return !writers_[active_set].empty(); }

 private:
  void add_parameters();
  void add_variable(Id id, Type held, uint32_t cells, PortRange ports);
  void scan(Inst inst, BlockId block);
  void scan_call(Call call, BlockId block);
  void derive(Inst inst);
  // As `address`, but adds a global variable on its first use.
  const Address* resolve(Id pointer);
  void note_write(Id pointer, BlockId block);
  void note_escape(Id pointer);
  void place_phis(std::span<const BlockId> order, WorkBudget& budget);

  const Function& function_;
  const Model& model_;
  const Globals& globals_;
  const EffectsOf& effects_of_;
  std::vector<Parameter> parameters_;
  Table<VariableId, TrackedVariable> variables_;
  Table<CellId, VariableId> owners_;
  Table<CellId, std::vector<BlockId>> writers_;
  IdMap<Address> addresses_;
  BlockTable<SmallVector<CellId, 2>> phi_cells_;
};

// How many members of such a value are tracked separately; 1 if it is tracked as a whole.
uint32_t tracked_members(Type type);
bool is_access_chain(Op op);
inline bool points_into_workgroup(Type type) {
  return type.is_pointer() && type.storage_class() == spv::StorageClass::Workgroup;
}
// The pointer of an atomic instruction; absent for any other.
Operand atomic_pointer_of(Inst inst);
// Whether it only describes the program, as debug information does.
bool is_non_semantic(const Model& model, Inst inst);

}  // namespace spvflow::divergence
