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

// One walk over some code.
class Dispatch::Pass {
 public:
  Pass(const Dispatch& dispatch, Context& context, const Enabled& enabled)
      : dispatch_(dispatch), context_(context), running_(enabled.hooks), unstarted_(dispatch.starting_) {}
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass() {
    for (const uint8_t place : started_checkers_) std::default_delete<Checker>()(checkers_[place]);
  }

  [[gnu::always_inline]] void visit(Inst inst, const HookSet& of_opcode) {
    visit_half<0>(inst, of_opcode[0]);
    visit_half<1>(inst, of_opcode[1]);
  }

  void finish() {
    std::ranges::sort(started_checkers_);
    for (const uint8_t place : started_checkers_) checkers_[place]->finish();
  }

 private:
  template <size_t Half>
  [[gnu::always_inline]] void visit_half(Inst inst, uint64_t of_opcode) {
    uint64_t due = of_opcode & running_[Half];
    if (due == 0) return;
    if ((due & unstarted_[Half]) != 0) due &= start(Half, due & unstarted_[Half]);
    if (!inst.sound()) due &= dispatch_.needing_nothing_[Half];
    for (; due != 0; due &= due - 1) {
      const size_t place = 64 * Half + static_cast<size_t>(std::countr_zero(due));
      if ((dispatch_.needing_sound_operands_[Half] & due & (0 - due)) != 0) {
        run_unless_poisoned(place, inst);
      } else if (const auto check = dispatch_.checks_[place]) {
        check(context_, inst);
      } else {
        checkers_[place]->visit(inst);
      }
    }
  }

  // Most hooks are for rare opcodes, so each is asked about only when the first of those comes. Gives those that run.
  [[gnu::noinline]] uint64_t start(size_t half, uint64_t hooks) {
    unstarted_[half] &= ~hooks;
    for (; hooks != 0; hooks &= hooks - 1) {
      const size_t place = 64 * half + static_cast<size_t>(std::countr_zero(hooks));
      const InstructionHook& hook = *dispatch_.hooks_[place];
      if (hook.applies && !hook.applies(context_)) {
        running_[half] &= ~(hooks & (0 - hooks));
      } else if (hook.start) {
        checkers_[place] = hook.start(context_).release();
        started_checkers_.push_back(static_cast<uint8_t>(place));
      }
    }
    return running_[half];
  }

  // Few instructions have findings, so it costs less to look for poison afterwards. The model shows it as unknown.
  [[gnu::noinline]] void run_unless_poisoned(size_t place, Inst inst) {
    const auto check = dispatch_.checks_[place];
    if (!check) {
      if (!touches_poison(context_.model, inst)) checkers_[place]->visit(inst);
    } else if (!inst.pending()) {
      const size_t earlier = context_.finding_count();
      check(context_, inst);
      if (context_.finding_count() > earlier && touches_poison(context_.model, inst)) context_.withdraw_from(earlier);
    }
  }

  static constexpr size_t most_hooks = 8 * sizeof(HookSet);

  const Dispatch& dispatch_;
  Context& context_;
  HookSet running_;
  HookSet unstarted_;
  SmallVector<uint8_t, most_hooks> started_checkers_;
  std::array<Checker*, most_hooks> checkers_;  // it owns those that have started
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
      if (hook.start || hook.applies) add_hook(starting_, hooks_.size());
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
  HookSet of_own_opcode{};
  for (const InstRange run : runs) {
    context.enter(run);
    const Code* chunk = nullptr;
    for (const Inst inst : run) {
      if (std::exchange(chunk, &inst.code()) != &inst.code() && is_cancelled()) return;
      if (inst.op() == Op::Label) context.enter_next_block();
      if (has_own_grammar) [[unlikely]]
        of_own_opcode = hooks_for(inst.opcode());
      const size_t place = inst.known() && !has_own_grammar ? places[static_cast<uint16_t>(inst.op())] : 0;
      pass.visit(inst, has_own_grammar ? of_own_opcode : by_opcode_[place]);
      if (inst.is(trait::terminator)) context.is_past_terminator = true;
    }
  }
  pass.finish();
}

void Dispatch::run_on_section(SectionHook::Reads reads, const Context& context, const Enabled& enabled) const {
  // Only a long section takes long enough to be worth stopping.
  const bool is_long = context.section.chunks.size() > 1;
  for (const auto& [check, topic] : section_checks_.at(static_cast<size_t>(reads)))
    if (enabled[topic] && !(is_long && is_cancelled())) check(context);
}

}  // namespace spvflow
