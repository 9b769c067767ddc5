#pragma once

#include <functional>
#include <unordered_set>

#include "analysis/rewrite/patch.h"

// Deleting code, and all that refers to it.
namespace spvflow {

// Removes instructions, then the names, decorations and debug references of the ids that went with them.
class Removal {
 public:
  explicit Removal(Patch& patch) : patch_(patch), editor_(patch.editor()) {}

  void remove(Inst first, Inst last);
  // For an instruction that the patch rewrites by other means.
  void forget(Inst inst);
  // Replaces other uses of the removed ids with OpUndef, except those for which `mended` is true.
  void mend_references(const std::function<bool(Operand)>& mended = {});

 private:
  static uint64_t key(Inst inst) { return uint64_t{inst.code().index} << 32 | inst.index(); }
  void mend(Id id, Operand use);

  Patch& patch_;
  ModuleEditor& editor_;
  std::unordered_set<uint64_t> gone_;
  std::vector<Id> ids_;
};

// Adds the dead blocks that branch into the region or name one of its blocks, and sorts it.
std::vector<BlockId> closed_over_references(const Flow& flow, std::vector<BlockId> region);
// Deletes such a region's blocks; those that a reachable header needs are reduced to placeholders.
void remove_dead_blocks(Patch& patch, std::span<const BlockId> region);

}  // namespace spvflow
