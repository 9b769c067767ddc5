#pragma once

#include <fmt/format.h>

#include <list>

#include "analysis/model/declarations.h"
#include "rules/core/reporter.h"

namespace spvflow {

namespace divergence {
class Divergence;
}

// What a check that runs after every edit is given. It should read summaries, and neither code nor declarations.
class ModuleContext : public Reporter {
 public:
  ModuleContext(const Document& whole, const Module& checked, const CallGraph& graph, const Settings& settings,
                std::list<Finding>& findings)
      : Reporter(settings, findings),
        document(whole),
        module(checked),
        calls(graph),
        asked(settings.target),
        options(settings.target.options) {}

  const Document& document;
  const Module& module;
  const CallGraph& calls;
  const TargetOptions& asked;
  const ValidatorOptions& options;
  // Null if the shapes of the functions show that all invocations reach each barrier and derivative together.
  std::function<divergence::Divergence*()> divergence;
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
