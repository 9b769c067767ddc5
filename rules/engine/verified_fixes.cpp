#include "rules/engine/verified_fixes.h"

#include <algorithm>
#include <deque>
#include <ranges>

#include "analysis/base/cancellation.h"
#include "rules/engine/guesses.h"
#include "rules/engine/structurizing.h"

namespace spvflow {
namespace {

constexpr size_t many_candidates = 500;  // a report that nobody reads through, but must not wait for

struct Candidate {
  size_t finding;
  Fix* fix;
  bool holds = false;
  std::pair<size_t, size_t> leaves;  // errors, then warnings
};

// Fixes in one section that are tried in one go.
struct Group {
  std::vector<Candidate*> members;
  bool is_alone_in_module = false;
  bool is_shortcut = false;  // each member would have had a trial of its own, and gets one if this fails
};

// Fixes in different functions seldom affect each other, so one lint of the whole text tries a group from each. In a
// function with many findings, a group holds one fix of each, and is halved if it fails. In a file with many, fixes
// that need no comparing are first tried together too.
class Trials {
 public:
  Trials(FixVerifier& verifier, std::span<const Diagnostic> diagnostics, Wanted wanted)
      : verifier_(verifier), diagnostics_(diagnostics), wanted_(wanted), is_settled_(diagnostics.size()) {}

  // False if the rounds ran out.
  bool run(std::span<Candidate> candidates) {
    if (candidates.empty()) return true;
    // Tracing one error takes about as long as reading this much text.
    constexpr size_t bytes_an_error = 4000;
    constexpr size_t bytes_in_all_rounds = 20'000'000;
    const size_t most_rounds = std::clamp<size_t>(
        bytes_in_all_rounds / (verifier_.document().text().size() + bytes_an_error * diagnostics_.size()), 12, 400);
    form_groups(candidates, most_rounds / 2);
    for (size_t round = 0; round < most_rounds && !queues_.empty() && !is_cancelled(); ++round) run_round();
    return queues_.empty();
  }

 private:
  struct Queue {
    const Section* section;
    std::deque<Group> groups;
  };

  // Whether they hold together only if each holds alone. A guess is ranked by what it leaves, and a change to the
  // structure may shift the blame for other faults, unless each is a line that was lost.
  bool are_independent(std::span<Candidate* const> candidates) const {
    return std::ranges::all_of(candidates, [&](const Candidate* candidate) {
      const Finding& finding = *diagnostics_[candidate->finding].finding;
      const std::vector<Edit>& edits = candidate->fix->change.edits;
      const bool only_inserts = edits.size() == 1 && edits[0].range.begin == edits[0].range.end;
      return candidate->fix->verification == Verification::Confirm &&
             finding.rule == &diagnostics_[candidates[0]->finding].rule() &&
             (only_inserts || !finding.cause(Cause::Kind::Structure));
    });
  }

  void form_groups(std::span<Candidate> candidates, size_t most_alone) {
    std::map<uint32_t, std::vector<Candidate*>> by_section;
    for (Candidate& candidate : candidates)
      by_section[diagnostics_[candidate.finding].section().chunks.front()->index].push_back(&candidate);
    for (const auto& [start, own] : by_section) {
      Queue& queue = queues_.emplace_back(Queue{&diagnostics_[own[0]->finding].section(), {}});
      const bool is_crowded = own.size() > most_alone;
      const bool is_shortcut = !is_crowded && candidates.size() > many_candidates && are_independent(own);
      size_t rank = 0;
      for (size_t i = 0; i < own.size(); ++i) {
        rank = i > 0 && own[i]->finding == own[i - 1]->finding ? rank + 1 : 0;
        const size_t place = is_crowded || is_shortcut ? rank : i;
        // What declarations say is felt in every function.
        if (place == queue.groups.size()) queue.groups.push_back({{}, !queue.section->is_function(), is_shortcut});
        queue.groups[place].members.push_back(own[i]);
      }
    }
  }

