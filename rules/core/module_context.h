#pragma once

#include <fmt/format.h>

#include <list>
#include <set>

#include "analysis/flow/flow_cache.h"
#include "analysis/model/declarations.h"
#include "rules/core/reporter.h"

namespace spvflow {

// What a check that runs after every edit is given. It should read summaries, and neither code nor declarations.
class ModuleContext : public Reporter {
 public:
  ModuleContext(FlowCache& cache, const Module& checked, const CallGraph& graph, const Settings& settings,
                std::list<Finding>& findings)
      : Reporter(settings, findings),
        document(cache.document),
        module(checked),
        calls(graph),
        asked(settings.target),
        options(settings.target.options),
        flows_(cache),
        settings_(settings) {}

  const Document& document;
  const Module& module;
  const CallGraph& calls;
  const TargetOptions& asked;
  const ValidatorOptions& options;
  // Null if the shapes of the functions show that all invocations reach each barrier and derivative together.
  std::function<Divergence*()> divergence;

  FlowCache& flows() const { return flows_; }
  // Whether anyone would see a hint of this rule. Wording one costs a binary its disassembly.
  bool shows_hints_of(const Rule& rule) const {
    return settings_.least_shown <= Severity::Hint || settings_.severities.contains(&rule) ||
           !settings_.vuid_severities.empty();
  }
  // For a finding that several checks would word alike, such as a bound that their analysis came to. True only once.
  bool is_first_to_report(const DiagnosticCode& code, Id subject) const {
    return reported_.emplace(&code, subject).second;
  }

 private:
  FlowCache& flows_;
  const Settings& settings_;
  mutable std::set<std::pair<const DiagnosticCode*, Id>> reported_;
};

// What a check of a module's declarations is given. It runs again only when they or a summary change, so it may read
// a function's code only to place a finding.
class DeclarationsContext : public Reporter {
 public:
  DeclarationsContext(const Module& checked, const CallGraph& graph, const Settings& settings,
                      std::list<Finding>& findings)
      : Reporter(settings, findings),
        module(checked),
        calls(graph),
        facts(checked.facts()),
        target(settings.target, facts),
        model(checked, *checked.sections().front()),
        declarations(checked, model, graph) {}

  const Module& module;
  const CallGraph& calls;
  const Facts& facts;
  const Target target;
  Model model;
  const Declarations declarations;
};

}  // namespace spvflow
