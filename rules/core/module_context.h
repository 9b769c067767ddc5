#pragma once

#include <fmt/format.h>

#include <list>

#include "analysis/model/declarations.h"
#include "rules/core/finding.h"

namespace spvflow {

// What a check that runs after every edit is given. It should read summaries, and neither code nor declarations.
class ModuleContext {
 public:
  ModuleContext(const Module& checked, const CallGraph& graph, std::list<Finding>& findings)
      : module(checked), calls(graph), findings_(findings) {}

  const Module& module;
  const CallGraph& calls;

  template <class... Args>
  Finding& report(const Rule& rule, Span span, fmt::format_string<Args...> message, Args&&... args) const {
    return findings_.emplace_back(Finding{&rule, span, fmt::format(message, std::forward<Args>(args)...)});
  }

 private:
  std::list<Finding>& findings_;
};

// What a check of a module's declarations is given. It runs again only when they or a summary change, so it may read
// a function's code only to place a finding.
class DeclarationsContext : public ModuleContext {
 public:
  DeclarationsContext(const Module& checked, const CallGraph& graph, const TargetOptions& options,
                      std::list<Finding>& findings)
      : ModuleContext(checked, graph, findings),
        facts(checked.facts()),
        target(options, facts),
        model(checked, *checked.sections().front()),
        declarations(checked, model, graph) {}

  const Facts& facts;
  const Target target;
  Model model;
  const Declarations declarations;
};

}  // namespace spvflow