  // Those that collide with an earlier one wait for a later round.
  static Group take_group(Queue& queue, ChangeSet& together) {
    Group taken{{}, queue.groups.front().is_alone_in_module, queue.groups.front().is_shortcut};
    Group put_off = taken;
    for (Candidate* candidate : queue.groups.front().members)
      (together.add(candidate->fix->change) ? taken : put_off).members.push_back(candidate);
    queue.groups.pop_front();
    if (!put_off.members.empty()) queue.groups.push_back(std::move(put_off));
    return taken;
  }

  void drop_settled(Queue& queue) const {
    for (; !queue.groups.empty(); queue.groups.pop_front()) {
      std::erase_if(queue.groups.front().members,
                    [&](const Candidate* candidate) { return is_settled_[candidate->finding]; });
      if (!queue.groups.front().members.empty()) return;
    }
  }

  void run_round() {
    const Document& document = verifier_.document();
    ChangeSet together;
    std::vector<std::pair<Queue*, Group>> round;
    std::map<const Module*, size_t> groups_in;
    std::set<const Module*> reserved;
    for (Queue& queue : queues_) {
      const Module* module = &document.module_of(*queue.section);
      if (reserved.contains(module) || (queue.groups.front().is_alone_in_module && groups_in[module] > 0)) continue;
      if (queue.groups.front().is_alone_in_module) reserved.insert(module);
      ++groups_in[module];
      round.emplace_back(&queue, take_group(queue, together));
    }
    if (std::optional<FixVerifier::Verdict> verdict = verifier_.attempt(together.edits())) {
      std::set<const Section*> edited;
      for (const auto& [queue, group] : round) edited.insert(queue->section);
      std::map<const Module*, FixVerifier::Tally> elsewhere;
      for (const auto& [section, tally] : verdict->tallies)
        if (!edited.contains(section)) elsewhere[&document.module_of(*section)].new_errors += tally.new_errors;
      for (auto& [queue, group] : round) {
        const Module* module = &document.module_of(*queue->section);
        const size_t harm = elsewhere[module].new_errors;
        if (harm > 0 && groups_in[module] > 1) {
          group.is_alone_in_module = true;
          queue->groups.push_front(std::move(group));
        } else {
          judge(*queue, std::move(group), *verdict, harm);
        }
      }
    }
    for (Queue& queue : queues_) drop_settled(queue);
    std::erase_if(queues_, [](const Queue& queue) { return queue.groups.empty(); });
  }

  void judge(Queue& queue, Group group, FixVerifier::Verdict& verdict, size_t errors_elsewhere) {
    const FixVerifier::Tally& tally = verdict.tallies[queue.section];
    // A guess may bring to light the errors that its own had hidden, in declarations those of other sections too.
    const auto does_harm = [&](const Candidate* candidate) {
      if (candidate->fix->verification != Verification::Compare) return tally.new_errors + errors_elsewhere > 0;
      return errors_elsewhere > 0 && queue.section->is_function();
    };
    const auto holds = [&](const Candidate* candidate) {
      return !does_harm(candidate) && verifier_.is_gone(diagnostics_[candidate->finding], verdict);
    };
    if (group.members.size() > 1 && group.is_shortcut && !std::ranges::all_of(group.members, holds)) {
      for (Candidate* candidate : group.members | std::views::reverse)
        queue.groups.push_front({{candidate}, group.is_alone_in_module});
      return;
    }
    if (group.members.size() > 1 && std::ranges::any_of(group.members, does_harm)) {
      const auto middle = group.members.begin() + std::ssize(group.members) / 2;
      queue.groups.push_front({{middle, group.members.end()}, group.is_alone_in_module});
      queue.groups.push_front({{group.members.begin(), middle}, group.is_alone_in_module});
      return;
    }
    for (Candidate* candidate : group.members) {
      candidate->leaves = {tally.errors + errors_elsewhere, tally.warnings};
      candidate->holds = holds(candidate);
      if (wanted_ == Wanted::BestAutomatic && candidate->holds && candidate->fix->verification == Verification::Confirm)
        is_settled_[candidate->finding] = true;
    }
  }

