#include "rules/engine/proving.h"

#include <algorithm>
#include <unordered_set>

#include "rules/core/fixer.h"

namespace spvflow {
namespace {

// A section's findings, counted. Positions and messages shift with an edit; rules do not.
struct Tally {
  std::map<const Rule*, size_t> by_rule;
  size_t errors = 0;
  size_t warnings = 0;

  size_t of(const Rule& rule) const { return by_rule.contains(&rule) ? by_rule.at(&rule) : 0; }
  bool has_new_error(const Tally& before) const {
    return std::ranges::any_of(by_rule, [&](const auto& entry) {
      return entry.first->severity == Severity::Error && entry.second > before.of(*entry.first);
    });
  }
};

using Tallies = std::map<const Section*, Tally>;

void count(Tally& tally, const Diagnostic& diagnostic) {
  ++tally.by_rule[&diagnostic.rule()];
  tally.errors += diagnostic.severity == Severity::Error ? 1 : 0;
  tally.warnings += diagnostic.severity == Severity::Warning ? 1 : 0;
}

// Lints the edited text, and books each finding to the section of `document` that its place came from. What the user
// has silenced counts too: a fix must not break a rule merely because it is switched off.
Tallies tally_after(const Document& document, const std::string& text, const std::vector<Edit>& edits,
                    const Settings& settings) {
  const Document after(edited(text, edits), Document::usual_chunk_bytes, document.workers());
  Linter linter(after, {.target = settings.target, .honour_allow_comments = false});
  Tallies tallies;
  size_t next_edit = 0;
  int64_t shift = 0;
  for (const Diagnostic& diagnostic : linter.diagnostics()) {
    const auto end_in_new_text = [&](const Edit& edit) {
      return edit.range.begin + shift + static_cast<int64_t>(edit.text.size());
    };
    for (; next_edit < edits.size() && end_in_new_text(edits[next_edit]) <= diagnostic.range.begin; ++next_edit)
      shift = end_in_new_text(edits[next_edit]) - edits[next_edit].range.end;
    auto offset = static_cast<uint32_t>(diagnostic.range.begin - shift);
    if (next_edit < edits.size()) offset = std::min(offset, edits[next_edit].range.begin);
    count(tallies[&document.section_at(offset)], diagnostic);
  }
  return tallies;
}

struct Candidate {
  const Diagnostic* diagnostic;
  Fix* fix;
  bool holds = false;
  std::pair<size_t, size_t> leaves;  // errors, then warnings
};

// Fixes in different functions do not affect each other, so one lint of the whole text tries one from every function.
// Where a function has more fixes than there are rounds, several share a round.
void prove(const Linter& linter, std::vector<Candidate>& candidates) {
  const Document& document = linter.document();
  const std::string text = document.text().whole();
  // Tracing one error takes about as long as reading this much text.
  constexpr size_t bytes_an_error = 4000;
  const size_t most_rounds =
      std::clamp<size_t>(20'000'000 / (text.size() + bytes_an_error * candidates.size()), 6, 200);
  std::vector<std::vector<Candidate*>> rounds;
  std::map<const Section*, size_t> tried;
  for (Candidate& candidate : candidates) {
    const size_t round = tried[&candidate.diagnostic->section()]++ % most_rounds;
    if (round == rounds.size()) rounds.emplace_back();
    rounds[round].push_back(&candidate);
  }
  Tallies before = tally_after(document, text, {}, linter.settings());
  for (size_t number = 0; number < std::min(rounds.size(), 2 * most_rounds); ++number) {
    ChangeSet together;
    std::vector<Candidate*> round;
    std::vector<Candidate*> put_off;
    for (Candidate* candidate : rounds[number])
      (together.add(candidate->fix->change) ? round : put_off).push_back(candidate);
    if (!put_off.empty()) rounds.push_back(std::move(put_off));
    Tallies after = tally_after(document, text, together.edits(), linter.settings());
    std::unordered_set<const Section*> edited_sections;
    for (const Candidate* candidate : round) edited_sections.insert(&candidate->diagnostic->section());
    std::unordered_set<const Module*> harmed;
    for (const auto& [section, tally] : after)
      if (!edited_sections.contains(section) && tally.has_new_error(before[section]))
        harmed.insert(&document.module_of(*section));
    for (Candidate* candidate : round) {
      const Section* section = &candidate->diagnostic->section();
      const Rule& rule = candidate->diagnostic->rule();
      const Tally& now = after[section];
      candidate->leaves = {now.errors, now.warnings};
      candidate->holds = now.of(rule) < before[section].of(rule) && !harmed.contains(&document.module_of(*section)) &&
                         (candidate->fix->proof == Proof::Compare || !now.has_new_error(before[section]));
    }
  }
}

std::vector<Fix> survivors(std::span<Candidate> tried) {
  constexpr size_t most_fixes = 3;
  const auto rank = [](const Candidate& candidate) {
    return std::pair(!candidate.holds,
                     candidate.fix->proof == Proof::Compare ? candidate.leaves : std::pair<size_t, size_t>());
  };
  std::ranges::stable_sort(tried, {}, rank);
  std::vector<Fix> kept;
  for (const Candidate& candidate : tried)
    if (candidate.holds && kept.size() < most_fixes &&
        (candidate.fix->proof != Proof::Compare || candidate.leaves.first <= tried[0].leaves.first))
      kept.push_back(std::move(*candidate.fix));
  return kept;
}

// A guess about a function rests on all of it, so it waits for the lines that cannot be read.
bool is_premature(const Fix& fix, const Section& section) {
  return fix.proof == Proof::Compare && section.is_function() &&
         std::ranges::any_of(section.chunks, [](const Chunk* chunk) { return !chunk->faults.empty(); });
}

// One pass of fix_all. Dead code in a function with errors may be what a wrong branch cut off, so it waits.
std::vector<Diagnostic> fixable(const std::vector<Diagnostic>& diagnostics) {
  std::unordered_set<const Section*> broken;
  for (const Diagnostic& diagnostic : diagnostics)
    if (diagnostic.rule().severity == Severity::Error) broken.insert(&diagnostic.section());
  std::vector<Diagnostic> wanted;
  for (const Diagnostic& diagnostic : diagnostics)
    if (diagnostic.severity >= Severity::Warning &&
        (diagnostic.rule().severity == Severity::Error || !broken.contains(&diagnostic.section())))
      wanted.push_back(diagnostic);
  return wanted;
}

}  // namespace

std::vector<std::vector<Fix>> proved_fixes(Linter& linter, std::span<const Diagnostic> wanted, Severity least) {
  Fixer fixer(linter.document());
  std::vector<std::vector<Fix>> fixes;
  for (const Diagnostic& diagnostic : wanted)
    fixes.push_back(diagnostic.severity >= least ? fixer.fixes_of(diagnostic) : std::vector<Fix>());
  std::vector<Candidate> candidates;
  for (size_t i = 0; i < wanted.size(); ++i)
    if (!fixes[i].empty() && fixes[i][0].proof != Proof::None)
      for (Fix& fix : fixes[i]) candidates.push_back({&wanted[i], &fix});
  if (candidates.empty()) return fixes;
  prove(linter, candidates);
  for (std::span<Candidate> rest = candidates; !rest.empty();) {
    std::vector<Fix>& own = fixes[static_cast<size_t>(rest[0].diagnostic - wanted.data())];
    const size_t count = own.size();
    own = survivors(rest.first(count));
    rest = rest.subspan(count);
  }
  return fixes;
}

Fixed fix_all(std::string text, const Settings& settings, Safety boldest) {
  constexpr size_t most_passes = 200;
  Fixed fixed{std::move(text)};
  std::unordered_set<size_t> seen;
  while (seen.size() < most_passes && seen.insert(std::hash<std::string>{}(fixed.text)).second) {
    const Document document(fixed.text);
    Linter linter(document, settings);
    const std::vector<Diagnostic> wanted = fixable(linter.diagnostics());
    const std::vector<std::vector<Fix>> fixes = proved_fixes(linter, wanted);
    const auto gather = [&](bool one_a_section) {
      std::pair<ChangeSet, size_t> chosen;
      std::unordered_set<const Section*> served;
      for (size_t i = 0; i < wanted.size(); ++i) {
        if (fixes[i].empty() || fixes[i][0].safety > boldest || is_premature(fixes[i][0], wanted[i].section()))
          continue;
        if ((served.insert(&wanted[i].section()).second || !one_a_section) && chosen.first.add(fixes[i][0].change))
          ++chosen.second;
      }
      return chosen;
    };
    auto chosen = gather(false);
    if (chosen.first.empty()) break;
    // Two fixes that each hold may not hold together.
    if (auto cautious = gather(true); cautious.second < chosen.second) {
      Tallies before = tally_after(document, fixed.text, {}, settings);
      const Tallies after = tally_after(document, fixed.text, chosen.first.edits(), settings);
      if (std::ranges::any_of(after,
                              [&](const auto& entry) { return entry.second.has_new_error(before[entry.first]); }))
        chosen = std::move(cautious);
    }
    const std::vector<Edit> edits = chosen.first.edits();
    std::string next = edited(fixed.text, edits);
    if (next.size() > max_document_size) break;
    std::vector<Edit> total = composed(fixed.edits, edits, next);
    fixed = {std::move(next), fixed.count + chosen.second, std::move(total)};
  }
  return fixed;
}

}  // namespace spvflow
