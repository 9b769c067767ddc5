#include "rules/engine/missing_environment.h"

#include <algorithm>
#include <set>

namespace spvflow {
namespace {

constexpr size_t most_bytes_checked_twice = size_t{512} << 10;

bool is_shader_without_environment(const Module& module, const Settings& settings) {
  const Facts& facts = module.facts();
  return facts.shader && facts.is_whole() && !facts.declares(spv::Capability::Kernel) &&
         !Target(settings.target, facts).environment;
}

}  // namespace

bool lacks_environment(const Linter& linter) {
  return std::ranges::any_of(linter.document().modules(), [&](const auto& module) {
    return is_shader_without_environment(*module, linter.settings());
  });
}

bool is_worth_checking_twice(const Document& document) {
  return (document.binary().empty() ? document.text().size() : document.binary().size()) <= most_bytes_checked_twice;
}

std::optional<size_t> errors_vulkan_would_add(Linter& linter) {
  const Document& document = linter.document();
  if (!is_worth_checking_twice(document)) return std::nullopt;
  const Settings own = linter.settings();
  const auto errors = [&] {
    std::multiset<std::pair<uint32_t, const Rule*>> found;
    for (const Diagnostic& diagnostic : linter.diagnostics())
      if (diagnostic.severity == Severity::Error &&
          is_shader_without_environment(document.module_of(diagnostic.section()), own))
        found.emplace(diagnostic.range.begin, &diagnostic.rule());
    return found;
  };
  const auto before = errors();
  Settings vulkan = own;
  vulkan.target.environment = find_environment(usual_environment);
  vulkan.least_shown = Severity::Error;
  linter.configure(std::move(vulkan));
  const auto after = errors();
  linter.configure(own);
  std::vector<std::pair<uint32_t, const Rule*>> added;
  std::ranges::set_difference(after, before, std::back_inserter(added));
  return added.size();
}

}  // namespace spvflow
