#include "rules/engine/module_linter.h"

#include <algorithm>
#include <cassert>

#include "analysis/base/cancellation.h"
#include "analysis/base/sorting.h"
#include "rules/engine/echoes.h"
#include "rules/engine/raw_words.h"

namespace spvflow {
namespace {

// The sections that define one of the ids, or looked one up, apart from `except`.
template <class Sections>
void add_dependents(const Module& module, std::span<const Id> ids, const Sections& sections, const Section* except,
                    std::unordered_set<const Section*>& stale) {
  if (ids.empty()) return;
  Table<Id, bool> changed(module.id_count());
  for (const Id id : ids) {
    if (changed[id]) continue;
    changed[id] = true;
    for (const Definition& definition : module.definitions().all(id))
      if (&definition.section() != except) stale.insert(&definition.section());
  }
  for (const auto& [section, checked] : sections)
    if (section != except &&
        (checked.rests_on_every_id || std::ranges::any_of(checked.looked_up, [&](Id id) { return changed[id]; })))
      stale.insert(section);
}

void add_each_once(const Module& module, std::span<const Id> more, std::vector<Id>& ids) {
  Table<Id, bool> listed(module.id_count());
  for (const Id id : ids) listed[id] = true;
  for (const Id id : more) {
    if (!listed[id]) ids.push_back(id);
    listed[id] = true;
  }
}

}  // namespace

void ModuleLinter::keep(const Section& section, Checked&& result) {
  ++work_.sections;
  if (section.traits & trait::convergent) state_.convergent.insert(&section);
  if (section.traits & trait::raw_words) state_.raw.insert(&section);
  if (state_.calls) {
    const auto old = state_.sections.find(&section);
    if (old == state_.sections.end() || old->second.summary != result.summary) {
      if (old != state_.sections.end()) state_.summaries_gone.insert(std::move(old->second.summary));
      state_.summaries_come.insert(result.summary);
    }
  }
  const Checked& checked = state_.sections.insert_or_assign(&section, std::move(result)).first->second;
  if (checked.findings.empty() && checked.allows.empty()) {
    state_.noisy.erase(&section);
  } else {
    state_.noisy.insert(&section);
  }
}

void ModuleLinter::start() {
  if (!state_.sections.empty() || !state_.stale.empty()) state_ = {};
  const auto& sections = module_.sections();
  state_.sections.reserve(sections.size());
  // Threads would cost more than they save on each of many small modules.
  const Workers& workers = flows_.document.workers();
  if (workers.count > 1 && flows_.document.modules().size() == 1) return start_on(workers);

  for (const auto& section : sections) keep_unless_cancelled(*section, check_alone(*section, nullptr));
}

// It is incomplete if the work is cancelled.
Checked ModuleLinter::check_alone(const Section& section, const Workers* workers) const {
  if (is_cancelled()) return {};
  SectionChecker checker(module_, section, checks_);
  return workers ? checker.check_whole(*workers) : checker.check_whole();
}

void ModuleLinter::keep_unless_cancelled(const Section& section, Checked&& result) {
  if (is_cancelled()) {
    state_.stale.insert(&section);
  } else {
    keep(section, std::move(result));
  }
}

void ModuleLinter::start_on(const Workers& workers) {
  const auto& sections = module_.sections();
  std::vector<Checked> results(sections.size());
  std::vector<size_t> others;
  for (size_t i = 0; i < sections.size(); ++i)
    if (2 * sections[i]->chunks.size() > flows_.document.chunk_count()) {
      results[i] = check_alone(*sections[i], &workers);
    } else {
      others.push_back(i);
    }
  workers.run(others.size(), [&](size_t i) { results[others[i]] = check_alone(*sections[others[i]], nullptr); });
  for (size_t i = 0; i < sections.size(); ++i) keep_unless_cancelled(*sections[i], std::move(results[i]));
}

void ModuleLinter::note_changes(const ModuleChanges& changes) {
  for (const Section* section : changes.removed) {
    if (auto old = state_.sections.extract(section)) state_.summaries_gone.insert(std::move(old.mapped().summary));
    for (auto* set : {&state_.stale, &state_.convergent, &state_.raw, &state_.noisy}) set->erase(section);
    if (state_.edited && &state_.edited->section() == section) state_.edited.reset();
  }
  state_.stale.insert(changes.added.begin(), changes.added.end());
  state_.stale.insert(changes.reencoded.begin(), changes.reencoded.end());
  add_dependents(module_, changes.redefined, state_.sections, nullptr, state_.stale);
  for (const LocalEdit& local_edit : changes.local_edits)
    add_dependents(module_, local_edit.redefined, state_.sections, local_edit.section, state_.stale);
  if (state_.stale.contains(module_.sections().front().get()) || state_.reads_functions) state_.of_declarations.reset();
}

void ModuleLinter::follow(const LocalEdit& local_edit) {
  const Section& section = *local_edit.section;
  std::optional<Checked> checked;
  if (state_.edited && &state_.edited->section() == &section && !state_.stale.contains(&section)) {
    // It is short, and stopping would lose the flow.
    const Cancellable::Suspended suspended;
    const uint64_t before = state_.edited->chunks_checked();
    checked = state_.edited->check_after(local_edit);
    work_.chunks += state_.edited->chunks_checked() - before;
  }
  if (!checked) {
    state_.stale.insert(&section);
    return;
  }
  std::vector<Id>& ids = checked->looked_up;
  std::ranges::copy(state_.sections.at(&section).looked_up, std::back_inserter(ids));
  sort_each_once(ids);
  keep(section, std::move(*checked));
}

void ModuleLinter::check_stale(const Section* edited) {
  if (state_.edited && state_.stale.contains(&state_.edited->section())) state_.edited.reset();
  for (auto next = state_.stale.begin(); next != state_.stale.end(); next = state_.stale.erase(next)) {
    const Section& section = **next;
    auto checker = std::make_unique<SectionChecker>(module_, section, checks_);
    Checked checked = checker->check_whole();
    if (is_cancelled()) return;
    work_.chunks += checker->chunks_checked();
    keep(section, std::move(checked));
    if (&section == edited) state_.edited = std::move(checker);
  }
}

void ModuleLinter::check_sections() {
  const ModuleChanges changes = module_.take_changes();
  if (state_.sections.empty() || changes.facts) {
    start();
  } else if (!changes.added.empty() || !changes.local_edits.empty() || !state_.stale.empty()) {
    note_changes(changes);
    for (const LocalEdit& local_edit : changes.local_edits) follow(local_edit);
    const Section* edited = changes.added.empty() ? nullptr : changes.added.back();
    check_stale(changes.local_edits.empty() ? edited : changes.local_edits.back().section);
  }
  if (!state_.stale.empty()) return;
  assert(state_.sections.size() == module_.sections().size());
  // Of two functions with one id the first counts, and the summaries do not show their order.
  if (!state_.calls || state_.summaries_gone != state_.summaries_come || module_.definitions().any_contested()) {
    trace_calls();
    state_.of_declarations.reset();
  }
  state_.summaries_gone.clear();
  state_.summaries_come.clear();
}

void ModuleLinter::check_declarations() {
  std::list<Finding>& findings = state_.of_declarations.emplace();
  if (!module_.facts().has_code || module_.facts().fidelity != Fidelity::Exact) return;
  ++work_.declarations;
  DeclarationsContext context(module_, *state_.calls, *checks_.settings, findings);
  checks_.dispatch->run_on_module(context, checks_.enabled);
  cite_vuids(findings, context.target);
  // They go stale with their section, which need not itself have looked at a type that stands in a function.
  if (module_.tracks_lookups())
    add_each_once(module_, context.model.take_lookups(), state_.sections.at(&context.declarations.section).looked_up);
  const auto is_elsewhere = [&](const Span& span) {
    return span.chunk && span.chunk->section != &context.declarations.section;
  };
  state_.reads_functions =
      module_.definitions().any_contested() || std::ranges::any_of(findings, [&](const Finding& finding) {
        return is_elsewhere(finding.span) || std::ranges::any_of(finding.notes, is_elsewhere, &Note::span);
      });
}

void ModuleLinter::choose_version() {
  std::vector<const Finding*> findings;
  for (const Section* section : state_.noisy)
    for (const Finding& finding : state_.sections.at(section).findings) findings.push_back(&finding);
  for (const Finding& finding : *state_.of_declarations) findings.push_back(&finding);
  const std::optional<MinorVersion> version = Target(checks_.settings->target, module_.facts()).version;
  state_.version = version ? *version : likeliest_version(findings);
  state_.version_is_stale = std::ranges::any_of(
      findings, [](const Finding* one) { return one->cause(Cause::Kind::StaleVersion) != nullptr; });
}

void ModuleLinter::trace_calls() {
  SmallVector<const Summary*, 16> summaries;
  for (const auto& section : module_.sections()) summaries.push_back(&state_.sections.at(section.get()).summary);
  state_.calls.emplace(summaries);
  state_.reached.clear();
}

bool ModuleLinter::may_diverge() const {
  if (state_.convergent.empty()) return false;
  std::vector<Id> called_conditionally;
  for (const auto& [section, checked] : state_.sections) {
    if (!section->is_function()) continue;
    if (!checked.conditional_code || checked.conditional_code->may_not_return ||
        checked.conditional_code->has_convergent_op)
      return true;
    std::ranges::copy(checked.conditional_code->callees, std::back_inserter(called_conditionally));
  }
  const std::unordered_set<uint32_t> conditional = state_.calls->reached_from(called_conditionally);
  return std::ranges::any_of(
      state_.convergent, [&](const Section* section) { return conditional.contains(section->function_id().value); });
}

void ModuleLinter::update() {
  check_sections();
  if (is_cancelled()) return;
  if (state_.edited) flows_.lend(&state_.edited->function());
  if (!state_.of_declarations) check_declarations();
  choose_version();
}

bool ModuleLinter::holds(const Finding& finding) const {
  return finding.holds_in(state_.version) &&
         (!state_.version_is_stale || finding.versions == every_version || finding.cause(Cause::Kind::StaleVersion));
}

bool ModuleLinter::applies(const Finding& finding, const Checked& checked) {
  if (!holds(finding) || finding.reached_from.empty()) return holds(finding);
  const auto [functions, is_new] = state_.reached.try_emplace(finding.reached_from);
  if (is_new) functions->second = state_.calls->reached_from(finding.reached_from);
  return functions->second.contains(checked.summary.function.value);
}

std::vector<const Finding*> ModuleLinter::kept_findings() {
  std::vector<const Finding*> findings;
  for (const Section* section : noisy_sections())
    for (const Checked& checked = state_.sections.at(section); const Finding& finding : checked.findings)
      if (applies(finding, checked)) findings.push_back(&finding);
  for (const Finding& finding : *state_.of_declarations)
    if (holds(finding)) findings.push_back(&finding);
  return findings;
}

std::vector<const Finding*> ModuleLinter::findings() {
  std::vector<const Finding*> all = kept_findings();
  of_module_.clear();
  ModuleContext context(flows_, module_, *state_.calls, *checks_.settings, of_module_);
  context.divergence = [&]() -> Divergence* {
    Divergence* divergence = may_diverge() ? &flows_.divergence(module_) : nullptr;
    return is_cancelled() ? nullptr : divergence;
  };
  checks_.dispatch->run_on_module(context, checks_.enabled);
  if (has_raw_words() && !has_errors())
    judge_raw_words(flows_.document, module_, *checks_.settings, state_.version, of_module_);
  cite_vuids(of_module_, Target(checks_.settings->target, module_.facts()));
  for (const Finding& finding : of_module_)
    if (holds(finding)) all.push_back(&finding);
  return all;
}

bool ModuleLinter::has_raw_words() const {
  const Facts& facts = module_.facts();
  return !facts.is_binary && facts.fidelity == Fidelity::Exact && facts.has_code && !state_.raw.empty();
}

bool ModuleLinter::has_errors() { return std::ranges::count(kept_findings(), Severity::Error, &Finding::severity) > 0; }

void ModuleLinter::add_allows(std::vector<const Allow*>& allows) const {
  for (const Section* section : noisy_sections())
    for (const Allow& allow : state_.sections.at(section).allows) allows.push_back(&allow);
}

std::vector<const Section*> ModuleLinter::noisy_sections() const {
  std::vector<const Section*> sections(state_.noisy.begin(), state_.noisy.end());
  std::ranges::sort(sections, {}, [](const Section* section) { return section->chunks.front()->index; });
  return sections;
}

}  // namespace spvflow
