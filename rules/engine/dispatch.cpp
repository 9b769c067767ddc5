#include "rules/engine/dispatch.h"

#include <bit>

#include <cassert>

#include "analysis/base/cancellation.h"
#include "rules/core/poison.h"
#include "rules/engine/registry.h"

namespace spvflow {
namespace {

template <class HookSet>
void add_hook(HookSet& hooks, size_t place) {
  hooks.at(place / 64) |= uint64_t{1} << place % 64;
}

}  // namespace

// One walk over some code.
class Dispatch::Pass {
 public:
  Pass(const Dispatch& dispatch, Context& context, const Enabled& enabled)
      : hooks_(dispatch.hooks_), context_(context), enabled_(enabled) {}

  void visit(Inst inst, const HookSet& of_opcode) {
    for (size_t half = 0; half < of_opcode.size(); ++half)
      for (uint64_t due = of_opcode[half] & ~off_[half]; due != 0; due &= due - 1) {
        const uint64_t bit = due & (0 - due);
        const size_t place = 64 * half + static_cast<size_t>(std::countr_zero(due));
        if ((started_[half] & bit) != 0 || start(place)) run(place, inst);
      }
  }

  void finish() {
    std::ranges::sort(owned_, {}, [](const auto& one) { return one.first; });
    for (const auto& [place, checker] : owned_) checker->finish();
  }

 private:
  // Most hooks are for rare opcodes, so each is asked about only when the first of those comes.
  [[gnu::noinline]] bool start(size_t place) {
    const InstructionHook& hook = *hooks_[place].hook;
    const bool runs = enabled_[hooks_[place].topic] && (!hook.applies || hook.applies(context_));
    add_hook(runs ? started_ : off_, place);
    if (runs && hook.start) {
      constexpr size_t usual_count = 8;
      owned_.reserve(usual_count);
      checkers_[place] = owned_.emplace_back(place, hook.start(context_)).second.get();
    }
    return runs;
  }

  void run(size_t place, Inst inst) {
    const InstructionHook& hook = *hooks_[place].hook;
    if (!inst.sound() && hook.needs != Needs::Nothing) return;
    if (hook.needs == Needs::SoundOperands) return run_unless_poisoned(place, inst);
    if (hook.check) return hook.check(context_, inst);
    checkers_[place]->visit(inst);
  }

  // Few instructions have findings, so it costs less to look for poison afterwards. The model shows it as unknown.
  void run_unless_poisoned(size_t place, Inst inst) {
    const InstructionHook& hook = *hooks_[place].hook;
    if (!hook.check) {
      if (!touches_poison(context_.model, inst)) checkers_[place]->visit(inst);
    } else if (!inst.pending()) {
      const size_t earlier = context_.finding_count();
      hook.check(context_, inst);
      if (context_.finding_count() > earlier && touches_poison(context_.model, inst)) context_.withdraw_from(earlier);
    }
  }

  const std::span<const Hook> hooks_;
  Context& context_;
  const Enabled& enabled_;
  HookSet started_{};
  HookSet off_{};
  std::array<Checker*, 8 * sizeof(HookSet)> checkers_;  // of the hooks that have started, and have one
  std::vector<std::pair<size_t, std::unique_ptr<Checker>>> owned_;
};

Dispatch::Dispatch(std::span<const Topic* const> topics) : topics_(topics) {
  assert(topics.size() <= most_topics);
  for (size_t i = 0; i < topics.size(); ++i) {
    leaving_demands_[i] = topics[i]->leaves_demands;
    for (const SectionHook& hook : topics[i]->section) section_hooks_.emplace_back(hook, i);
    for (const ModuleHook& hook : topics[i]->module) module_hooks_.emplace_back(hook, i);
    for (const InstructionHook& hook : topics[i]->instruction) hooks_.push_back({&hook, i});
    always_on_[i] =
        topics[i]->rules.empty() || std::ranges::count(topics[i]->rules, Severity::Error, &Rule::severity) > 0;
    if (!always_on_[i]) optional_topics_.push_back(i);
  }
  // An instruction gets only its first error, so these keep the order of topics.inc.
  for (const Topic* topic : all_topics())
    for (const TypeHook& hook : topic->types)
      for (const Op op : hook.opcodes) type_checks_.add(op, hook.check);
  const std::span<const Entry> opcodes = built_in_grammar.opcodes.entries;
  by_opcode_.resize(opcodes.size() + 1);
  by_opcode_[0] = hooks_for(Grammar::no_entry);
  for (size_t place = 0; place < hooks_.size(); ++place) {
    const Opcodes& wanted = hooks_[place].hook->opcodes;
    for (const Op op : wanted.listed)
      add_hook(by_opcode_[built_in_grammar.opcode_places[static_cast<uint16_t>(op)]], place);
    for (size_t i = 0; i < opcodes.size() && wanted.listed.empty(); ++i)
      if (wanted.wanted(opcodes[i])) add_hook(by_opcode_[i + 1], place);
  }
}

const Dispatch& Dispatch::of_all_topics() {
  static const Dispatch dispatch(all_topics());
  return dispatch;
}

Dispatch::Enabled Dispatch::enabled_by(const Settings& settings) const {
  Enabled enabled = always_on_;
  for (const size_t i : optional_topics_)
    enabled[i] = std::ranges::any_of(topics_[i]->rules, [&](const Rule* rule) { return settings.is_on(*rule); });
  return enabled;
}

Dispatch::HookSet Dispatch::hooks_for(const Entry& opcode) const {
  HookSet hooks{};
  for (size_t place = 0; place < hooks_.size(); ++place)
    if (hooks_[place].hook->opcodes.wanted(opcode)) add_hook(hooks, place);
  return hooks;
}

void Dispatch::run_on_code(std::span<const InstRange> runs, Context& context, const Enabled& enabled) const {
  Pass pass(*this, context, enabled);
  const bool has_own_grammar = &context.model.grammar() != &built_in_grammar;
  for (const InstRange run : runs) {
    context.enter(run);
    for (const Inst inst : run) {
      if (inst.index() == 0 && is_cancelled()) return;
      if (inst.op() == Op::Label) context.enter_next_block();
      pass.visit(inst,
                 has_own_grammar
                     ? hooks_for(inst.opcode())
                     : by_opcode_[inst.known() ? built_in_grammar.opcode_places[static_cast<uint16_t>(inst.op())] : 0]);
      if (inst.is(trait::terminator)) context.is_past_terminator = true;
    }
  }
  pass.finish();
}

void Dispatch::run_on_section(SectionHook::Reads reads, const Context& context, const Enabled& enabled) const {
  for (const auto& [hook, topic] : section_hooks_)
    if (hook.reads == reads && enabled[topic] && !is_cancelled()) hook.check(context);
}

}  // namespace spvflow