  FixVerifier& verifier_;
  std::span<const Diagnostic> diagnostics_;
  Wanted wanted_;
  std::vector<Queue> queues_;
  std::vector<bool> is_settled_;
};

std::vector<Fix> survivors(std::span<Candidate> tried) {
  constexpr size_t most_fixes = 3;
  const auto rank = [](const Candidate& candidate) {
    return std::tuple(
        !candidate.holds, candidate.fix->safety == Safety::ChangesBehaviour,
        candidate.fix->verification == Verification::Compare ? candidate.leaves : std::pair<size_t, size_t>());
  };
  std::ranges::stable_sort(tried, {}, rank);
  std::vector<Fix> kept;
  for (const Candidate& candidate : tried)
    if (candidate.holds && kept.size() < most_fixes &&
        std::ranges::count(kept, candidate.fix->title, &Fix::title) == 0 &&
        (candidate.fix->verification != Verification::Compare || candidate.leaves.first <= tried[0].leaves.first))
      kept.push_back(std::move(*candidate.fix));
  return kept;
}

// Beside another error, dead code may be what that slip cut off.
void doubt_deletions(FixVerifier& verifier, std::span<const Diagnostic> diagnostics,
                     std::vector<std::vector<Fix>>& fixes) {
  std::optional<std::unordered_map<const Section*, size_t>> errors;
  for (size_t i = 0; i < diagnostics.size(); ++i)
    for (Fix& fix : fixes[i]) {
      if (!fix.deletes_code) continue;
      if (!errors) {
        errors.emplace();
        for (const FixVerifier::Mark& mark : verifier.marks())
          (*errors)[mark.section] += mark.severity == Severity::Error ? 1 : 0;
      }
      if ((*errors)[&diagnostics[i].section()] > (diagnostics[i].finding->severity == Severity::Error ? 1U : 0U))
        fix.safety = Safety::Unsafe;
    }
}

// Where the structure is wrong in many ways, each trial of a small repair has to trace all the other errors again, and
// few such repairs hold. What is shown for those functions is the one fix that structurizes them.
std::set<const Section*> tangled_functions(std::span<const Diagnostic> diagnostics) {
  constexpr size_t many_errors = 24;
  constexpr size_t many_rules = 4;
  std::map<const Section*, std::pair<size_t, std::set<const Rule*>>> errors;
  std::set<const Section*> tangled;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!diagnostic.finding->cause(Cause::Kind::Structure)) continue;
    auto& [count, rules] = errors[&diagnostic.section()];
    rules.insert(&diagnostic.rule());
    if (++count >= many_errors && rules.size() >= many_rules) tangled.insert(&diagnostic.section());
  }
  return tangled;
}

const Section* section_of_all(std::span<const Diagnostic> diagnostics) {
  const bool is_one = !diagnostics.empty() && std::ranges::all_of(diagnostics, [&](const Diagnostic& diagnostic) {
    return &diagnostic.section() == &diagnostics[0].section();
  });
  return is_one ? &diagnostics[0].section() : nullptr;
}

// Each finding carries the edits of the whole function, so only so many get them.
void add_structurizing(FixVerifier& verifier, Fixer& fixer, std::span<const Diagnostic> diagnostics, Wanted wanted,
                       std::vector<std::vector<Fix>>& fixes) {
  constexpr size_t most_edits_repeated = 20'000;
  std::vector<size_t> stuck;
  std::vector<const Section*> sections;
  for (size_t i = 0; i < diagnostics.size(); ++i) {
    if (!diagnostics[i].finding->cause(Cause::Kind::Structure) ||
        (!fixes[i].empty() && fixes[i][0].safety != Safety::ChangesBehaviour))
      continue;
    stuck.push_back(i);
    if (sections.empty() || sections.back() != &diagnostics[i].section()) sections.push_back(&diagnostics[i].section());
  }
  if (stuck.empty() || is_cancelled()) return;
  std::map<const Section*, Restructuring> made =
      restructure(verifier, fixer, sections, wanted == Wanted::AllButLargeEdits ? Extent::TitleOnly : Extent::Verified);
  std::map<const Section*, size_t> edits_given;
  for (const size_t i : stuck) {
    const Section* section = &diagnostics[i].section();
    if (const std::optional<Fix>& fix = made[section].fix;
        fix &&
        std::exchange(edits_given[section], edits_given[section] + fix->change.edits.size()) < most_edits_repeated)
      fixes[i].insert(fixes[i].begin(), *fix);
  }
}

}  // namespace

