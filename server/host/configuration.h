#pragma once

#include <filesystem>

#include "rules/engine/linter.h"

namespace spvflow {

inline constexpr std::string_view configuration_name = ".spvflow.toml";

struct Configuration {
  std::filesystem::path folder;  // patterns are relative to it
  std::string target_environment;
  std::vector<std::string> include{"*.spvasm"};
  std::vector<std::string> exclude;
  std::map<const Rule*, Severity> severities;

  bool operator==(const Configuration&) const = default;
  // Paths are absolute and normal.
  bool includes(const std::filesystem::path& file) const;
  bool excludes(const std::filesystem::path& path) const;
  // A non-empty `preferred` wins over the file's.
  std::string environment(const std::string& preferred) const {
    return preferred.empty() ? target_environment : preferred;
  }
  Settings settings(const std::string& preferred_environment) const;
};

// The nearest configuration file in this folder or above; empty if there is none.
std::filesystem::path find_configuration(const std::filesystem::path& folder);
// Throws a Failure that names the file and the line.
Configuration read_configuration(const std::filesystem::path& file);

// "unknown target environment `x`", with the nearest known name.
std::string unknown_environment_message(std::string_view name);

}  // namespace spvflow
