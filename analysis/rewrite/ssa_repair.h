#pragma once

#include <functional>

#include "analysis/rewrite/additions.h"

namespace spvflow {

// Restores SSA form after a dispatch block is added: a definition may then no longer dominate its uses, though it still
// runs before each.
class SsaRepair {
 public:
  // `flow` is that of the draft.
  SsaRepair(const Flow& flow, Additions& additions, Patch& patch)
      : flow_(flow), additions_(additions), patch_(patch), function_(patch.function()) {}

  // What stands for the value in this block: itself, a phi, a load from a variable, or a copy of its instruction.
  // Empty where it can never have run.
  std::string in(BlockId block, Id value) { return in(block, value, 0); }
  // Repairs the operands of all instructions except phis, and those for which `goes` is true.
  void mend_uses(const std::function<bool(Inst)>& goes);
  // Carries values in variables instead of phis. Needed when a value must now survive iterations of a loop that it did
  // not before.
  void use_variables_only() { variables_only_ = true; }

 private:
  using Place = std::pair<Id, BlockId>;

  std::string in(BlockId block, Id value, int depth);
  std::optional<std::string> through_phis(BlockId block, Inst definition, BlockId home);
  std::vector<BlockId> sources_to_ask(BlockId block, BlockId home) const;
  std::string through_variable(BlockId block, Inst definition, BlockId home);
  bool can_recompute(Inst definition) const;
  std::string recomputed(BlockId block, Inst definition, int depth);

  const Flow& flow_;
  Additions& additions_;
  Patch& patch_;
  const Function& function_;
  bool variables_only_ = false;
  std::map<Place, std::string> known_;
  std::map<Id, std::string> variables_;
};

}  // namespace spvflow
