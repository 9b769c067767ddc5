#include "rules/engine/echoes.h"

#include <numeric>
#include <set>

namespace spvflow {

MinorVersion likeliest_version(std::span<const Finding* const> findings) {
  MinorVersion best = 0;
  ptrdiff_t fewest = PTRDIFF_MAX;
  for (MinorVersion version = 0; version <= newest_version; ++version) {
    const ptrdiff_t count =
        std::ranges::count_if(findings, [&](const Finding* finding) { return finding->holds_in(version); });
    if (count <= fewest) std::tie(best, fewest) = std::pair(version, count);
  }
  return best;
}

void remove_echoes(std::vector<Diagnostic>& diagnostics, size_t first) {
  const std::span own = std::span(diagnostics).subspan(first);
  if (std::ranges::all_of(own,
                          [](const Diagnostic& one) { return !one.finding->doubts && one.finding->causes.empty(); }))
    return;
  std::ranges::stable_sort(own, {}, [](const Diagnostic& one) { return std::pair(one.range.begin, one.rule().name); });
  std::set<std::string_view> causes;
  std::set<Id> doubted;
  for (Diagnostic& diagnostic : own) {
    const Finding& finding = *diagnostic.finding;
    const bool rests_on_doubt =
        finding.severity == Severity::Error &&
        std::ranges::any_of(finding.notes, [&](const Note& note) { return doubted.contains(note.definition); });
    if (rests_on_doubt ||
        std::ranges::any_of(finding.echoes, [&](const std::string& cause) { return causes.contains(cause); })) {
      diagnostic.finding = nullptr;
    } else {
      causes.insert(finding.causes.begin(), finding.causes.end());
      if (finding.doubts) doubted.insert(finding.doubts);
    }
  }
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return !diagnostic.finding; });
}

}  // namespace spvflow
