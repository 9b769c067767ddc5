#include "rules/engine/dispatch.h"

#include <bit>
#include <cassert>

#include "analysis/base/cancellation.h"
#include "analysis/base/small_vector.h"
#include "rules/core/poison.h"
#include "rules/engine/registry.h"

namespace spvflow {
namespace {

template <class HookSet>
void add_hook(HookSet& hooks, size_t place) {
  hooks.at(place / 64) |= uint64_t{1} << place % 64;
}

}  // namespace

// One walk over some code, for the hooks that have no Checker.
class Dispatch::Pass {
 public:
  Pass(const Dispatch& dispatch, Context& context, const Enabled& enabled)
      : dispatch_(dispatch),
        context_(context),
        running_{enabled.hooks[0] & ~dispatch.with_checker_[0], enabled.hooks[1] & ~dispatch.with_checker_[1]},
        unasked_(dispatch.with_condition_) {}

  [[gnu::always_inline]] void visit(Inst inst, const HookSet& of_opcode) {
    met[0] |= of_opcode[0];
    met[1] |= of_opcode[1];
    if (((of_opcode[0] & running_[0]) | (of_opcode[1] & running_[1])) == 0) return;
    visit_half<0>(inst, of_opcode[0] & running_[0]);
    visit_half<1>(inst, of_opcode[1] & running_[1]);
  }

  bool is_idle() const { return running_ == HookSet{}; }

  // For a grammar of the user's own.
  [[gnu::cold]] void visit_slowly(Inst inst) { visit(inst, dispatch_.hooks_for(inst.opcode())); }

  HookSet met{};  // those that some instruction is for

 private:
  template <size_t Half>
  [[gnu::always_inline]] void visit_half(Inst inst, uint64_t due) {
    if ((due & unasked_[Half]) != 0) due &= ask(Half, due & unasked_[Half]);
    if (!inst.sound()) due &= dispatch_.needing_nothing_[Half];
    if (inst.pending()) due &= ~dispatch_.needing_sound_operands_[Half];
    for (; due != 0; due &= due - 1) {
      const size_t place = 64 * Half + static_cast<size_t>(std::countr_zero(due));
      const size_t earlier = context_.finding_count();
      dispatch_.checks_[place](context_, inst);
      if (context_.finding_count() != earlier) [[unlikely]]
        withdraw_if_poisoned(place, inst, earlier);
    }
  }

  // Most hooks are for rare opcodes, so each is asked about only when the first of those comes. Gives those that run.
  [[gnu::noinline]] uint64_t ask(size_t half, uint64_t hooks) {
    unasked_[half] &= ~hooks;
    for (; hooks != 0; hooks &= hooks - 1)
      if (!dispatch_.hooks_[64 * half + static_cast<size_t>(std::countr_zero(hooks))]->applies(context_))
        running_[half] &= ~(hooks & (0 - hooks));
    return running_[half];
  }

  // Few instructions have findings, so it costs less to look for poison afterwards. The model shows it as unknown.
  [[gnu::cold]] void withdraw_if_poisoned(size_t place, Inst inst, size_t earlier) {
    if (dispatch_.hooks_[place]->needs == Needs::SoundOperands && touches_poison(context_.model, inst))
      context_.withdraw_from(earlier);
  }

