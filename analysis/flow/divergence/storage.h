#pragma once

#include <functional>

#include "analysis/flow/divergence/globals.h"
#include "analysis/flow/function.h"

namespace spvflow::divergence {

using CellId = Index<struct CellTag>;
using HolderId = Index<struct HolderTag>;

// A variable or pointer parameter that each invocation has for itself. A small struct or vector has a cell for each
// member, unless it is global. So has a short array in a local variable. Anything else has one cell.
struct Holder {
  Id id;
  Type held;
  CellId first;
  uint32_t cells = 1;
  Inlet inlet;  // empty for a local variable
  bool is_written = false;
  bool is_lost = false;  // a pointer to it goes where it cannot be followed

  bool is_split() const { return cells > 1; }
  CellId cell(uint32_t member) const { return CellId(first.value + member); }
};

// Where a pointer points.
struct Address {
  Id root;
  HolderId holder;                 // none for memory that is not the invocation's own
  uint32_t depth = 0;              // the indices since the root
  std::optional<uint32_t> member;  // the first of them, if it is a constant
};

// The cells that an access reaches.
struct Reach {
  CellId first;
  uint32_t cells;
  bool is_exact;  // it is all of each of them, and no part

  CellId cell(uint32_t index) const { return CellId(first.value + index); }
};

// Of the functions that one calls. Null for a function whose body is not known.
using EffectsOf = std::function<const Effects*(Id)>;

// The variables of one function, and where their contents meet, as phis would have them.
class Storage {
 public:
  struct Parameter {
    Inst inst;
    Inlet inlet;
  };

  // Not a variable's: it holds which invocations are still alive.
  static constexpr CellId company{0};

  Storage(const Function& function, std::span<const BlockId> order, const Globals& globals, const EffectsOf& effects_of,
          Allowance& allowance);

  const Table<HolderId, Holder>& holders() const { return holders_; }
  std::span<const Parameter> parameters() const { return parameters_; }
  size_t cell_count() const { return owners_.size(); }
  Id name_of(CellId cell) const { return owners_[cell] ? holders_[owners_[cell]].id : Id(); }
  // Null unless it leads back to a variable or such a parameter.
  const Address* address(Id pointer) const { return addresses_.find(pointer); }
  Reach reach(const Address& address) const;
  // The cells that may bring different contents along the edges into the block.
  std::span<const CellId> meeting_at(BlockId block) const { return meetings_[block]; }
  // Whether the function calls one that may kill.
  bool calls_a_killer() const { return !writers_[company].empty(); }

 private:
  void add_parameters();
  void add_holder(Id id, Type held, uint32_t cells, Inlet inlet);
  void survey(Inst inst, BlockId block);
  void survey_call(Call call, BlockId block);
  void derive(Inst inst);
  // Likewise `address`, and enters a global variable when it is first met.
  const Address* meet(Id pointer);
  void note_write(Id pointer, BlockId block);
  void note_loss(Id pointer);
  void place_meetings(std::span<const BlockId> order, Allowance& allowance);

  const Function& function_;
  const Model& model_;
  const Globals& globals_;
  const EffectsOf& effects_of_;
  std::vector<Parameter> parameters_;
  Table<HolderId, Holder> holders_;
  Table<CellId, HolderId> owners_;
  Table<CellId, std::vector<BlockId>> writers_;
  IdMap<Address> addresses_;
  BlockTable<std::vector<CellId>> meetings_;
};

// How many members of such a value are followed apart; 1 if it is followed as a whole.
uint32_t members_apart(Type type);
bool is_access_chain(Op op);
// Whether it only describes the program, as debug information does.
bool is_remark(const Model& model, Inst inst);

}  // namespace spvflow::divergence
