#pragma once

#include "analysis/flow/divergence/storage.h"
#include "analysis/flow/divergence/value_facts.h"

namespace spvflow::divergence {

// Traces loads and stores. It keeps the fact of what each cell holds now, as SSA construction keeps a variable's
// current definition.
class MemoryFacts {
 public:
  MemoryFacts(const Model& model, const Globals& globals, const Storage& storage, ValueFacts& values)
      : model_(model), globals_(globals), storage_(storage), values_(values), contents_(storage.cell_count()) {}

  // Whether a workgroup barrier dominates the current instruction, with no write of Workgroup memory that does in
  // between. All invocations then read the same from one place there, unless they race.
  bool is_after_barrier = false;

  // As it was stored, and as the current block sees it.
  FactId stored(CellId cell) const { return contents_[cell]; }
  FactId content(CellId cell) { return values_.seen_here(contents_[cell]); }
  void set(CellId cell, FactId fact) { undo_.emplace_back(cell, std::exchange(contents_[cell], fact)); }

  size_t checkpoint() const { return undo_.size(); }
  void roll_back(size_t checkpoint);

  Value read(Inst inst, Id pointer);
  void write(Inst inst, Id pointer, const Value& value);

 private:
  // Null unless the address is in a tracked variable that does not escape.
  const TrackedVariable* tracked(const Address* address) const;
  Type member_type(Type composite, uint32_t index) const;
  Value read_untracked(Inst inst, Id pointer, FactId where);

  const Model& model_;
  const Globals& globals_;
  const Storage& storage_;
  ValueFacts& values_;
  Table<CellId, FactId> contents_;
  std::vector<std::pair<CellId, FactId>> undo_;
};

}  // namespace spvflow::divergence
