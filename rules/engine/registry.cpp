#include "rules/engine/registry.h"

#include <array>

#include "analysis/base/spelling.h"
#include "rules/core/topic.h"

namespace spvflow {

#define TOPIC(name) extern const Topic name##_topic;
#include "rules/engine/topics.inc"
#undef TOPIC

const Rule rule::spirv_val{
    "spirv-val", Severity::Error, "What your own spirv-as or spirv-val says of a module.",
    "With `--spirv-val`, or in an editor that finds them, the real tools check what spvflow's own rules do not, in each "
    "module that has no other error.",
    ""};

const Topic outside_tools_topic{.rules = {&rule::spirv_val}};

std::span<const Topic* const> all_topics() {
  static constexpr std::array topics = {
#define TOPIC(name) &name##_topic,
#include "rules/engine/topics.inc"
#undef TOPIC
  };
  return topics;
}

std::span<const Rule* const> all_rules() {
  static const std::vector<const Rule*> rules = [] {
    std::vector<const Rule*> all;
    for (const Topic* topic : all_topics()) all.insert(all.end(), topic->rules.begin(), topic->rules.end());
    return all;
  }();
  return rules;
}

const Rule* find_rule(std::string_view name) {
  const auto rules = all_rules();
  const auto found = std::ranges::find(rules, name, &Rule::name);
  return found == rules.end() ? nullptr : *found;
}

std::string unknown_rule_message(std::string_view name) {
  Nearest nearest(name, Nearest::any_distance);
  for (const Rule* known : all_rules()) nearest.offer(known->name);
  return fmt::format("unknown rule {}; the nearest is `{}`", in_backticks(name), nearest.best());
}

}  // namespace spvflow
