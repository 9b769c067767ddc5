#pragma once

#include "server/options/override_options.h"
#include "server/report/report.h"

namespace spvflow {

// The options of `check` that are about a module, and not about files or other programs. The library takes these too.
struct CheckOptions {
  std::string stdin_name;
  ReportFormat format = ReportFormat::Text;
  Severity fail_on = Severity::Error;
  Overrides overrides;
  bool hints = false;
  bool fix = false;
  bool unsafe_fixes = false;
  std::string baseline;  // a file, or empty

  Safety boldest_fix() const { return unsafe_fixes ? Safety::Unsafe : Safety::Safe; }
  // What the configuration and the overrides gave, without the checks whose findings would not be shown.
  Settings narrowed(Settings settings) const;
};

void add_check_options(CLI::App& command, CheckOptions& options);

}  // namespace spvflow
