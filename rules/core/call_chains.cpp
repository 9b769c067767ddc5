#include "rules/core/call_chains.h"

namespace spvflow {

Span CallChains::first_use(Id function, Id used) {
  const Definition& definition = context_.module.definition(function);
  const auto [kept, is_new] = first_uses_.try_emplace(function);
  IdMap<Span>& uses = kept->second;
  if (is_new)
    for (const Inst inst : definition.section().code)
      for (const Operand use : operands_of(inst))
        if (use.id() && !uses.find(use.id())) uses.set(use.id(), use);
  const Span* use = uses.find(used);
  return use ? *use : head_span(definition.inst());
}

const CallChains::Step* CallChains::step_to(const Shader& shader, Id function) {
  if (std::exchange(walked_, &shader) != &shader) {
    steps_ = {{shader.entry.function().id()}};
    steps_followed_ = 0;
    step_of_ = {};
    step_of_.set(steps_[0].function, 0);
  }
  for (; !step_of_.find(function) && steps_followed_ < steps_.size(); ++steps_followed_) {
    const Step caller = steps_[steps_followed_];
    const Summary* summary = context_.calls.summary_of(caller.function);
    if (!summary) continue;
    for (const Id callee : summary->callees) {
      if (!callee || step_of_.find(callee)) continue;
      step_of_.set(callee, steps_.size());
      steps_.push_back({callee, steps_followed_, caller.depth + 1,
                        caller.depth + 1 < Finding::most_notes ? steps_.size() : caller.last_noted});
    }
  }
  const size_t* step = step_of_.find(function);
  return step ? &steps_[*step] : nullptr;
}

void CallChains::note(Finding& finding, const Shader& shader, Id function) {
  const Model& model = context_.model;
  finding.note(shader.entry.execution_model(),
               fmt::format("{} is the entry point", model.name(shader.entry.function().id())));
  const Step* last = step_to(shader, function);
  std::vector<size_t> chain;
  for (size_t step = last ? last->last_noted : 0; step > 0; step = steps_[step].caller) chain.push_back(step);
  for (const size_t step : chain | std::views::reverse) {
    const Id caller = steps_[steps_[step].caller].function;
    const Id callee = steps_[step].function;
    finding.note(first_use(caller, callee), fmt::format("{} calls {}", model.name(caller), model.name(callee)));
  }
}

}  // namespace spvflow
