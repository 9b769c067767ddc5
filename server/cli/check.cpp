#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/base/spelling.h"
#include "analysis/model/pieces.h"
#include "rules/engine/analysis.h"
#include "rules/engine/fixing.h"
#include "rules/engine/verified_fixes.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/cli/override_options.h"
#include "server/cli/replace.h"
#include "server/cli/report.h"
#include "server/host/files.h"
#include "server/host/validator.h"
#include "server/platform/memory.h"
#include "server/platform/paths.h"
#include "server/platform/process.h"
#include "server/platform/threads.h"

namespace spvflow {
namespace {

struct CheckOptions {
  std::vector<std::string> paths;
  std::string stdin_name;
  ReportFormat format = ReportFormat::Text;
  Severity fail_on = Severity::Error;
  Overrides overrides;
  bool all = false;
  bool hints = false;
  bool fix = false;
  bool unsafe_fixes = false;
  bool diff = false;
  std::optional<std::string> tools;  // where spirv-val is, if it is to run; empty for PATH
};

struct Outcome {
  std::string output;  // a diff, or the fixed text of standard input
  std::string report;
  std::string notice;
  std::vector<Trouble> troubles;
  std::array<size_t, 4> counts{};  // by severity
  size_t fixed = 0;
  size_t files = 0;
  size_t partly_checked = 0;  // modules

  size_t& count(Severity severity) { return counts.at(static_cast<size_t>(severity)); }
};

class Check {
 public:
  explicit Check(const CheckOptions& options)
      : options_(options),
        frame_(report_frame(options.format, {})),
        report_to_(options.diff || (options.fix && std::ranges::count(options.paths, "-") > 0) ? Stream::Errors
                                                                                               : Stream::Output),
        colour_(shows_colour(report_to_) ? Colour::On : Colour::Off) {}

  Status run() {
    Inputs inputs = gather_inputs(options_.paths, options_.stdin_name, options_.overrides.grammars,
                                  options_.all ? FolderSearch::All : FolderSearch::Included);
    try {
      if (options_.tools) tools_ = find_tools(*options_.tools);
    } catch (const Failure& missing) {
      inputs.troubles.push_back({.why = missing.what()});
    }
    is_alone_ = inputs.files.size() == 1;
    pending_ = frame_.opening;
    std::vector<Trouble> troubles = for_each_input(inputs, [this](const Input& input) -> Delivery {
      return [this, outcome = check(input)]() mutable { deliver(outcome); };
    });
    troubles.insert(troubles.end(), total_.troubles.begin(), total_.troubles.end());
    print(report_to_, pending_ + report_frame(options_.format, troubles).closing);
    if (!options_.all)
      for (const std::string& folder : inputs.empty_folders)
        complain(fmt::format(
            "{} has no assembly files; --all also finds SPIR-V in C++, Amber, Markdown, logs and binaries", folder));
    if (frame_.opening.empty()) print(Stream::Errors, summary());
    if (!troubles.empty()) return Status::Trouble;
    const bool fails = total_.count(Severity::Error) > 0 ||
                       (options_.fail_on == Severity::Warning && total_.count(Severity::Warning) > 0);
    return fails ? Status::Findings : Status::Clean;
  }

 private:
  bool shows_hints() const { return options_.hints || options_.format == ReportFormat::Json; }

  // Runs on several threads at once.
  Outcome check(const Input& input) const {
    Outcome outcome;
    const auto expect = [&](uintmax_t size) {
      if (size <= max_document_size) platform::expect_allocations((input.name.ends_with(".spv") ? 12 : 4) * size);
    };
    // Among many files, asking for each one's size first would cost more than it saves.
    if (std::error_code no_size; is_alone_) expect(std::filesystem::file_size(input.path, no_size));
    std::string text = input.excluded && input.path != "-" ? "" : read_file(input.path);
    if (!is_alone_) expect(text.size());
    Settings settings = input.configuration->settings(options_.overrides);
    if (!shows_hints()) settings.least_shown = Severity::Warning;
    const bool writes = options_.fix && !options_.diff;
    Fixed fixed;
    if ((options_.fix || options_.diff) && !input.excluded)
      fixed = fix_all(Document(text, input.hint()), settings, options_.unsafe_fixes ? Safety::Unsafe : Safety::Safe);
    try {
      if (writes && fixed.count > 0) {
        if (input.path != "-") replace_if_unchanged(input, text, fixed.text);
        text = std::move(fixed.text);
      }
      outcome.fixed = fixed.count;
      if (fixed.was_cut_short)
        outcome.notice = input.name + ": fixing stopped at its bound on work; another run may fix more";
    } catch (const Failure& failure) {
      outcome.troubles.push_back({input.name, failure.what()});
      // The report is about what remains, which may be a newer save. A pipe cannot be read twice.
      if (std::error_code gone; std::filesystem::is_regular_file(input.path, gone)) text = read_file(input.path);
    }
    if (writes && input.path == "-") outcome.output = text;

    const Workers workers = is_alone_ ? platform::workers_for(text.size()) : Workers();
    Analysis analysis(input.excluded ? "" : std::move(text), input.hint(), std::move(settings), workers);
    const Document& document = analysis.document;
    const bool is_damaged = document.form() == Form::Disassembly && !document.why_unreadable().empty();
    if (input.found == FileHint::Found::BySearch && !input.excluded && !document.has_code() && !is_damaged)
      return outcome;
    if (options_.diff) outcome.output = fit_for_output(unified_diff(input.name, document.file(), fixed.edits));
    Linter& linter = analysis.linter;
    if (tools_) validate(linter, input, outcome);
    std::vector<Diagnostic> shown = input.excluded ? std::vector<Diagnostic>() : linter.diagnostics();
    if (!shows_hints())
      std::erase_if(shown, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Hint; });
    for (const Diagnostic& diagnostic : shown) ++outcome.count(diagnostic.severity);
    outcome.files = input.excluded ? 0 : 1;
    outcome.partly_checked = count_partly_checked(document);
    outcome.report = render(linter, input, shown);
    return outcome;
  }

