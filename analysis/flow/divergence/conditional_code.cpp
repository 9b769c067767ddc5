#include "analysis/flow/divergence/conditional_code.h"

namespace spvflow::divergence {

ConditionalCode conditional_code_of(const Function& function) {
  const Flow& flow = function.flow();
  const std::span<const BlockId> exits = flow.leaving_blocks();
  const auto returns = [&](BlockId block) { return function.terminator(block).is_return(); };
  ConditionalCode conditional_code{.may_not_return =
                                       !flow.infinite_loops().empty() || !std::ranges::all_of(exits, returns)};
  const auto is_conditional = [&](BlockId block) {
    if (block == Graph::entry) return false;
    const ConstructId construct = block ? flow.innermost(block) : ConstructId();
    return !block || exits.size() != 1 || !flow.dominators().dominates(block, exits[0]) ||
           (construct && flow.construct(construct).loop);
  };
  if (!(function.section().traits & (trait::convergent | trait::calls))) return conditional_code;
  for (const Chunk* chunk : function.section().chunks) {
    if (!(chunk->traits & (trait::convergent | trait::calls))) continue;
    for (size_t index = 0; index < chunk->size(); ++index) {
      const Inst inst(chunk, index);
      if (!inst.is(trait::convergent | trait::calls) || !is_conditional(function.block_of(inst))) continue;
      if (inst.is(trait::calls)) conditional_code.callees.push_back(Call{inst}.callee().id());
      conditional_code.has_convergent_op = conditional_code.has_convergent_op || inst.is(trait::convergent);
    }
  }
  return conditional_code;
}

}  // namespace spvflow::divergence
