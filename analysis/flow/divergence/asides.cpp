#include "analysis/flow/divergence/asides.h"

namespace spvflow::divergence {

Asides asides_of(const Function& function) {
  const Flow& flow = function.flow();
  const std::span<const BlockId> exits = flow.leaving_blocks();
  const auto returns = [&](BlockId block) { return function.terminator(block).is_return(); };
  Asides asides{.may_not_return = !flow.traps().empty() || !std::ranges::all_of(exits, returns)};
  const auto is_aside = [&](BlockId block) {
    if (block == Graph::entry) return false;
    const ConstructId construct = block ? flow.innermost(block) : ConstructId();
    return !block || exits.size() != 1 || !flow.dominators().dominates(block, exits[0]) ||
           (construct && flow.construct(construct).loop);
  };
  if (!(function.section().traits & (trait::convergent | trait::calls))) return asides;
  for (const Chunk* chunk : function.section().chunks) {
    if (!(chunk->traits & (trait::convergent | trait::calls))) continue;
    for (size_t index = 0; index < chunk->size(); ++index) {
      const Inst inst(chunk, index);
      if (!inst.is(trait::convergent | trait::calls) || !is_aside(function.block_of(inst))) continue;
      if (inst.is(trait::calls)) asides.callees.push_back(Call{inst}.callee().id());
      asides.has_gathering = asides.has_gathering || inst.is(trait::convergent);
    }
  }
  return asides;
}

}  // namespace spvflow::divergence
