#pragma once

#include <array>
#include <string>

#include "rules/core/rule.h"

namespace spvflow {

// What `check` has found in one file, or in all.
class Tally {
 public:
  size_t files = 0;
  size_t fixed = 0;
  size_t known = 0;  // to the baseline

  void count(Severity severity) { ++findings_.at(static_cast<size_t>(severity)); }
  // For a file with a shader that has no environment, and the errors that Vulkan would add if those were counted.
  void count_without_environment(std::optional<size_t> vulkan_errors);
  void add(const Tally& other);

  bool has_any(Severity least) const;
  // The last lines of a run. The words follow the numbers `fixed` and `known`.
  std::string summary(std::string_view fixed_words, std::string_view known_words) const;

 private:
  std::string about_environment() const;

  std::array<size_t, 4> findings_{};  // by severity
  size_t without_environment_ = 0;
  size_t uncounted_ = 0;  // of those
  size_t vulkan_errors_ = 0;
};

}  // namespace spvflow