  void validate(Linter& linter, const Input& input, Outcome& outcome) const {
    std::vector<Validation> validations = prepare_validations(linter);
    try {
      for (Validation& validation : validations) run_validation(validation, *tools_, std::chrono::minutes(10));
    } catch (const Failure& failure) {
      outcome.troubles.push_back({input.name, failure.what()});
    }
    linter.set_outside_findings(validation_findings(linter.document(), validations));
  }

  std::string render(Linter& linter, const Input& input, std::span<const Diagnostic> shown) const {
    // Only JSON lists a file without findings. The others would need its text for nothing.
    if (shown.empty() && options_.format != ReportFormat::Json) return "";
    FileReport file{input.name, linter.document(), shown, {}};
    if (options_.format == ReportFormat::Concise) return concise_report(file, colour_);
    if (options_.format == ReportFormat::Github) return github_report(file);
    const std::vector<std::vector<Fix>> fixes = verified_fixes(linter, shown, Severity::Warning);
    file.fixes = fixes;
    if (options_.format == ReportFormat::Text) return text_report(file, colour_);
    return options_.format == ReportFormat::Json ? json_report(file) : sarif_report(file);
  }

  void deliver(Outcome& outcome) {
    print(Stream::Output, outcome.output);
    if (!outcome.report.empty())
      print(report_to_,
            std::exchange(pending_, "") + (std::exchange(reported_, true) ? frame_.separator : "") + outcome.report);
    if (!outcome.notice.empty()) complain(outcome.notice);
    for (const Trouble& trouble : outcome.troubles) complain(total_.troubles.emplace_back(trouble).message());
    std::ranges::transform(total_.counts, outcome.counts, total_.counts.begin(), std::plus());
    total_.fixed += outcome.fixed;
    total_.files += outcome.files;
    total_.partly_checked += outcome.partly_checked;
  }

  std::string summary() {
    std::vector<std::string> parts;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Hint})
      if (total_.count(severity) > 0) parts.push_back(counted(total_.count(severity), name_of(severity)));
    if (parts.empty()) parts.emplace_back("no findings");
    const std::string fixed = total_.fixed == 0 ? ""
                                                : fmt::format("; {} {}", counted(total_.fixed, "finding"),
                                                              options_.diff ? "would be fixed" : "fixed");
    const std::string partly =
        total_.partly_checked == 0
            ? ""
            : fmt::format(" {} could be checked only in part, as a fragment, a template or a listing.",
                          counted(total_.partly_checked, "module"));
    return fmt::format("Checked {}: {}{}.{}\n", counted(total_.files, "file"), fmt::join(parts, ", "), fixed, partly);
  }

  const CheckOptions& options_;
  const ReportFrame frame_;
  const Stream report_to_;
  const Colour colour_;
  std::optional<Tools> tools_;
  bool is_alone_ = false;  // else the cores are busy with other files
  std::string pending_;
  bool reported_ = false;
  Outcome total_;
};

bool names_tools(const std::filesystem::path& path) {
  std::error_code absent;
  const std::string validator = platform::program_file("spirv-val");
  return path.filename() == validator ? !is_directory(path, absent)
                                      : path != "." && is_regular_file(path / validator, absent);
}

Status run_check(const CheckOptions& options) {
  for (const std::string& path : options.paths)
    if (options.tools == "" && names_tools(platform::path_named(path)))
      throw CLI::ValidationError(
          fmt::format("{0} would be linted; write --spirv-val={0} to run the tools there", path));
  return Check(options).run();
}

}  // namespace

void add_check(Commands& commands) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& check = commands.add("check", "Lint SPIR-V assembly, wherever it is kept, and binaries",
                                 [options] { return run_check(*options); });
  add_inputs(check, options->paths, options->stdin_name);
  add_choice(check, "--format", options->format,
             {{"text", ReportFormat::Text},
              {"concise", ReportFormat::Concise},
              {"json", ReportFormat::Json},
              {"sarif", ReportFormat::Sarif},
              {"github", ReportFormat::Github}},
             "The form of the report");
  add_choice(check, "--fail-on", options->fail_on, {{"error", Severity::Error}, {"warning", Severity::Warning}},
             "The least severity that gives exit status 1");
  check.add_flag("--all", options->all, "Also check any other file that holds SPIR-V, unless git ignores it");
  check.add_flag("--hints", options->hints, "Show hints too");
  add_override_options(check, options->overrides);
  check.add_flag("--fix", options->fix, "Apply safe fixes, and report what remains");
  check.add_flag("--unsafe-fixes", options->unsafe_fixes,
                 "With --fix or --diff, also apply fixes that guess what was meant or add structure");
  check.add_flag("--diff", options->diff, "Print the fixes as a patch, and change nothing");
  check.add_flag("--spirv-val")
      ->description("Also run spirv-as and spirv-val; --spirv-val=PATH says where they are")
      // CLI11 gives a flag without a value as "true".
      ->each([options](const std::string& value) { options->tools = value == "true" ? "" : value; });
}

}  // namespace spvflow
