#include "rules/engine/shown.h"

#include <algorithm>

namespace spvflow {

bool tells_what_is_unchecked(const Rule& rule) {
  return rule.name == "left-unchecked" || rule.name == "newer-than-grammar" || rule.name == "module-cut-short" ||
         rule.name == "not-text" || rule.name == "no-module";
}

std::vector<Diagnostic> shown_diagnostics(Linter& linter) {
  const Severity least = linter.settings().least_shown;
  std::vector<Diagnostic> shown;
  std::ranges::copy_if(linter.diagnostics(), std::back_inserter(shown), [&](const Diagnostic& diagnostic) {
    return diagnostic.severity >= least ||
           (diagnostic.severity == Severity::Warning && tells_what_is_unchecked(diagnostic.rule()));
  });
  return shown;
}

}  // namespace spvflow
