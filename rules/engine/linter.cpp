#include "rules/engine/linter.h"

#include <algorithm>

#include "analysis/base/cancellation.h"
#include "rules/engine/copies.h"
#include "rules/engine/echoes.h"
#include "rules/engine/pass_dumps.h"

namespace spvflow {

Linter::Linter(const Document& document, Settings settings, const Dispatch& dispatch)
    : document_(document),
      settings_(std::move(settings)),
      checks_{&dispatch, &settings_, dispatch.enabled_by(settings_)},
      flows_(document) {}

void Linter::configure(Settings settings) {
  if (settings == settings_) return;
  const auto runs_as_before = [&](const Rule* rule) { return settings.is_on(*rule) == settings_.is_on(*rule); };
  if (settings.target != settings_.target || !std::ranges::all_of(all_rules(), runs_as_before)) generation_ = 0;
  settings_ = std::move(settings);
  checks_.enabled = checks_.dispatch->enabled_by(settings_);
  revision_.reset();
}

void Linter::set_outside_findings(std::vector<OutsideFinding> findings) {
  outside_findings_ = std::move(findings);
  revision_.reset();
}

void Linter::add(const Finding& finding) {
  if (const Severity severity = settings_.severity_of(finding); severity != Severity::Off)
    diagnostics_.push_back({&finding, severity, document_.range(finding.span), {}});
}

void Linter::collect(ModuleLinter& module) {
  const size_t first_of_module = diagnostics_.size();
  // What is switched off still explains other findings.
  for (const Finding* finding : module.findings())
    diagnostics_.push_back({finding, settings_.severity_of(*finding), document_.range(finding->span), {}});
  remove_echoes(diagnostics_, first_of_module);
}

std::unordered_set<const Module*> Linter::modules_with_errors() {
  diagnostics();
  std::unordered_set<const Module*> broken;
  if (!revision_) return broken;
  for (ModuleLinter& module : modules_)
    if (module.has_errors()) broken.insert(&module.module());
  return broken;
}

const std::vector<Diagnostic>& Linter::diagnostics() {
  if (revision_ == document_.revision()) return diagnostics_;
  revision_.reset();
  flows_.lend(nullptr);
  if (std::exchange(generation_, document_.generation()) != document_.generation()) {
    modules_.clear();
    for (const auto& module : document_.modules()) modules_.emplace_back(*module, checks_, flows_, work_);
  }
  diagnostics_.clear();
  uncached_findings_.clear();

  std::vector<const Allow*> allows;
  for (ModuleLinter& module : modules_) {
    module.update();
    if (is_cancelled()) return diagnostics_ = {};
    collect(module);
    module.add_allows(allows);
  }
  for (OutsideFinding& outside : outside_findings_)
    if (const Inst inst = outside.follow(document_))
      add(uncached_findings_.emplace_back(Finding{&rule::spirv_val, Span(inst), outside.message}));
  attribute_to_passes(document_, diagnostics_, uncached_findings_);
  if (settings_.honour_allow_comments && !allows.empty()) {
    for (Finding& unused : apply_allows(document_, allows, settings_, diagnostics_))
      add(uncached_findings_.emplace_back(std::move(unused)));
  }
  std::ranges::stable_sort(diagnostics_, {}, [](const Diagnostic& diagnostic) {
    return std::tuple(diagnostic.range.begin, diagnostic.severity != Severity::Error, diagnostic.rule().name);
  });
  remove_repeats(diagnostics_);
  remove_copies(document_, diagnostics_);
  if (is_cancelled()) return diagnostics_ = {};
  revision_ = document_.revision();
  return diagnostics_;
}

}  // namespace spvflow
