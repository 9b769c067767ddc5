#include "server/options/check_options.h"

#include "rules/engine/vuids.h"

namespace spvflow {
namespace {

struct LevelOption {
  std::string_view name;
  std::optional<Severity> severity;

  explicit LevelOption(std::string_view text) : name(text.substr(0, text.find('='))) {
    if (name.size() < text.size()) severity = severity_named(text.substr(name.size() + 1));
  }

  std::string fault() const {
    if (!find_rule(name) && !is_vuid(name)) return unknown_rule_message(name);
    return severity ? "" : fmt::format("write {0}=off, {0}=hint, {0}=warning or {0}=error", name);
  }
};

void add_rule_option(CLI::App& command, Levels& levels) {
  const auto set = [&levels](const std::vector<std::string>& all) {
    for (const std::string& text : all)
      if (const LevelOption option(text); option.severity) levels.set(option.name, *option.severity);
  };
  command
      .add_option_function<std::vector<std::string>>("--rule", set,
                                                     "Set a rule or VUID to off, hint, warning or error; repeatable")
      ->type_name("NAME=LEVEL")
      ->allow_extra_args(false)
      ->check([](const std::string& text) { return LevelOption(text).fault(); });
}

}  // namespace

Settings CheckOptions::narrowed(Settings settings) const {
  if (!hints && format != ReportFormat::Json) settings.least_shown = std::max(settings.least_shown, Severity::Warning);
  return settings;
}

void add_check_options(CLI::App& command, CheckOptions& options) {
  add_stdin_name_option(command, options.stdin_name);
  add_choice<ReportFormat>(command, "--format", options.format, {report_formats.begin(), report_formats.end()},
                           "The form of the report");
  add_choice(command, "--fail-on", options.fail_on, {{"error", Severity::Error}, {"warning", Severity::Warning}},
             "The least severity that gives exit status 1");
  command.add_flag("--hints", options.hints, "Show hints too");
  command.add_flag("--errors-only", options.overrides.errors_only,
                   "Run no lint: only what spirv-as and spirv-val refuse");
  add_rule_option(command, options.overrides.levels);
  command
      .add_option("--baseline", options.baseline,
                  "Report only findings that this file lacks; if there is no such file, record them all in it")
      ->type_name("FILE");
  add_override_options(command, options.overrides);
  command.add_flag("--fix", options.fix, "Apply safe fixes, and report what remains");
  command.add_flag("--unsafe-fixes", options.unsafe_fixes,
                   "With --fix or --diff, also apply fixes that guess what was meant or add structure");
}

}  // namespace spvflow
