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

template <class HookSet>
bool has_hook(const HookSet& hooks, size_t place) {
  return (hooks[place / 64] >> place % 64 & 1) != 0;
}

// For a grammar of the user's own.
constexpr OpcodeTable<Interest> interest_in_any_opcode = [] {
  OpcodeTable<Interest> interests{};
  interests.fill(Interest::Ask);
  return interests;
}();

}  // namespace

// One walk over some code, for the hooks that have no Checker.
class Dispatch::Pass {
 public:
  Pass(const Dispatch& dispatch, Context& context, const Enabled& enabled)
      : dispatch_(dispatch),
        context_(context),
        running_{enabled.hooks[0] & ~dispatch.with_checker_[0], enabled.hooks[1] & ~dispatch.with_checker_[1]},
        unasked_(dispatch.with_condition_) {}

  bool is_idle() const { return running_ == HookSet{}; }
  bool runs_any(const HookSet& hooks) const { return ((hooks[0] & running_[0]) | (hooks[1] & running_[1])) != 0; }

  [[gnu::always_inline]] void visit(Inst inst, const HookSet& of_opcode) {
    visit_half<0>(inst, of_opcode[0] & running_[0]);
    visit_half<1>(inst, of_opcode[1] & running_[1]);
  }

 private:
  template <size_t Half>
  [[gnu::always_inline]] void visit_half(Inst inst, uint64_t due) {
    if (due == 0) return;
    if ((due & unasked_[Half]) != 0) due &= ask(Half, due & unasked_[Half]);
    if (!inst.sound() || inst.pending()) [[unlikely]]
      due &= inst.sound() ? ~dispatch_.needing_sound_operands_[Half] : dispatch_.needing_nothing_[Half];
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
  index_by_opcode();
}

void Dispatch::index_by_opcode() {
  const std::span<const Entry> opcodes = built_in_grammar.opcodes.entries;
  const std::span<const uint16_t> places = built_in_grammar.opcode_places;
  by_opcode_.resize(opcodes.size() + 1);
  by_opcode_[0] = hooks_for(Grammar::no_entry);
  for (size_t place = 0; place < hooks_.size(); ++place) {
    const Opcodes& wanted = hooks_[place]->opcodes;
    for (const Op op : wanted.listed) add_hook(by_opcode_[places[static_cast<uint16_t>(op)]], place);
    for (size_t i = 0; i < opcodes.size() && wanted.listed.empty(); ++i)
      if (wanted.wanted(opcodes[i])) add_hook(by_opcode_[i + 1], place);
  }
  for (size_t number = 0; number < rare_opcodes; ++number) by_core_opcode_[number] = by_opcode_[places[number]];
  by_core_opcode_[rare_opcodes].fill(UINT64_MAX);

  for (size_t place = 0; place < hooks_.size(); ++place) {
    if (!hooks_[place]->run_checker) continue;
    OpcodeTable<Interest>& interests = checkers_.emplace_back(CheckerHook{place}).interests;
    for (size_t number = 0; number < rare_opcodes; ++number)
      if (has_hook(by_core_opcode_[number], place)) interests[number] = Interest::Wanted;
    if (Interest& label = interests[place_in_table(Op::Label)]; label == Interest::None) label = Interest::OnlyCounted;
    interests[rare_opcodes] = Interest::Ask;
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
  for (const CheckerHook& checker : checkers_) {
    Enabled own{enabled.topics};
    add_hook(own.hooks, checker.place);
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
  const auto stops_at = [&](Op op) {
    return pass.runs_any(by_core_opcode_[place_in_table(op)]) || op == Op::Label || has_own_grammar;
  };
  const auto hooks_of = [&](Inst inst) {
    if (has_own_grammar) [[unlikely]]
      return hooks_for(inst.opcode());
    const auto number = static_cast<size_t>(inst.op());
    if (number < rare_opcodes) return by_core_opcode_[number];
    return by_opcode_[inst.op() < Op::PlainText ? built_in_grammar.opcode_places[number] : 0];
  };
  if (!pass.is_idle() && !walk_code(runs, context, stops_at, [&](Inst inst) { pass.visit(inst, hooks_of(inst)); }))
    return;

  for (const auto& [place, interests] : checkers_)
    if (const InstructionHook& hook = *hooks_[place];
        has_hook(enabled.hooks, place) && (!hook.applies || hook.applies(context)))
      hook.run_checker({runs, context, hook.opcodes, has_own_grammar ? interest_in_any_opcode : interests});
}

void Dispatch::run_on_section(SectionHook::Reads reads, const Context& context, const Enabled& enabled) const {
  // Only a long section takes long enough to be worth stopping.
  const bool is_long = context.section.chunks.size() > 1;
  for (const auto& [check, topic] : section_checks_.at(static_cast<size_t>(reads)))
    if (enabled[topic] && !(is_long && is_cancelled())) check(context);
}

}  // namespace spvflow
