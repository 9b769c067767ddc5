#pragma once

#include <unordered_set>

#include "rules/fixes/fixer.h"

// Fixes that delete code, and all that refers to it.
namespace spvflow {

// Removes instructions, then the names, decorations and debug references of the ids that went with them.
class Removal {
 public:
  Removal(Fixer& fixer, Patch& patch) : fixer_(fixer), patch_(patch) {}

  void remove(Inst first, Inst last);
  // For an instruction that the patch rewrites by other means.
  void forget(Inst inst);
  // Other uses of what went become OpUndef. Those in `mended` are the caller's business.
  void mend_references(const std::function<bool(const Use&)>& mended = {});

 private:
  static uint64_t key(Inst inst) { return uint64_t{inst.chunk().index} << 32 | inst.index(); }
  void mend(Id id, const Use& use);

  Fixer& fixer_;
  Patch& patch_;
  std::unordered_set<uint64_t> gone_;
  std::vector<Id> ids_;
};

// Deletes the region's blocks; those that a reachable header needs are reduced to placeholders.
void offer_dead_code_removal(Fixer& fixer, std::vector<BlockId> region);
void offer_function_removal(Fixer& fixer);

}  // namespace spvflow
