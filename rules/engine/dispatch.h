#pragma once

#include <bitset>

#include "rules/core/topic.h"

namespace spvflow {

// The hooks of some topics, sorted by when they run. It never changes, so any number of linters may share one.
class Dispatch {
 public:
  static constexpr size_t most_topics = 256;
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
    uint16_t topic;
    uint16_t checker;  // its place among those that have one
  };

  std::vector<Hook> hooks_for(const Entry& opcode) const;

  std::span<const Topic* const> topics_;
  Enabled leaving_demands_;
  TypeChecks type_checks_;
  std::vector<std::pair<SectionHook, size_t>> section_hooks_;  // each with its topic, as in the next
  std::vector<std::pair<ModuleHook, size_t>> module_hooks_;
  std::vector<Hook> all_hooks_;
  uint16_t checker_count_ = 0;
  // By an opcode's place in the built-in grammar, which is 0 for what is no instruction.
  std::vector<Hook> by_opcode_;
  std::vector<uint32_t> starts_{0};
};

}  // namespace spvflow
