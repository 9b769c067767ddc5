#include "rules/engine/pass_dumps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace spvflow {

void attribute_to_passes(const Document& document, std::vector<Diagnostic>& diagnostics, std::list<Finding>& storage) {
  std::map<const Origin*, size_t> passes;
  for (const auto& module : document.modules())
    if (!module->origin().pass.empty()) passes.try_emplace(&module->origin(), passes.size() + 1);
  if (passes.empty()) return;

  const auto origin_of = [&](const Diagnostic& diagnostic) {
    return &document.module_of(diagnostic.section()).origin();
  };
  using Sighting = std::tuple<size_t, const Rule*, std::string_view>;
  std::multiset<Sighting> seen;
  for (const Diagnostic& diagnostic : diagnostics)
    if (const auto pass = passes.find(origin_of(diagnostic)); pass != passes.end())
      seen.emplace(pass->second, &diagnostic.rule(), diagnostic.message());
  for (Diagnostic& diagnostic : diagnostics) {
    const auto pass = passes.find(origin_of(diagnostic));
    if (pass == passes.end()) continue;
    if (const auto earlier = seen.find({pass->second - 1, &diagnostic.rule(), diagnostic.message()});
        earlier != seen.end()) {
      seen.erase(earlier);
      diagnostic.severity = Severity::Off;
    } else {
      Finding& reworded = storage.emplace_back(*diagnostic.finding);
      reworded.message += fmt::format(" (first seen {})", pass->first->pass);
      diagnostic.finding = &reworded;
    }
  }
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Off; });
}

}  // namespace spvflow
