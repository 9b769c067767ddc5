#pragma once

#include <bitset>

#include "rules/core/topic.h"

namespace spvflow {

// The hooks of some topics, sorted by when they run. It never changes, so any number of linters may share one.
class Dispatch {
 public:
  static constexpr size_t most_topics = 128;
  // A bit for each place among the instruction hooks.
  using HookSet = std::array<uint64_t, 2>;
  // Some topics, with their instruction hooks.
  struct Enabled {
    std::bitset<most_topics> topics;
    HookSet hooks{};

    bool operator[](size_t topic) const { return topics[topic]; }
    Enabled operator&(const Enabled& other) const {
      return {topics & other.topics, {hooks[0] & other.hooks[0], hooks[1] & other.hooks[1]}};
    }
    Enabled& operator|=(const Enabled& other) {
      return *this = {topics | other.topics, {hooks[0] | other.hooks[0], hooks[1] | other.hooks[1]}};
    }
  };

  explicit Dispatch(std::span<const Topic* const> topics);
  // Of all_topics().
  static const Dispatch& of_all_topics();

  Enabled enabled_by(const Settings& settings) const;
  const Enabled& leaving_demands() const { return leaving_demands_; }

  // Parts whose walks over code can be made side by side: each Checker, and then all other hooks.
  std::vector<Enabled> split(const Enabled& enabled) const;

  const TypeChecks& type_checks() const { return type_checks_; }

  // Hands each instruction to the hooks of its opcode. Each Checker then takes all of its own in a row.
  void run_on_code(std::span<const InstRange> runs, Context& context, const Enabled& enabled) const;
  void run_on_section(SectionHook::Reads reads, const Context& context, const Enabled& enabled) const;
  template <class Given>
  void run_on_module(const Given& context, const Enabled& enabled) const {
    for (const auto& [check, topic] : std::get<ChecksOf<Given>>(module_checks_))
      if (enabled[topic]) check(context);
  }

 private:
  class Pass;

  HookSet hooks_for(const Entry& opcode) const;
  void index_by_opcode();

  Enabled leaving_demands_;
  TypeChecks type_checks_;
  template <class Given>
  using ChecksOf = std::vector<std::pair<void (*)(const Given&), size_t>>;  // each with its topic
  std::array<ChecksOf<Context>, 2> section_checks_;                         // by what they read
  std::tuple<ChecksOf<DeclarationsContext>, ChecksOf<ModuleContext>> module_checks_;
  Enabled always_on_;  // the topics that have an error, or no rule of their own
  std::vector<std::pair<const Topic*, Enabled>> optional_topics_;
  std::vector<const InstructionHook*> hooks_;
  std::vector<void (*)(const Context&, Inst)> checks_;  // of those hooks; null for one that has a Checker
  HookSet with_condition_{};
  HookSet with_checker_{};
  HookSet needing_nothing_{};
  HookSet needing_sound_operands_{};
  // By an opcode's place in the built-in grammar, which is 0 for what is no instruction.
  std::vector<HookSet> by_opcode_;
  OpcodeTable<HookSet> by_core_opcode_;
  struct CheckerHook {
    size_t place;  // among the hooks
    OpcodeTable<Interest> interests;
  };
  std::vector<CheckerHook> checkers_;
};

}  // namespace spvflow
