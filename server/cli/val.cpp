#include <fmt/format.h>

#include "rules/engine/analysis.h"
#include "rules/engine/shown.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/host/disassembly.h"
#include "server/host/files.h"
#include "server/options/override_options.h"
#include "server/platform/memory.h"
#include "server/platform/paths.h"
#include "server/platform/threads.h"
#include "server/report/report.h"

namespace spvflow {
namespace {

struct ValidationOptions {
  std::string path = "-";
  Overrides overrides{.target_environment = "spv1.6", .errors_only = true};
};

// A folder gives every `.spv` below it.
Inputs binaries_at(const std::string& name) {
  namespace fs = std::filesystem;
  const fs::path path = platform::path_named(name);
  if (std::error_code absent; name == "-" || !is_directory(path, absent)) return {.files = {{path, name}}};
  Inputs inputs;
  for (std::vector folders{path}; !folders.empty();) {
    const fs::path folder = std::move(folders.back());
    folders.pop_back();
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      std::error_code gone;
      if (entry.is_directory(gone) && !entry.is_symlink(gone)) folders.push_back(entry.path());
      if (entry.path().extension() == ".spv" && entry.is_regular_file(gone))
        inputs.files.push_back({entry.path(), platform::with_slashes(entry.path().string())});
    }
    if (error) inputs.troubles.push_back({platform::with_slashes(folder.string()), "cannot read: " + error.message()});
  }
  std::ranges::sort(inputs.files, {}, &Input::name);
  return inputs;
}

// No configuration and no comment has a say, and spirv-val refuses any number that it does not know.
Settings validation_settings(const Overrides& overrides) {
  Settings settings = Configuration().settings(overrides);
  settings.honour_allow_comments = false;
  settings.severities[find_rule("newer-than-grammar")] = Severity::Error;
  return settings;
}

Status run_val(const ValidationOptions& options) {
  const Inputs inputs = binaries_at(options.path);
  const Settings settings = validation_settings(options.overrides);
  const ReportStyle style{shows_colour(Stream::Errors) ? Colour::On : Colour::Off, VuidPlace::Start};
  const bool is_alone = inputs.files.size() == 1;
  bool all_are_valid = true;
  const std::vector<Trouble> troubles = for_each_input(inputs, [&](const Input& input) -> Delivery {
    std::string binary = binary_in(read_file(input.path));
    platform::expect_allocations(allocations_a_binary_byte * binary.size());
    const Workers workers = is_alone ? platform::workers_for(binary.size()) : Workers();
    Analysis analysis(std::move(binary), {.own_grammar = options.overrides.grammars.grammar(), .is_final = true},
                      settings, workers);
    const std::vector<Diagnostic> shown = shown_diagnostics(analysis.linter);
    return [&all_are_valid, is_valid = std::ranges::count(shown, Severity::Error, &Diagnostic::severity) == 0,
            report = report_on(analysis.linter, {input.name, analysis.document, shown}, ReportFormat::Text, style)] {
      print(Stream::Errors, report);
      all_are_valid = all_are_valid && is_valid;
    };
  });
  return all_are_valid && troubles.empty() ? Status::Clean : Status::Findings;
}

}  // namespace

void add_val(Commands& commands) {
  const auto options = std::make_shared<ValidationOptions>();
  CLI::App& command =
      commands.add_stand_in("val", "Validate a binary, as spirv-val does", [options] { return run_val(*options); });
  command.add_option("PATH", options->path, "A binary, a folder of .spv files, or - for standard input (the default)")
      ->type_name("");
  add_environment_option(command, options->overrides);
  add_grammar_option(command, options->overrides);
  add_validator_options(command, options->overrides);
}

}  // namespace spvflow