std::vector<std::vector<Fix>> verified_small_fixes(FixVerifier& verifier, Fixer& fixer,
                                                   std::span<const Diagnostic> diagnostics, Severity least,
                                                   Wanted wanted, bool& was_cut_short) {
  std::vector<std::vector<Fix>> fixes;
  if (diagnostics.empty()) return fixes;
  Guesses guesses(verifier.document());
  if (guesses.has_conflict()) return std::vector<std::vector<Fix>>(diagnostics.size());
  const std::set<const Section*> tangled =
      wanted == Wanted::BestAutomatic ? std::set<const Section*>() : tangled_functions(diagnostics);
  for (const Diagnostic& diagnostic : diagnostics) {
    const bool gets_small_fixes = diagnostic.severity >= least && !tangled.contains(&diagnostic.section());
    fixes.push_back(gets_small_fixes ? fixer.fixes_of(diagnostic) : std::vector<Fix>());
    std::erase_if(fixes.back(), [&](const Fix& fix) {
      return (wanted == Wanted::BestAutomatic && fix.safety == Safety::ChangesBehaviour) ||
             !verifier.document().file_edits(edits_of(fix));
    });
  }
  const auto is_lost_merge = [](const std::vector<Fix>& own) { return own.size() == 1 && own[0].only_adds_merge; };
  const bool trusts_the_graph =
      wanted == Wanted::All && static_cast<size_t>(std::ranges::count_if(fixes, is_lost_merge)) > many_candidates;
  std::vector<Candidate> candidates;
  for (size_t i = 0; i < diagnostics.size(); ++i)
    if (!fixes[i].empty() && fixes[i][0].verification != Verification::None &&
        !(trusts_the_graph && is_lost_merge(fixes[i])))
      for (Fix& fix : fixes[i]) candidates.push_back({i, &fix});
  const bool all_tried = Trials(verifier, diagnostics, wanted).run(candidates);
  was_cut_short = !all_tried || fixer.is_spent();
  for (std::span<Candidate> rest = candidates; !rest.empty();) {
    std::vector<Fix>& own = fixes[rest[0].finding];
    const size_t count = own.size();
    own = survivors(rest.first(count));
    rest = rest.subspan(count);
  }
  doubt_deletions(verifier, diagnostics, fixes);
  for (size_t i = 0; i < diagnostics.size(); ++i)
    for (Fix& fix : fixes[i]) guesses.weigh(diagnostics[i], fix);
  return fixes;
}

std::vector<std::vector<Fix>> verified_fixes(Linter& linter, std::span<const Diagnostic> diagnostics, Severity least,
                                             Wanted wanted) {
  FixVerifier verifier(linter, section_of_all(diagnostics));
  return verified_fixes(verifier, diagnostics, least, wanted);
}

std::vector<std::vector<Fix>> verified_fixes(FixVerifier& verifier, std::span<const Diagnostic> diagnostics,
                                             Severity least, Wanted wanted) {
  Fixer fixer(verifier.document());
  bool was_cut_short = false;
  std::vector<std::vector<Fix>> fixes =
      verified_small_fixes(verifier, fixer, diagnostics, least, wanted, was_cut_short);
  add_structurizing(verifier, fixer, diagnostics, wanted, fixes);
  return fixes;
}

}  // namespace spvflow
