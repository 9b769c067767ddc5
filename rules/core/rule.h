#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace spvflow {

enum class Severity : uint8_t { Off, Hint, Warning, Error };

std::string_view name_of(Severity severity);
std::optional<Severity> severity_named(std::string_view name);

struct Rule {
  std::string_view name;
  Severity severity;
  std::string_view summary;
  std::string_view reason;
  std::string_view example;  // see example_module; empty where the input is binary or too long to show
  bool marks_dead_code = false;
};

// In the order of the reference.
std::span<const Rule* const> all_rules();
const Rule* find_rule(std::string_view name);
// "unknown rule `x`", with the nearest known name.
std::string unknown_rule_message(std::string_view name);

// The declarations that examples take for granted.
std::string_view example_preamble();
// An example that has its own capabilities stands alone. Any other follows the preamble, and is the body of %main
// unless it has its own OpFunction.
std::string example_module(std::string_view example);

// For `spvflow explain`: one rule, the list of them, and docs/rules.md.
std::string explain(const Rule& rule);
std::string rule_list();
std::string rule_reference();

}  // namespace spvflow
