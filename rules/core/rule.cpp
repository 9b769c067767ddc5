#include "rules/core/rule.h"

#include <algorithm>
#include <array>

namespace spvflow {
namespace {

constexpr std::array<std::string_view, 4> severity_names = {"off", "hint", "warning", "error"};

}  // namespace

std::string_view name_of(Severity severity) { return severity_names.at(static_cast<size_t>(severity)); }

std::optional<Severity> severity_named(std::string_view name) {
  const auto found = std::ranges::find(severity_names, name);
  if (found == severity_names.end()) return std::nullopt;
  return static_cast<Severity>(found - severity_names.begin());
}

}  // namespace spvflow
