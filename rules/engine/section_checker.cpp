#include "rules/engine/section_checker.h"

#include <numeric>
#include <set>
#include <unordered_set>

#include "analysis/base/cancellation.h"
#include "analysis/base/sorting.h"
#include "analysis/flow/strays.h"

namespace spvflow {
namespace {

void take_findings(std::list<Finding>& findings, const Target& target, Checked& checked) {
  if (findings.empty()) return;
  cite_vuids(findings, target);
  std::ranges::move(findings, std::back_inserter(checked.findings));
  findings.clear();
}

InstRange code_of(const Code& chunk) {
  return {Inst(&chunk, 0), chunk.next_in_section ? Inst(chunk.next_in_section, 0) : Inst()};
}

Summary with_demands(Summary summary, std::vector<Demand> demands) {
  sort_each_once(demands);
  summary.demands = std::move(demands);
  return summary;
}

Summary summary_of(std::span<const InstRange> runs, const SectionFlow& section_flow, const Checks& checks) {
  std::list<Finding> ignored;
  std::vector<Demand> demands;
  Context context(section_flow, *checks.settings, checks.dispatch->type_checks(), ignored, demands);
  checks.dispatch->run_on_code(runs, context, checks.enabled & checks.dispatch->leaving_demands());
  return with_demands(summarize(runs, section_flow.function.section(), section_flow.function.model()),
                      std::move(demands));
}

}  // namespace

Summary summarize_for_rules(const Module& module, const Section& function, const Settings& settings) {
  const Dispatch& dispatch = Dispatch::of_all_topics();
  return summary_of({&function.code, 1}, SectionFlow(module, function),
                    {&dispatch, &settings, dispatch.enabled_by(settings)});
}

// What would let a change be felt far from where it is made.
bool SectionChecker::can_follow() const {
  return !section_.place.is_first && section_.is_function() && section_flow_.function.is_regular() &&
         module_.facts().fidelity == Fidelity::Exact && module_.facts().has_code &&
         !(section_.traits & (trait::type | trait::constant)) && !code_before_first_label(section_flow_.function);
}

void SectionChecker::run_on_function(Checked& checked) {
  std::list<Finding> findings;
  const Context context(section_flow_, *checks_.settings, checks_.dispatch->type_checks(), findings,
                        checked.summary.demands);
  if (!flow_is_quiet_) checks_.dispatch->run_on_section(SectionHook::Reads::Graph, context, checks_.enabled);
  flow_is_quiet_ = findings.empty();
  checks_.dispatch->run_on_section(SectionHook::Reads::Anything, context, checks_.enabled);
  take_findings(findings, context.target, checked);
  if (context.is_well_formed() && context.facts.shader)
    checked.conditional_code = divergence::conditional_code_of(section_flow_.function);
}

void SectionChecker::run_hooks(std::span<const InstRange> runs, const Dispatch::Enabled& hooks,
                               Checked& checked) const {
  std::list<Finding> findings;
  Context context(section_flow_, *checks_.settings, checks_.dispatch->type_checks(), findings, checked.summary.demands);
  checks_.dispatch->run_on_code(runs, context, hooks);
  take_findings(findings, context.target, checked);
}

void SectionChecker::run_on(std::span<Chunk* const> chunks, std::span<const InstRange> runs, Checked& checked) {
  run_hooks(runs, checks_.enabled, checked);
  checked.allows = read_allows(chunks, checked.findings);
  chunks_checked_ += chunks.size();
}

Checked SectionChecker::run_on(const Positions& positions) {
  std::vector<Chunk*> chunks;
  std::vector<InstRange> runs;
  for (const uint32_t position : positions) {
    const InstRange code = code_of(*chunks.emplace_back(section_.chunks[position]));
    if (runs.empty() || runs.back().stop != code.first) runs.push_back(code);
    runs.back().stop = code.stop;
  }
  Checked checked;
  if (!positions.empty()) run_on(chunks, runs, checked);
  return checked;
}

Checked SectionChecker::check_whole() {
  Checked checked;
  if (!module_.facts().has_code) {
    checked.allows = read_allows(section_.chunks, checked.findings);
    return checked;
  }
  run_on(section_.chunks, {&section_.code, 1}, checked);
  code_was_quiet_ = checked.findings.empty() && checked.allows.empty();
  run_on_function(checked);
  checked.summary =
      with_demands(summarize(section_, section_flow_.function.model()), std::move(checked.summary.demands));
  could_follow_ = section_.chunks.size() > 1 && can_follow();
  stamps_seen_ = section_.stamps_issued;
  checked.looked_up = section_flow_.function.take_lookups();
  checked.rests_on_every_id = !module_.tracks_lookups();
  return checked;
}

Checked SectionChecker::check_whole(const Workers& workers) {
  if (!module_.facts().has_code) return check_whole();
  const Model::Untracked untracked(section_flow_.function.model());
  const std::vector<Dispatch::Enabled> parts = checks_.dispatch->split(checks_.enabled);
  std::vector<Checked> results(parts.size() + 1);
  Summary summary;
  workers.run(results.size(), [&](size_t job) {
    if (job < parts.size()) return run_hooks({&section_.code, 1}, parts[job], results[job]);
    run_on_function(results[job]);
    summary = summarize(section_, section_flow_.function.model());
  });
  Checked checked{.rests_on_every_id = true};
  std::vector<Demand> demands;
  for (Checked& result : results) {
    std::ranges::move(result.findings, std::back_inserter(checked.findings));
    std::ranges::copy(result.summary.demands, std::back_inserter(demands));
  }
  checked.allows = read_allows(section_.chunks, checked.findings);
  checked.summary = with_demands(std::move(summary), std::move(demands));
  checked.conditional_code = std::move(results.back().conditional_code);
  chunks_checked_ += section_.chunks.size();
  return checked;
}

SectionChecker::Positions SectionChecker::unseen_chunks() const {
  Positions unseen;
  for (uint32_t position = 0; position < section_.stamps.size(); ++position)
    if (section_.stamps[position] >= stamps_seen_) unseen.push_back(position);
  return unseen;
}

void SectionChecker::note_uses(uint32_t position) {
  const Chunk* chunk = section_.chunks[position];
  std::vector<Id> used;
  for (const Id id : IdRange(*chunk, 0, chunk->kinds.size())) {
    const Definition& definition = module_.definition(id);
    if (!definition || (definition.code != chunk && definition.op != Op::Label && &definition.section() == &section_))
      used.push_back(id);
  }
  sort_each_once(used);
  for (const Id id : used) users_.emplace(id.value, section_.stamps[position]);
}

// A check may follow an access chain back to its start, so a chain changes with its base.
void SectionChecker::add_users(std::vector<Id> results, Positions& positions) const {
  if (results.empty()) return;
  std::vector<const Code*> by_stamp(section_.stamps_issued);
  for (size_t position = 0; position < section_.stamps.size(); ++position)
    by_stamp[section_.stamps[position]] = section_.chunks[position];
  std::unordered_set<const Code*> added;
  std::multimap<Id, Id> chains;  // in those chunks, by their bases
  const auto add = [&](const Code* chunk) {
    if (!chunk || chunk->section != &section_ || !added.insert(chunk).second) return;
    positions.push_back(chunk->index - section_.chunks.front()->index);
    for (const Inst inst : code_of(*chunk))
      if (inst.op() == Op::AccessChain || inst.op() == Op::InBoundsAccessChain)
        chains.emplace(AccessChain{inst}.base().id(), inst.result());
  };
  std::set<Id> followed;
  while (!results.empty()) {
    const Id id = results.back();
    results.pop_back();
    if (!id || !followed.insert(id).second) continue;
    add(module_.definition(id).code);
    for (auto [user, last] = users_.equal_range(id.value); user != last; ++user) add(by_stamp[user->second]);
    for (auto [chain, last] = chains.equal_range(id); chain != last; ++chain) results.push_back(chain->second);
  }
}

// A block is checked with the chunk that has its label.
void SectionChecker::add_starts_of_blocks(Positions& positions) const {
  for (const uint32_t position : Positions(positions))
    if (const uint32_t above = section_.chunks[position]->labels_above; above > 0)
      positions.push_back(section_flow_.function.block(BlockId(above - 1)).label.code().index -
                          section_.chunks.front()->index);
  sort_each_once(positions);
}

void SectionChecker::update_summary(const Positions& due) {
  bool has_changed = stamps_.size() != section_.stamps.size();
  for (const uint32_t position : due) {
    const InstRange code = code_of(*section_.chunks[position]);
    Summary summary = summary_of({&code, 1}, section_flow_, checks_);
    has_changed = has_changed || summary != summaries_[stamps_[position]];
    summaries_[section_.stamps[position]] = std::move(summary);
  }
  // Chunks may also have come at one place and gone at another.
  for (uint32_t position = 0; position < stamps_.size() && !has_changed; ++position)
    has_changed = stamps_[position] != section_.stamps[position] && section_.stamps[position] < stamps_seen_;
  stamps_ = section_.stamps;
  if (!has_changed) return;
  std::vector<const Summary*> parts;
  for (const uint32_t stamp : stamps_) parts.push_back(&summaries_[stamp]);
  summary_ = joined(parts);
}

// One finding may stand for several places, which show only once its own chunk is left out.
void SectionChecker::mark_noisy(Positions candidates) {
  constexpr int most_rounds = 4;
  for (int round = 0; round < most_rounds; ++round) {
    std::erase_if(candidates, [&](uint32_t position) { return is_noisy_[stamps_[position]]; });
    const Checked checked = run_on(candidates);
    Positions noisy;
    const auto add = [&](const Span& span) { noisy.push_back(span.chunk->index - section_.chunks.front()->index); };
    for (const Finding& finding : checked.findings) add(finding.span);
    for (const Allow& allow : checked.allows) add(allow.comment);
    if (noisy.empty()) return;
    add_starts_of_blocks(noisy);
    for (const uint32_t position : noisy) is_noisy_[stamps_[position]] = true;
  }
  for (const uint32_t position : candidates) is_noisy_[stamps_[position]] = true;
}

bool SectionChecker::follow_flow(const LocalEdit& local_edit) {
  // Blame weighs what the phis say.
  if (!could_follow_ || (local_edit.changes_phis && !section_flow_.structure.holds())) return false;
  const Function::Followed followed = section_flow_.function.follow_local_edits();
  if (followed == Function::Followed::Lost || !can_follow()) return false;
  if (followed == Function::Followed::SameFlow) return true;
  flow_is_quiet_ = false;
  return section_flow_.structure.holds_again(section_flow_.function);
}

std::optional<Checked> SectionChecker::check_after(const LocalEdit& local_edit) {
  if (!follow_flow(local_edit)) return std::nullopt;
  const bool is_first = stamps_.empty();
  Positions all(is_first ? section_.chunks.size() : 0);
  std::iota(all.begin(), all.end(), 0);
  summaries_.resize(section_.stamps_issued);
  is_noisy_.resize(section_.stamps_issued);

  Positions due = unseen_chunks();
  for (const uint32_t position : is_first ? all : due) note_uses(position);
  add_users(local_edit.results, due);
  add_starts_of_blocks(due);
  update_summary(is_first ? all : due);
  const bool can_prove_quiet = section_flow_.function.has_first_graph();
  if (can_prove_quiet) {
    mark_noisy(is_first && !code_was_quiet_ ? all : due);
  } else {
    for (const uint32_t position : is_first && !code_was_quiet_ ? all : due) is_noisy_[stamps_[position]] = true;
  }
  stamps_seen_ = section_.stamps_issued;

  Positions noisy;
  for (uint32_t position = 0; position < stamps_.size(); ++position)
    if (is_noisy_[stamps_[position]]) noisy.push_back(position);
  Checked checked = run_on(noisy);
  if (can_prove_quiet && checked.findings.empty() && checked.allows.empty()) is_noisy_.assign(is_noisy_.size(), false);
  run_on_function(checked);
  checked.summary = summary_;
  checked.looked_up = section_flow_.function.take_lookups();
  return checked;
}

}  // namespace spvflow
