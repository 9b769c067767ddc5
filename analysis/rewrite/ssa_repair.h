#pragma once

#include <functional>

#include "analysis/rewrite/additions.h"

namespace spvflow {

// Restores SSA form where branches that met in a new block part again: a definition may then no longer dominate its
// uses, though it still runs before each.
class SsaRepair {
 public:
  // `flow` is that of the draft.
  SsaRepair(const Flow& flow, Additions& additions, Patch& patch)
      : flow_(flow), additions_(additions), patch_(patch), function_(patch.function()) {}

  // What stands for the value in this block: itself, a phi, a load from a variable, or a copy of its instruction.
  // Empty where it can never have run.
  std::string in(BlockId block, Id value) { return in(block, value, 0); }
  // Of all instructions but phis, whose values are asked for where their edges start, and those that are to go.
  void mend_uses(const std::function<bool(Inst)>& goes);
  // Values may then outlive a trip of a loop that they did not outlive before, which only variables can follow.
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
