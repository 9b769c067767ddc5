#pragma once

#include <bitset>

#include "rules/core/topic.h"

namespace spvflow {

// The hooks of some topics, sorted by when they run. It never changes, so any number of linters may share one.
class Dispatch {
 public:
  static constexpr size_t most_topics = 128;
  using Enabled = std::bitset<most_topics>;  // by place among the topics

  explicit Dispatch(std::span<const Topic* const> topics);
  // Of all_topics().
  static const Dispatch& of_all_topics();

  Enabled enabled_by(const Settings& settings) const;
  const Enabled& leaving_demands() const { return leaving_demands_; }

  const TypeChecks& type_checks() const { return type_checks_; }

  // The one pass: hands each instruction to the hooks of its opcode.
  void run_on_code(std::span<const InstRange> runs, Context& context, const Enabled& enabled) const;
  void run_on_section(SectionHook::Reads reads, const Context& context, const Enabled& enabled) const;
  template <class Given>
  void run_on_module(const Given& context, const Enabled& enabled) const {
    for (const auto& [hook, topic] : module_hooks_)
      if (const auto* check = std::get_if<void (*)(const Given&)>(&hook); check && enabled[topic]) (*check)(context);
  }

 private:
  struct Hook {
    const InstructionHook* hook;
    size_t topic;
  };
  // A bit for each place among `hooks_`.
  using HookSet = std::array<uint64_t, 2>;
  class Pass;

  HookSet hooks_for(const Entry& opcode) const;

  std::span<const Topic* const> topics_;
  Enabled leaving_demands_;
  TypeChecks type_checks_;
  std::vector<std::pair<SectionHook, size_t>> section_hooks_;  // each with its topic, as in the next
  std::vector<std::pair<ModuleHook, size_t>> module_hooks_;
  Enabled always_on_;  // the topics that have an error, or no rule of their own
  std::vector<size_t> optional_topics_;
  std::vector<Hook> hooks_;
  // By an opcode's place in the built-in grammar, which is 0 for what is no instruction.
  std::vector<HookSet> by_opcode_;
};

}  // namespace spvflow
