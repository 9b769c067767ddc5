#include "rules/engine/echoes.h"

#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace spvflow {
namespace {

// The causes of the findings so far.
class KnownCauses {
 public:
  void add(const Finding& finding) { causes_.insert(finding.causes.begin(), finding.causes.end()); }

  bool explain(const Finding& finding) const {
    const auto is_poisoned = [&](const Note& note) {
      return note.definition && causes_.contains({Cause::Kind::Definition, note.definition});
    };
    return (finding.severity == Severity::Error && std::ranges::any_of(finding.notes, is_poisoned)) ||
           std::ranges::any_of(finding.follows_from, [&](const Cause& cause) { return causes_.contains(cause); });
  }

 private:
  std::set<Cause> causes_;
};

// These three withhold a diagnostic by taking its finding away.
void withhold_echoes_of_missing_ids(std::span<Diagnostic> all) {
  const auto lost_results = static_cast<size_t>(std::ranges::count_if(
      all, [](const Diagnostic& one) { return one.finding->cause(Cause::Kind::LostResult) != nullptr; }));
  std::map<Cause, Diagnostic*> undefined;  // null where a lost result accounts for it
  for (Diagnostic& diagnostic : all) {
    const Cause* id = diagnostic.finding->cause(Cause::Kind::UndefinedId);
    if (!id) continue;
    const auto [first, is_new] = undefined.try_emplace(*id, undefined.size() < lost_results ? nullptr : &diagnostic);
    if (first->second == &diagnostic) continue;
    if (first->second && first->second->repeats.size() < Finding::most_notes)
      first->second->repeats.push_back(diagnostic.finding);
    diagnostic.finding = nullptr;
  }
  if (undefined.empty() && lost_results == 0) return;
  for (Diagnostic& diagnostic : all)
    if (diagnostic.finding && std::ranges::count(diagnostic.finding->follows_from, Cause(Cause::Kind::MissingId)) > 0)
      diagnostic.finding = nullptr;
}

void withhold_echoes_from_above(std::span<Diagnostic> all) {
  KnownCauses causes;
  for (Diagnostic& diagnostic : all)
    if (diagnostic.finding && diagnostic.severity != Severity::Off) {
      if (causes.explain(*diagnostic.finding)) {
        diagnostic.finding = nullptr;
      } else {
        causes.add(*diagnostic.finding);
      }
    }
}

void withhold_echoes_from_below(std::span<Diagnostic> all) {
  KnownCauses causes;
  for (Diagnostic& diagnostic : all | std::views::reverse)
    if (diagnostic.finding && diagnostic.severity != Severity::Off) {
      if (causes.explain(*diagnostic.finding)) {
        diagnostic.finding = nullptr;
      } else if (diagnostic.finding->explains_earlier) {
        causes.add(*diagnostic.finding);
      }
    }
}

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
  if (std::ranges::any_of(own, [](const Diagnostic& one) { return !one.finding->causes.empty(); })) {
    std::ranges::stable_sort(own, {},
                             [](const Diagnostic& one) { return std::pair(one.range.begin, one.rule().name); });
    withhold_echoes_of_missing_ids(own);
    withhold_echoes_from_above(own);
    withhold_echoes_from_below(own);
  }
  const auto gone =
      std::ranges::remove_if(own, [](const Diagnostic& one) { return !one.finding || one.severity == Severity::Off; });
  diagnostics.resize(diagnostics.size() - gone.size());
}

void remove_repeats(std::vector<Diagnostic>& diagnostics) {
  std::set<Cause> said;
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    const Cause* name = diagnostic.finding->cause(Cause::Kind::OnceInFile);
    return name && !said.insert(*name).second;
  });
}

}  // namespace spvflow
