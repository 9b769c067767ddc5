#include "rules/engine/stages.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace spvflow {

void attribute_to_stages(const Document& document, std::vector<Diagnostic>& diagnostics, std::list<Finding>& storage) {
  std::map<const Origin*, size_t> stages;
  for (const auto& module : document.modules())
    if (!module->origin().stage.empty()) stages.try_emplace(&module->origin(), stages.size() + 1);
  if (stages.empty()) return;

  const auto origin_of = [&](const Diagnostic& diagnostic) {
    return &document.module_of(diagnostic.section()).origin();
  };
  using Sighting = std::tuple<size_t, const Rule*, std::string_view>;
  std::multiset<Sighting> seen;
  for (const Diagnostic& diagnostic : diagnostics)
    if (const auto stage = stages.find(origin_of(diagnostic)); stage != stages.end())
      seen.emplace(stage->second, &diagnostic.rule(), diagnostic.message());
  for (Diagnostic& diagnostic : diagnostics) {
    const auto stage = stages.find(origin_of(diagnostic));
    if (stage == stages.end()) continue;
    if (const auto earlier = seen.find({stage->second - 1, &diagnostic.rule(), diagnostic.message()});
        earlier != seen.end()) {
      seen.erase(earlier);
      diagnostic.severity = Severity::Off;
    } else {
      Finding& reworded = storage.emplace_back(*diagnostic.finding);
      reworded.message += fmt::format(" (first seen {})", stage->first->stage);
      diagnostic.finding = &reworded;
    }
  }
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Off; });
}

}  // namespace spvflow
