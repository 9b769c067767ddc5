#pragma once

#include <fmt/format.h>

#include <list>

#include "analysis/model/call_graph.h"
#include "rules/core/finding.h"

namespace spvflow {

// What a check of a whole module is given. Such a check is not cached but runs after every edit, so it should read
// summaries and not code.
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

}  // namespace spvflow
