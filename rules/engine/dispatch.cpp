#include "rules/engine/dispatch.h"

#include <cassert>

#include "analysis/base/cancellation.h"
#include "rules/core/poison.h"
#include "rules/engine/registry.h"

namespace spvflow {
namespace {

// Few instructions have findings, so it costs less to look for poison afterwards. The model shows it as unknown.
void run_hook(const InstructionHook& hook, Context& context, Inst inst) {
  if (hook.needs == Needs::SoundOperands && inst.pending()) return;
  const size_t earlier = context.finding_count();
  hook.check(context, inst);
  if (hook.needs == Needs::SoundOperands && context.finding_count() > earlier && touches_poison(context.model, inst))
    context.withdraw_from(earlier);
}

}  // namespace

Dispatch::Dispatch(std::span<const Topic* const> topics) : topics_(topics) {
  assert(topics.size() <= most_topics);
  for (size_t i = 0; i < topics.size(); ++i) {
    leaving_demands_[i] = topics[i]->leaves_demands;
    for (const SectionHook& hook : topics[i]->section) section_hooks_.emplace_back(hook, i);
    for (const ModuleHook& hook : topics[i]->module) module_hooks_.emplace_back(hook, i);
    for (const InstructionHook& hook : topics[i]->instruction)
      all_hooks_.push_back({&hook, static_cast<uint16_t>(i), hook.start ? checker_count_++ : uint16_t{0}});
  }
  // An instruction gets only its first error, so these keep the order of topics.inc.
  for (const Topic* topic : all_topics())
    for (const TypeHook& hook : topic->types)
      for (const Op op : hook.opcodes) type_checks_.add(op, hook.check);
  const auto add = [&](const Entry& opcode) {
    std::ranges::copy_if(all_hooks_, std::back_inserter(by_opcode_),
                         [&](const Hook& one) { return one.hook->opcodes.wanted(opcode); });
    starts_.push_back(static_cast<uint32_t>(by_opcode_.size()));
  };
  add(Grammar::no_entry);
  std::ranges::for_each(built_in_grammar.opcodes.entries, add);
}

const Dispatch& Dispatch::of_all_topics() {
  static const Dispatch dispatch(all_topics());
  return dispatch;
}

Dispatch::Enabled Dispatch::enabled_by(const Settings& settings) const {
  Enabled enabled;
  for (size_t i = 0; i < topics_.size(); ++i)
    enabled[i] = topics_[i]->rules.empty() ||
                 std::ranges::any_of(topics_[i]->rules, [&](const Rule* rule) { return settings.is_on(*rule); });
  return enabled;
}

std::vector<Dispatch::Hook> Dispatch::hooks_for(const Entry& opcode) const {
  std::vector<Hook> hooks;
  std::ranges::copy_if(all_hooks_, std::back_inserter(hooks),
                       [&](const Hook& one) { return one.hook->opcodes.wanted(opcode); });
  return hooks;
}

void Dispatch::run_on_code(std::span<const InstRange> runs, Context& context, const Enabled& enabled) const {
  std::vector<std::unique_ptr<Checker>> checkers(checker_count_);
  std::vector<Hook> of_own_grammar;
  const auto hooks_of = [&](Inst inst) -> std::span<const Hook> {
    if (&inst.grammar() != &built_in_grammar) return of_own_grammar = hooks_for(inst.opcode());
    const size_t place = inst.known() ? built_in_grammar.opcode_places[static_cast<uint16_t>(inst.op())] : 0;
    return {by_opcode_.data() + starts_[place], by_opcode_.data() + starts_[place + 1]};
  };
  for (const InstRange run : runs) {
    context.enter(run);
    for (const Inst inst : run) {
      if (inst.index() == 0 && is_cancelled()) return;
      if (inst.op() == Op::Label) context.enter_next_block();
      const bool is_sound = inst.sound();
      for (const auto& [hook, topic, checker] : hooks_of(inst)) {
        if (!enabled[topic] || (!is_sound && hook->needs != Needs::Nothing)) continue;
        if (hook->check) {
          run_hook(*hook, context, inst);
        } else if (hook->needs != Needs::SoundOperands || !touches_poison(context.model, inst)) {
          if (!checkers[checker]) checkers[checker] = hook->start(context);
          checkers[checker]->visit(inst);
        }
      }
      if (inst.is(trait::terminator)) context.is_past_terminator = true;
    }
  }
  for (const auto& checker : checkers)
    if (checker) checker->finish();
}

void Dispatch::run_on_section(SectionHook::Reads reads, const Context& context, const Enabled& enabled) const {
  for (const auto& [hook, topic] : section_hooks_)
    if (hook.reads == reads && enabled[topic] && !is_cancelled()) hook.check(context);
}

}  // namespace spvflow
