#include "rules/engine/echoes.h"

#include <numeric>
#include <ranges>
#include <set>

namespace spvflow {
namespace {

// What the findings so far have put in doubt.
class Suspicions {
 public:
  void add(const Finding& finding) {
    causes_.insert(finding.causes.begin(), finding.causes.end());
    if (finding.doubts) doubted_.insert(finding.doubts);
    doubted_.insert(finding.also_doubts.begin(), finding.also_doubts.end());
  }

  bool account_for(const Finding& finding) const {
    const auto is_doubted = [&](const Note& note) { return doubted_.contains(note.definition); };
    return (finding.severity == Severity::Error && std::ranges::any_of(finding.notes, is_doubted)) ||
           std::ranges::any_of(finding.echoes, [&](const std::string& cause) { return causes_.contains(cause); });
  }

 private:
  std::set<std::string_view> causes_;
  std::set<Id> doubted_;
};

}  // namespace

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
  Suspicions from_above;
  for (Diagnostic& diagnostic : own)
    if (from_above.account_for(*diagnostic.finding)) {
      diagnostic.finding = nullptr;
    } else {
      from_above.add(*diagnostic.finding);
    }
  Suspicions from_below;
  for (Diagnostic& diagnostic : own | std::views::reverse)
    if (diagnostic.finding && diagnostic.finding->explains_earlier) {
      from_below.add(*diagnostic.finding);
    } else if (diagnostic.finding && from_below.account_for(*diagnostic.finding)) {
      diagnostic.finding = nullptr;
    }
  std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return !diagnostic.finding; });
}

void remove_repeats(std::vector<Diagnostic>& diagnostics) {
  std::set<std::string_view> said;
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return diagnostic.finding->once_a_file && !said.insert(diagnostic.message()).second;
  });
}

}  // namespace spvflow
