#include "rules/engine/linter.h"

#include <algorithm>
#include <cassert>
#include <set>

#include "rules/core/topic.h"
#include "rules/engine/echoes.h"
#include "rules/engine/stages.h"

namespace spvflow {

namespace {

// The sections that define one of the ids, or looked one up.
template <class Sections>
void add_dependents(const Module& module, std::span<const Id> ids, const Sections& sections,
                    std::unordered_set<const Section*>& stale) {
  if (ids.empty()) return;
  Table<Id, bool> changed(module.ids.size());
  for (const Id id : ids) {
    if (changed[id]) continue;
    changed[id] = true;
    for (const Definition& definition : module.definitions().all(id)) stale.insert(&definition.section());
  }
  for (const auto& [section, checked] : sections)
    if (std::ranges::any_of(checked.looked_up, [&](Id id) { return changed[id]; })) stale.insert(section);
}

}  // namespace

Linter::Linter(const Document& document, Settings settings, std::span<const Topic* const> topics)
    : document_(document), settings_(std::move(settings)), topics_(topics) {
  std::ranges::copy_if(topics, std::back_inserter(block_topics_),
                       [](const Topic* topic) { return topic->check_block != nullptr; });
}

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

Linter::Checked Linter::check(const Module& module, const Section& section) const {
  Checked checked;
  if (module.facts().has_code) {
    Function function(module, section);
    std::list<Finding> findings;
    const Context context(function, settings_.target, findings);
    for (const Topic* topic : topics_)
      if (topic->check_section) topic->check_section(context);
    if (!function.is_opaque())
      for (const BlockId block : function.blocks())
        for (const Topic* topic : block_topics_) topic->check_block(context, block);
    checked.findings.assign(std::make_move_iterator(findings.begin()), std::make_move_iterator(findings.end()));
    checked.summary = summarize(section, function.model());
    checked.looked_up = function.take_lookups();
  }
  checked.allows = read_allows(section, checked.findings);
  return checked;
}

void Linter::keep(const Section& section, Checked result, ModuleState& state) {
  ++sections_checked_;
  if (section.traits & trait::gathers) state.gathering.insert(&section);
  const Checked& checked = state.sections[&section] = std::move(result);
  if (checked.findings.empty() && checked.allows.empty()) {
    state.noisy.erase(&section);
  } else {
    state.noisy.insert(&section);
  }
}

void Linter::check_all(const Module& module, ModuleState& state) {
  state = {};
  const auto& sections = module.sections();
  std::vector<Checked> results(sections.size());
  // Threads would cost more than they save on each of many small modules.
  (document_.modules().size() == 1 ? document_.workers() : Workers()).run(sections.size(), [&](size_t i) {
    results[i] = check(module, *sections[i]);
  });
  state.sections.reserve(sections.size());
  for (size_t i = 0; i < sections.size(); ++i) keep(*sections[i], std::move(results[i]), state);
  trace_calls(module, state);
}

void Linter::update(Module& module, ModuleState& state) {
  const ModuleChanges changes = module.take_changes();
  if (state.sections.empty() || changes.facts) return check_all(module, state);
  if (changes.added.empty()) return;

  std::multiset<Summary> before;
  std::multiset<Summary> after;
  for (const Section* section : changes.removed) {
    assert(state.sections.contains(section));
    before.insert(std::move(state.sections.extract(section).mapped().summary));
    state.gathering.erase(section);
    state.noisy.erase(section);
  }
  std::unordered_set<const Section*> stale(changes.added.begin(), changes.added.end());
  add_dependents(module, changes.redefined, state.sections, stale);
  for (const Section* section : stale) {
    if (const auto old = state.sections.find(section); old != state.sections.end())
      before.insert(std::move(old->second.summary));
    keep(*section, check(module, *section), state);
    after.insert(state.sections[section].summary);
  }
  assert(state.sections.size() == module.sections().size());
  if (before != after) trace_calls(module, state);
  if (before != after || stale.contains(module.sections().front().get()) || state.reads_functions ||
      module.definitions().any_contested())
    state.of_declarations.reset();
}

void Linter::check_declarations(const Module& module, ModuleState& state) {
  std::list<Finding>& findings = state.of_declarations.emplace();
  if (!module.facts().has_code || module.facts().fidelity != Fidelity::Exact) return;
  ++declarations_checked_;
  const DeclarationsContext context(module, *state.calls, settings_.target, findings);
  for (const Topic* topic : topics_)
    if (topic->check_declarations) topic->check_declarations(context);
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

void Linter::check_gatherings(const ModuleContext& context, ModuleState& state) const {
  if (state.gathering.empty()) return;
  const auto is_on = [&](const Rule* rule) { return settings_.severity_of({rule}) != Severity::Off; };
  for (const Topic* topic : topics_)
    if (topic->check_gatherings && std::ranges::any_of(topic->rules, is_on)) {
      state.divergence.refresh(context.module);
      topic->check_gatherings(context, state.divergence);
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
  for (const ModuleState& state : modules_)
    for (const Section* section : state.noisy)
      for (const Checked& checked = state.sections.at(section); const Finding& finding : checked.findings)
        if (finding.severity == Severity::Error && state.applies(finding, checked))
          broken.insert(&document_.module_of(*section));
  for (size_t i = 0; i < modules_.size(); ++i)
    for (const Finding& finding : *modules_[i].of_declarations)
      if (modules_[i].holds(finding)) broken.insert(document_.modules()[i].get());
  return broken;
}

const std::vector<Diagnostic>& Linter::diagnostics() {
  if (revision_ == document_.revision()) return diagnostics_;
  revision_ = document_.revision();
  if (std::exchange(generation_, document_.generation()) != document_.generation())
    modules_ = std::vector<ModuleState>(document_.modules().size());

  diagnostics_.clear();
  uncached_findings_.clear();

  std::vector<const Allow*> allows;
  for (size_t i = 0; i < modules_.size(); ++i) {
    update(*document_.modules()[i], modules_[i]);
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
  return diagnostics_;
}

}  // namespace spvflow
