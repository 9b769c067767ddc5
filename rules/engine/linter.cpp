#include "rules/engine/linter.h"

#include <algorithm>
#include <cassert>

#include "analysis/base/cancellation.h"
#include "analysis/base/sorting.h"
#include "rules/core/topic.h"
#include "rules/engine/echoes.h"
#include "rules/engine/stages.h"

namespace spvflow {

namespace {

// The sections that define one of the ids, or looked one up, apart from `except`.
template <class Sections>
void add_dependents(const Module& module, std::span<const Id> ids, const Sections& sections, const Section* except,
                    std::unordered_set<const Section*>& stale) {
  if (ids.empty()) return;
  Table<Id, bool> changed(module.ids.size());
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
  Table<Id, bool> listed(module.ids.size());
  for (const Id id : ids) listed[id] = true;
  for (const Id id : more) {
    if (!listed[id]) ids.push_back(id);
    listed[id] = true;
  }
}

}  // namespace

Linter::Linter(const Document& document, Settings settings, std::span<const Topic* const> topics)
    : document_(document), settings_(std::move(settings)), topics_(topics), checks_(topics) {}

void Linter::configure(Settings settings) {
  if (settings == settings_) return;
  if (settings.target != settings_.target) generation_ = 0;
  settings_ = std::move(settings);
  revision_.reset();
}

void Linter::set_outside_findings(std::vector<OutsideFinding> findings) {
  outside_findings_ = std::move(findings);
  revision_.reset();
}

void Linter::keep(const Section& section, Checked result, ModuleState& state) {
  ++sections_checked_;
  if (section.traits & trait::gathers) state.gathering.insert(&section);
  const auto [entry, is_new] = state.sections.try_emplace(&section);
  Checked& checked = entry->second;
  if (state.calls && (is_new || checked.summary != result.summary)) {
    if (!is_new) state.summaries_gone.insert(std::move(checked.summary));
    state.summaries_come.insert(result.summary);
  }
  checked = std::move(result);
  if (checked.findings.empty() && checked.allows.empty()) {
    state.noisy.erase(&section);
  } else {
    state.noisy.insert(&section);
  }
}

void Linter::start(const Module& module, ModuleState& state) {
  state = {};
  const auto& sections = module.sections();
  std::vector<std::optional<Checked>> results(sections.size());
  // Threads would cost more than they save on each of many small modules.
  const Workers workers = document_.modules().size() == 1 ? document_.workers() : Workers();
  const auto is_most_of_the_work = [&](size_t i) {
    return workers.count > 1 && 2 * sections[i]->chunks.size() > document_.text().count();
  };
  const auto check = [&](size_t i) {
    if (is_cancelled()) return;
    SectionChecker checker(module, *sections[i], checks_, settings_.target);
    results[i] = is_most_of_the_work(i) ? checker.check_whole(workers) : checker.check_whole();
    if (is_cancelled()) results[i].reset();
  };
  std::vector<size_t> others;
  for (size_t i = 0; i < sections.size(); ++i) is_most_of_the_work(i) ? check(i) : others.push_back(i);
  workers.run(others.size(), [&](size_t i) { check(others[i]); });
  state.sections.reserve(sections.size());
  for (size_t i = 0; i < sections.size(); ++i)
    if (results[i]) {
      keep(*sections[i], std::move(*results[i]), state);
    } else {
      state.stale.insert(sections[i].get());
    }
}

void Linter::note_changes(const Module& module, const ModuleChanges& changes, ModuleState& state) {
  for (const Section* section : changes.removed) {
    if (auto old = state.sections.extract(section)) state.summaries_gone.insert(std::move(old.mapped().summary));
    for (auto* set : {&state.stale, &state.gathering, &state.noisy}) set->erase(section);
    if (state.edited && &state.edited->section() == section) state.edited.reset();
  }
  state.stale.insert(changes.added.begin(), changes.added.end());
  add_dependents(module, changes.redefined, state.sections, nullptr, state.stale);
  for (const Retouch& retouch : changes.retouches)
    add_dependents(module, retouch.redefined, state.sections, retouch.section, state.stale);
  if (state.stale.contains(module.sections().front().get()) || state.reads_functions) state.of_declarations.reset();
}

void Linter::follow(const Retouch& retouch, ModuleState& state) {
  const Section& section = *retouch.section;
  std::optional<Checked> checked;
  if (state.edited && &state.edited->section() == &section && !state.stale.contains(&section)) {
    // It is short, and stopping would lose the flow.
    const Cancellable::Suspended suspended;
    const uint64_t before = state.edited->chunks_checked();
    checked = state.edited->check_after(retouch);
    chunks_checked_ += state.edited->chunks_checked() - before;
  }
  if (!checked) {
    state.stale.insert(&section);
    return;
  }
  std::vector<Id>& ids = checked->looked_up;
  std::ranges::copy(state.sections.at(&section).looked_up, std::back_inserter(ids));
  sort_each_once(ids);
  keep(section, std::move(*checked), state);
}

void Linter::check_stale(const Module& module, const Section* edited, ModuleState& state) {
  if (state.edited && state.stale.contains(&state.edited->section())) state.edited.reset();
  for (auto next = state.stale.begin(); next != state.stale.end(); next = state.stale.erase(next)) {
    const Section& section = **next;
    auto checker = std::make_unique<SectionChecker>(module, section, checks_, settings_.target);
    Checked checked = checker->check_whole();
    if (is_cancelled()) return;
    chunks_checked_ += checker->chunks_checked();
    keep(section, std::move(checked), state);
    if (&section == edited) state.edited = std::move(checker);
  }
}

void Linter::update(Module& module, ModuleState& state) {
  const ModuleChanges changes = module.take_changes();
  if (state.sections.empty() || changes.facts) {
    start(module, state);
  } else if (!changes.added.empty() || !changes.retouches.empty() || !state.stale.empty()) {
    note_changes(module, changes, state);
    for (const Retouch& retouch : changes.retouches) follow(retouch, state);
    const Section* edited = changes.added.empty() ? nullptr : changes.added.back();
    check_stale(module, changes.retouches.empty() ? edited : changes.retouches.back().section, state);
  }
  if (!state.stale.empty()) return;
  assert(state.sections.size() == module.sections().size());
  // Of two functions with one id the first counts, and the summaries do not show their order.
  if (!state.calls || state.summaries_gone != state.summaries_come || module.definitions().any_contested()) {
    trace_calls(module, state);
    state.of_declarations.reset();
  }
  state.summaries_gone.clear();
  state.summaries_come.clear();
}

void Linter::check_declarations(const Module& module, ModuleState& state) {
  std::list<Finding>& findings = state.of_declarations.emplace();
  if (!module.facts().has_code || module.facts().fidelity != Fidelity::Exact) return;
  ++declarations_checked_;
  DeclarationsContext context(module, *state.calls, settings_.target, findings);
  for (const Topic* topic : topics_)
    if (topic->check_declarations) topic->check_declarations(context);
  // They go stale with their section, which need not itself have looked at a type that stands in a function.
  add_each_once(module, context.model.take_lookups(), state.sections.at(&context.declarations.section).looked_up);
  const auto is_elsewhere = [&](const Span& span) {
    return span.chunk && span.chunk->section != &context.declarations.section;
  };
  state.reads_functions =
      module.definitions().any_contested() || std::ranges::any_of(findings, [&](const Finding& finding) {
        return is_elsewhere(finding.span) || std::ranges::any_of(finding.notes, is_elsewhere, &Note::span);
      });
}

void Linter::choose_version(const Module& module, ModuleState& state) const {
  std::vector<const Finding*> findings;
  for (const Section* section : state.noisy)
    for (const Finding& finding : state.sections.at(section).findings) findings.push_back(&finding);
  for (const Finding& finding : *state.of_declarations) findings.push_back(&finding);
  const std::optional<MinorVersion> version = Target(settings_.target, module.facts()).version;
  state.version = version ? *version : likeliest_version(findings);
  state.version_is_stale = std::ranges::any_of(findings, &Finding::shows_stale_version);
}

void Linter::trace_calls(const Module& module, ModuleState& state) {
  std::vector<const Summary*> summaries;
  for (const auto& section : module.sections()) summaries.push_back(&state.sections.at(section.get()).summary);
  state.reconverging = state.calls.emplace(summaries).reached_from(module.facts().reconverging_entry_points);
}

void Linter::add(const Finding& finding) {
  if (const Severity severity = settings_.severity_of(finding); severity != Severity::Off)
    diagnostics_.push_back({&finding, severity, document_.range(finding.span), {}});
}

bool Linter::may_gather_apart(const ModuleState& state) {
  if (state.gathering.empty()) return false;
  std::vector<Id> called_aside;
  for (const auto& [section, checked] : state.sections) {
    if (!section->is_function()) continue;
    if (!checked.asides || checked.asides->may_not_return || checked.asides->has_gathering) return true;
    std::ranges::copy(checked.asides->callees, std::back_inserter(called_aside));
  }
  const std::unordered_set<uint32_t> aside = state.calls->reached_from(called_aside);
  return std::ranges::any_of(state.gathering,
                             [&](const Section* section) { return aside.contains(section->function_id().value); });
}

void Linter::check_gatherings(const ModuleContext& context, ModuleState& state) const {
  if (!may_gather_apart(state)) return;
  const auto is_on = [&](const Rule* rule) { return settings_.severity_of({rule}) != Severity::Off; };
  for (const Topic* topic : topics_)
    if (topic->check_gatherings && std::ranges::any_of(topic->rules, is_on)) {
      state.divergence.refresh(context.module);
      if (!is_cancelled()) topic->check_gatherings(context, state.divergence);
    }
}

uint64_t Linter::functions_traced() const {
  uint64_t count = 0;
  for (const ModuleState& state : modules_) count += state.divergence.functions_traced();
  return count;
}

void Linter::collect(const Module& module, ModuleState& state, std::vector<const Allow*>& allows) {
  std::vector<const Section*> sections(state.noisy.begin(), state.noisy.end());
  std::ranges::sort(sections, {}, [](const Section* section) { return section->chunks.front()->index; });
  const size_t first_of_module = diagnostics_.size();
  // An instruction that has lost its result id accounts for one id that nothing defines.
  size_t lost_results = 0;
  for (const Section* section : sections)
    lost_results += static_cast<size_t>(
        std::ranges::count(state.sections.at(section).findings, true, &Finding::hides_a_definition));
  std::unordered_map<uint32_t, std::optional<size_t>> undefined;
  for (const Section* section : sections) {
    const Checked& checked = state.sections.at(section);
    for (const Allow& allow : checked.allows) allows.push_back(&allow);
    for (const Finding& finding : checked.findings) {
      if (!state.applies(finding, checked)) continue;
      if (finding.undefined) {
        const auto [first, is_new] = undefined.try_emplace(finding.undefined.value);
        if (const std::optional<size_t> index = first->second;
            index && diagnostics_[*index].repeats.size() < Finding::most_notes)
          diagnostics_[*index].repeats.push_back(&finding);
        if (!is_new || undefined.size() <= lost_results) continue;
        if (settings_.severity_of(finding) != Severity::Off) first->second = diagnostics_.size();
      }
      add(finding);
    }
  }
  std::list<Finding> findings;
  const ModuleContext context(module, *state.calls, findings);
  for (const Topic* topic : topics_)
    if (topic->check_module) topic->check_module(context);
  check_gatherings(context, state);
  for (const std::list<Finding>* list : {&*state.of_declarations, &findings})
    for (const Finding& finding : *list)
      if (state.holds(finding) && (!finding.needs_every_id || (undefined.empty() && lost_results == 0))) add(finding);
  remove_echoes(diagnostics_, first_of_module);
  uncached_findings_.splice(uncached_findings_.end(), findings);
}

std::unordered_set<const Module*> Linter::modules_with_errors() {
  diagnostics();
  std::unordered_set<const Module*> broken;
  if (!revision_) return broken;
  for (const ModuleState& state : modules_)
    for (const Section* section : state.noisy)
      for (const Checked& checked = state.sections.at(section); const Finding& finding : checked.findings)
        if (finding.severity == Severity::Error && state.applies(finding, checked))
          broken.insert(&document_.module_of(*section));
  for (size_t i = 0; i < modules_.size(); ++i)
    for (const Finding& finding : *modules_[i].of_declarations)
      if (finding.severity == Severity::Error && modules_[i].holds(finding))
        broken.insert(document_.modules()[i].get());
  return broken;
}

const std::vector<Diagnostic>& Linter::diagnostics() {
  if (revision_ == document_.revision()) return diagnostics_;
  revision_.reset();
  if (std::exchange(generation_, document_.generation()) != document_.generation())
    modules_ = std::vector<ModuleState>(document_.modules().size());

  diagnostics_.clear();
  uncached_findings_.clear();

  std::vector<const Allow*> allows;
  for (size_t i = 0; i < modules_.size(); ++i) {
    update(*document_.modules()[i], modules_[i]);
    if (is_cancelled()) return diagnostics_ = {};
    if (!modules_[i].of_declarations) check_declarations(*document_.modules()[i], modules_[i]);
    choose_version(*document_.modules()[i], modules_[i]);
    collect(*document_.modules()[i], modules_[i], allows);
  }
  for (const Topic* topic : topics_)
    if (std::optional<Finding> finding = topic->check_document ? topic->check_document(document_) : std::nullopt)
      add(uncached_findings_.emplace_back(std::move(*finding)));
  for (OutsideFinding& outside : outside_findings_)
    if (const Inst inst = outside.follow(document_))
      add(uncached_findings_.emplace_back(Finding{&rule::spirv_val, inst.span(), outside.message}));
  attribute_to_stages(document_, diagnostics_, uncached_findings_);
  if (settings_.honour_allow_comments && !allows.empty()) {
    for (Finding& unused : apply_allows(document_, allows, settings_.severities, diagnostics_))
      add(uncached_findings_.emplace_back(std::move(unused)));
  }
  std::ranges::stable_sort(diagnostics_, {}, [](const Diagnostic& diagnostic) {
    return std::tuple(diagnostic.range.begin, diagnostic.severity != Severity::Error, diagnostic.rule().name);
  });
  remove_repeats(diagnostics_);
  if (is_cancelled()) return diagnostics_ = {};
  revision_ = document_.revision();
  return diagnostics_;
}

}  // namespace spvflow
