#include "rules/core/call_chains.h"

namespace spvflow {

Span first_use(const Module& module, Id function, Id used) {
  const Inst inst = find_in_function(
      module, function, [&](Inst some) { return std::ranges::count(some.operands(), used, &Token::id) > 0; });
  const auto operands = inst.operands();
  const auto token = std::ranges::find(operands, used, &Token::id);
  return token == operands.end() ? inst.head_span() : inst.span(*token);
}

void note_call_chain(const DeclarationsContext& context, Finding& finding, const Shader& shader, Id function) {
  const std::vector<Id> chain = shader.reach.chain_to(function);
  finding.note(shader.entry.execution_model().span(),
               fmt::format("{} is the entry point", context.model.name(shader.entry.function().id())));
  for (size_t i = 1; i < std::min(chain.size(), Finding::most_notes); ++i)
    finding.note(first_use(context.module, chain[i - 1], chain[i]),
                 fmt::format("{} calls {}", context.model.name(chain[i - 1]), context.model.name(chain[i])));
}

}  // namespace spvflow
