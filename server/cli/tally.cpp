#include "server/cli/tally.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "rules/engine/missing_environment.h"

namespace spvflow {

void Tally::count_without_environment(std::optional<size_t> vulkan_errors) {
  ++without_environment_;
  uncounted_ += vulkan_errors ? 0 : 1;
  vulkan_errors_ += vulkan_errors.value_or(0);
}

void Tally::add(const Tally& other) {
  std::ranges::transform(findings_, other.findings_, findings_.begin(), std::plus());
  for (size_t Tally::* number : {&Tally::files, &Tally::fixed, &Tally::known, &Tally::partly_checked,
                                 &Tally::without_environment_, &Tally::uncounted_, &Tally::vulkan_errors_})
    this->*number += other.*number;
}

bool Tally::has_any(Severity least) const {
  return std::ranges::any_of(std::span(findings_).subspan(static_cast<size_t>(least)),
                             [](size_t found) { return found > 0; });
}

std::string Tally::about_environment() const {
  if (without_environment_ == 0) return "";
  std::string effect = fmt::format("{} would add {}", usual_environment,
                                   vulkan_errors_ == 0 ? "no errors" : counted(vulkan_errors_, "error"));
  if (uncounted_ > 0) effect += fmt::format(", not counting {}", counted(uncounted_, "large file"));
  if (uncounted_ == without_environment_) effect = "Vulkan's rules were not checked";
  return fmt::format("No environment is set{}; {}. Choose one with --target-env or in .spvflow.toml.\n",
                     without_environment_ < files ? " for " + counted(without_environment_, "file") : "", effect);
}

std::string Tally::summary(std::string_view fixed_words, std::string_view known_words) const {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Hint})
    if (const size_t found = findings_.at(static_cast<size_t>(severity)); found > 0)
      parts.push_back(counted(found, name_of(severity)));
  if (parts.empty()) parts.emplace_back(known > 0 ? "no new findings" : "no findings");
  const auto besides = [](size_t number, std::string_view words) {
    return number == 0 ? "" : fmt::format("; {} {}", counted(number, "finding"), words);
  };
  const std::string partly =
      partly_checked == 0 ? ""
                          : fmt::format(" {} could be checked only in part, as a fragment, a template or a listing.",
                                        counted(partly_checked, "module"));
  return fmt::format("{}Checked {}: {}{}{}.{}\n", about_environment(), counted(files, "file"), fmt::join(parts, ", "),
                     besides(fixed, fixed_words), besides(known, known_words), partly);
}

}  // namespace spvflow
