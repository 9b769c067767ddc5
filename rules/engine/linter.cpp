#include "rules/engine/linter.h"

#include <algorithm>

#include "rules/checks/checks.h"
#include "rules/checks/whole_file.h"
#include "rules/rules.h"

namespace spvflow {

std::vector<Related> Diagnostic::related(const ChunkedText& text) const {
  std::vector<Related> places;
  for (const Note& note : finding->notes) {
    if (!note.definition) {
      places.push_back({text.range(note.span), note.message});
    } else if (const Definition& definition = section().module.definition(note.definition)) {
      places.push_back({text.range(definition.inst().head_span()), note.message});
    }
  }
  for (const Finding* repeat : repeats) places.push_back({text.range(repeat->span), "also used here"});
  return places;
}

void Linter::configure(Settings settings) {
  if (settings == settings_) return;
  if (settings.target_version != settings_.target_version) generation_ = 0;
  settings_ = std::move(settings);
  revision_.reset();
}

void Linter::set_outside_findings(std::vector<Finding> findings) {
  outside_findings_ = std::move(findings);
  outside_revision_ = document_.revision();
  revision_.reset();
}

Linter::Checked Linter::check(const Section& section) const {
  Checked checked;
  if (section.module.facts().has_code) {
    Context context(section, settings_.target_version);
    check_section(context);
    checked = {std::move(context.findings), std::move(context.looked_up), section.function_id(),
               std::move(context.functions_named)};
  }
  checked.allows = read_allows(section, checked.findings);
  return checked;
}

void Linter::keep(const Section& section, Checked result, ModuleState& state) {
  ++sections_checked_;
  const Checked& checked = state.sections[&section] = std::move(result);
  if (checked.findings.empty() && checked.allows.empty()) {
    state.noisy.erase(&section);
  } else {
    state.noisy.insert(&section);
  }
}

void Linter::update(Module& module, ModuleState& state) {
  const ModuleChanges changes = module.take_changes();
  if (state.sections.empty() || changes.facts) {
    state = {};
    const auto& sections = module.sections();
    std::vector<Checked> results(sections.size());
    // Threads would cost more than they save on each of many small modules.
    (document_.modules().size() == 1 ? document_.workers() : Workers()).run(sections.size(), [&](size_t i) {
      results[i] = check(*sections[i]);
    });
    state.sections.reserve(sections.size());
    for (size_t i = 0; i < sections.size(); ++i) keep(*sections[i], std::move(results[i]), state);
    trace_calls(module, state);
    return;
  }
  if (changes.added.empty()) return;

  std::vector<std::pair<Id, std::vector<Id>>> calls_before;
  for (const Section* section : changes.removed) {
    Checked old = std::move(state.sections.extract(section).mapped());
    calls_before.emplace_back(old.function, std::move(old.functions_named));
    state.noisy.erase(section);
  }
  std::unordered_set<const Section*> stale(changes.added.begin(), changes.added.end());
  if (!changes.redefined.empty()) {
    Table<Id, bool> redefined(module.ids.size());
    for (const Id id : changes.redefined) {
      if (redefined[id]) continue;
      redefined[id] = true;
      for (const Definition& definition : module.definitions().all(id)) stale.insert(&definition.section());
    }
    for (const auto& [section, checked] : state.sections)
      if (std::ranges::any_of(checked.looked_up, [&](Id id) { return redefined[id]; })) stale.insert(section);
  }
  std::vector<std::pair<Id, std::vector<Id>>> calls_after;
  for (const Section* section : stale) {
    if (const auto old = state.sections.find(section); old != state.sections.end())
      calls_before.emplace_back(old->second.function, std::move(old->second.functions_named));
    keep(*section, check(*section), state);
    calls_after.emplace_back(section->function_id(), state.sections[section].functions_named);
  }
  std::ranges::sort(calls_before);
  std::ranges::sort(calls_after);
  if (calls_before != calls_after) trace_calls(module, state);
}

void Linter::trace_calls(const Module& module, ModuleState& state) {
  std::unordered_multimap<uint32_t, const Checked*> functions;
  std::vector<Id> roots;
  for (const auto& [section, checked] : state.sections) {
    if (checked.function) {
      functions.emplace(checked.function.value, &checked);
    } else {
      roots.insert(roots.end(), checked.functions_named.begin(), checked.functions_named.end());
    }
  }
  const auto reached_from = [&](std::vector<Id> queue) {
    std::unordered_set<uint32_t> reached;
    while (!queue.empty()) {
      const Id id = queue.back();
      queue.pop_back();
      if (!reached.insert(id.value).second) continue;
      for (auto [function, end] = functions.equal_range(id.value); function != end; ++function)
        queue.insert(queue.end(), function->second->functions_named.begin(), function->second->functions_named.end());
    }
    return reached;
  };
  state.reconverging = reached_from(module.facts().reconverging_entry_points);
  state.unused_functions.clear();
  // With no entry point or export, the module is a fragment and every function is its purpose.
  if (roots.empty()) return;
  const auto used = reached_from(std::move(roots));
  for (const auto& [id, checked] : functions)
    if (!used.contains(id)) state.unused_functions.emplace_back(id);
}

void Linter::add(const Finding& finding) {
  if (const Severity severity = settings_.severity_of(finding); severity != Severity::Off)
    diagnostics_.push_back({&finding, severity, document_.range(finding.span), {}});
}

void Linter::collect(const Module& module, const ModuleState& state, std::vector<const Allow*>& allows) {
  std::vector<const Section*> sections(state.noisy.begin(), state.noisy.end());
  std::ranges::sort(sections, {}, [](const Section* section) { return section->chunks.front()->index; });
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
  // A call that could not be read would make its function look unused.
  if (!undefined.empty() || lost_results > 0) return;
  for (const Id function : state.unused_functions)
    if (const Definition& definition = module.definition(function); definition.reliable())
      add(whole_file_findings_.emplace_back(unused_function_finding(definition.inst())));
}

std::unordered_set<const Module*> Linter::modules_with_errors() {
  diagnostics();
  std::unordered_set<const Module*> broken;
  for (const ModuleState& state : modules_)
    for (const Section* section : state.noisy)
      for (const Checked& checked = state.sections.at(section); const Finding& finding : checked.findings)
        if (finding.severity == Severity::Error && state.applies(finding, checked)) broken.insert(&section->module);
  return broken;
}

const std::vector<Diagnostic>& Linter::diagnostics() {
  if (revision_ == document_.revision()) return diagnostics_;
  revision_ = document_.revision();
  if (std::exchange(generation_, document_.generation()) != document_.generation())
    modules_.assign(document_.modules().size(), {});
  if (outside_revision_ != document_.revision()) outside_findings_.clear();
  diagnostics_.clear();
  whole_file_findings_.clear();

  std::vector<const Allow*> allows;
  for (size_t i = 0; i < modules_.size(); ++i) {
    update(*document_.modules()[i], modules_[i]);
    collect(*document_.modules()[i], modules_[i], allows);
  }
  if (std::optional<Finding> finding = check_whole_file(document_))
    add(whole_file_findings_.emplace_back(std::move(*finding)));
  for (const Finding& finding : outside_findings_) add(finding);
  if (settings_.honour_allow_comments && !allows.empty()) {
    for (Finding& unused : apply_allows(document_.text(), allows, settings_.severities, diagnostics_))
      add(whole_file_findings_.emplace_back(std::move(unused)));
  }
  std::ranges::stable_sort(diagnostics_, {}, [](const Diagnostic& diagnostic) { return diagnostic.range.begin; });
  return diagnostics_;
}

}  // namespace spvflow
