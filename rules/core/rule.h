#pragma once

#include <cstdint>
#include <optional>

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

}  // namespace spvflow
