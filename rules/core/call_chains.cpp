#include "rules/core/call_chains.h"

namespace spvflow {

Span CallChains::first_use(Id function, Id used) {
  const Definition& definition = context_.module.definition(function);
  const auto [kept, is_new] = first_uses_.try_emplace(function);
  IdMap<Span>& uses = kept->second;
  if (is_new)
    for (const Inst inst : definition.section().code)
      for (const Token& token : inst.operands())
        if (token.id() && !uses.find(token.id())) uses.set(token.id(), inst.span(token));
  const Span* use = uses.find(used);
  return use ? *use : definition.inst().head_span();
}

void CallChains::index(const Shader& shader) {
  if (std::exchange(indexed_, &shader) == &shader) return;
  const std::vector<Reach::Step>& steps = shader.reach.steps;
  std::vector<size_t> depths(steps.size());
  last_noted_ = {};
  for (size_t i = 0; i < steps.size(); ++i) {
    depths[i] = i == 0 ? 0 : depths[steps[i].caller] + 1;
    last_noted_.set(steps[i].summary->function,
                    depths[i] < Finding::most_notes ? i : *last_noted_.find(steps[steps[i].caller].summary->function));
  }
}

void CallChains::note(Finding& finding, const Shader& shader, Id function) {
  const Model& model = context_.model;
  finding.note(shader.entry.execution_model().span(),
               fmt::format("{} is the entry point", model.name(shader.entry.function().id())));
  index(shader);
  const std::vector<Reach::Step>& steps = shader.reach.steps;
  const size_t* last = last_noted_.find(function);
  std::vector<size_t> chain;
  for (size_t step = last ? *last : 0; step > 0; step = steps[step].caller) chain.push_back(step);
  for (const size_t step : chain | std::views::reverse) {
    const Id caller = steps[steps[step].caller].summary->function;
    const Id callee = steps[step].summary->function;
    finding.note(first_use(caller, callee), fmt::format("{} calls {}", model.name(caller), model.name(callee)));
  }
}

}  // namespace spvflow
