#pragma once

#include "server/cli/report.h"
#include "server/cli/terminal.h"

namespace spvflow {

struct CheckOptions {
  std::vector<std::string> paths;
  std::string stdin_name;
  ReportFormat format = ReportFormat::Text;
  Severity fail_on = Severity::Error;
  std::string target_environment;
  bool hints = false;
  bool fix = false;
  bool unsafe_fixes = false;
  bool diff = false;
  std::optional<std::string> tools;  // where spirv-val is, if it is to run; empty for PATH
};

struct FormatOptions {
  std::vector<std::string> paths;
  std::string stdin_name;
  bool check = false;
  bool nested = false;
};

enum class GraphFormat : uint8_t { Tree, Dot, Json };

struct GraphOptions {
  std::string path;
  std::string function;
  GraphFormat format = GraphFormat::Tree;
};

Status run_check(const CheckOptions& options);
Status run_fmt(const FormatOptions& options);
Status run_cfg(const GraphOptions& options);

}  // namespace spvflow
