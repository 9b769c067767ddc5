#pragma once

#include <map>

#include "analysis/model/target.h"
#include "rules/core/finding.h"

namespace spvflow {

struct Settings {
  TargetOptions target;
  std::map<const Rule*, Severity> severities;
  std::map<std::string, Severity, std::less<>> vuid_severities;  // these win over those of the rules
  bool honour_allow_comments = true;
  Severity least_shown = Severity::Hint;  // checks that could only find less need not run

  bool operator==(const Settings&) const = default;

  Severity severity_of(const Finding& finding) const {
    if (const auto own = vuid_severities.find(finding.vuid); own != vuid_severities.end()) return own->second;
    const auto configured = severities.find(finding.rule);
    return configured == severities.end() ? finding.severity : configured->second;
  }
  // An error is looked for even where it is not shown, since it explains other findings.
  bool is_on(const Rule& rule) const {
    if (rule.severity == Severity::Error) return true;
    const auto configured = severities.find(&rule);
    return (configured == severities.end() ? rule.severity : configured->second) >= least_shown;
  }
};

}  // namespace spvflow