  const Dispatch& dispatch_;
  Context& context_;
  HookSet running_;
  HookSet unasked_;
};

Dispatch::Dispatch(std::span<const Topic* const> topics) {
  assert(topics.size() <= most_topics);
  for (size_t i = 0; i < topics.size(); ++i) {
    const Topic& topic = *topics[i];
    Enabled own;
    own.topics[i] = true;
    for (const SectionHook& hook : topic.section)
      section_checks_.at(static_cast<size_t>(hook.reads)).emplace_back(hook.check, i);
    for (const ModuleHook& hook : topic.module)
      std::visit([&]<class Given>(
                     void (*check)(const Given&)) { std::get<ChecksOf<Given>>(module_checks_).emplace_back(check, i); },
                 hook);
    for (const InstructionHook& hook : topic.instruction) {
      add_hook(own.hooks, hooks_.size());
      if (hook.applies) add_hook(with_condition_, hooks_.size());
      if (hook.run_checker) add_hook(with_checker_, hooks_.size());
      if (hook.needs == Needs::Nothing) add_hook(needing_nothing_, hooks_.size());
      if (hook.needs == Needs::SoundOperands) add_hook(needing_sound_operands_, hooks_.size());
      hooks_.push_back(&hook);
      checks_.push_back(hook.check);
    }
    if (topic.leaves_demands) leaving_demands_ |= own;
    if (topic.rules.empty() || std::ranges::count(topic.rules, Severity::Error, &Rule::severity) > 0) {
      always_on_ |= own;
    } else {
      optional_topics_.emplace_back(&topic, own);
    }
  }
  // An instruction gets only its first error, so these keep the order of topics.inc.
  for (const Topic* topic : all_topics())
    for (const TypeHook& hook : topic->types)
      for (const Op op : hook.opcodes) type_checks_.add(op, hook.check);
  const std::span<const Entry> opcodes = built_in_grammar.opcodes.entries;
  by_opcode_.resize(opcodes.size() + 1);
  by_opcode_[0] = hooks_for(Grammar::no_entry);
  for (size_t place = 0; place < hooks_.size(); ++place) {
    const Opcodes& wanted = hooks_[place]->opcodes;
    for (const Op op : wanted.listed)
      add_hook(by_opcode_[built_in_grammar.opcode_places[static_cast<uint16_t>(op)]], place);
    for (size_t i = 0; i < opcodes.size() && wanted.listed.empty(); ++i)
      if (wanted.wanted(opcodes[i])) add_hook(by_opcode_[i + 1], place);

    // Extensions' opcodes come after these, and are rare.
    constexpr uint16_t core_opcodes = 512;
    std::vector<uint8_t>& numbers = wanted_by_checker_.emplace_back();
    for (uint16_t number = 0; number < core_opcodes && hooks_[place]->run_checker; ++number)
      numbers.push_back(by_opcode_[built_in_grammar.opcode_places[number]][place / 64] >> place % 64 & 1);
  }
}

const Dispatch& Dispatch::of_all_topics() {
  static const Dispatch dispatch(all_topics());
  return dispatch;
}

Dispatch::Enabled Dispatch::enabled_by(const Settings& settings) const {
  Enabled enabled = always_on_;
  for (const auto& [topic, own] : optional_topics_)
    if (std::ranges::any_of(topic->rules, [&](const Rule* rule) { return settings.is_on(*rule); })) enabled |= own;
  return enabled;
}

std::vector<Dispatch::Enabled> Dispatch::split(const Enabled& enabled) const {
  std::vector<Enabled> parts;
  for (size_t place = 0; place < hooks_.size(); ++place) {
    if (!hooks_[place]->run_checker) continue;
    Enabled own{enabled.topics};
    add_hook(own.hooks, place);
    parts.push_back(own & enabled);
  }
  parts.push_back(enabled & Enabled{enabled.topics, {~with_checker_[0], ~with_checker_[1]}});
  return parts;
}

Dispatch::HookSet Dispatch::hooks_for(const Entry& opcode) const {
  HookSet hooks{};
  for (size_t place = 0; place < hooks_.size(); ++place)
    if (hooks_[place]->opcodes.wanted(opcode)) add_hook(hooks, place);
  return hooks;
}

void Dispatch::run_on_code(std::span<const InstRange> runs, Context& context, const Enabled& enabled) const {
  Pass pass(*this, context, enabled);
  const bool has_own_grammar = &context.model.grammar() != &built_in_grammar;
  const std::span<const uint16_t> places = built_in_grammar.opcode_places;
  const auto visit = [&](Inst inst) {
    if (has_own_grammar) [[unlikely]]
      return pass.visit_slowly(inst);
    pass.visit(inst, by_opcode_[inst.known() ? places[static_cast<uint16_t>(inst.op())] : 0]);
  };
  if (pass.is_idle()) {
    pass.met = with_checker_;
  } else if (!walk_code(runs, context, visit)) {
    return;
  }

  for (size_t half = 0; half < pass.met.size(); ++half)
    for (uint64_t due = pass.met[half] & enabled.hooks[half] & with_checker_[half]; due != 0; due &= due - 1) {
      const size_t place = 64 * half + static_cast<size_t>(std::countr_zero(due));
      if (const InstructionHook& hook = *hooks_[place]; !hook.applies || hook.applies(context))
        hook.run_checker({runs, context, hook.opcodes, hook.needs,
                          has_own_grammar ? std::span<const uint8_t>() : wanted_by_checker_[place]});
    }
}

void Dispatch::run_on_section(SectionHook::Reads reads, const Context& context, const Enabled& enabled) const {
  // Only a long section takes long enough to be worth stopping.
  const bool is_long = context.section.chunks.size() > 1;
  for (const auto& [check, topic] : section_checks_.at(static_cast<size_t>(reads)))
    if (enabled[topic] && !(is_long && is_cancelled())) check(context);
}

}  // namespace spvflow
