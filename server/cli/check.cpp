#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "analysis/base/spelling.h"
#include "rules/engine/proving.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/host/files.h"
#include "server/host/memory.h"
#include "server/host/threads.h"
#include "server/host/validator.h"

namespace spvflow {
namespace {

struct Outcome {
  std::string output;  // a diff, or the fixed text of standard input
  std::string report;
  std::string trouble;
  std::array<size_t, 4> counts{};  // by severity
  size_t fixed = 0;
  size_t files = 0;

  size_t& count(Severity severity) { return counts.at(static_cast<size_t>(severity)); }
};

class Check {
 public:
  explicit Check(const CheckOptions& options)
      : options_(options),
        frame_(report_frame(options.format)),
        report_to_(options.diff || (options.fix && std::ranges::count(options.paths, "-") > 0) ? STDERR_FILENO
                                                                                               : STDOUT_FILENO),
        colour_(wants_colour(report_to_)) {}

  Status run() {
    Inputs inputs = gather_inputs(options_.paths, options_.stdin_name);
    try {
      if (options_.tools) tools_ = find_tools(*options_.tools);
    } catch (const Failure& missing) {
      inputs.troubles.emplace_back(missing.what());
    }
    is_alone_ = inputs.files.size() == 1;
    pending_ = frame_.opening;
    Status status = for_each_input(inputs, [this](const Input& input) -> Delivery {
      return [this, outcome = check(input)]() mutable { deliver(outcome); };
    });
    print(report_to_, pending_ + frame_.closing);
    if (frame_.opening.empty()) print(STDERR_FILENO, summary());
    if (!total_.trouble.empty()) status = Status::Trouble;
    const bool fails = total_.count(Severity::Error) > 0 ||
                       (options_.fail_on == Severity::Warning && total_.count(Severity::Warning) > 0);
    return std::max(status, fails ? Status::Findings : Status::Clean);
  }

 private:
  // Runs on several threads at once.
  Outcome check(const Input& input) const {
    Outcome outcome;
    std::error_code no_size;
    if (const uintmax_t size = std::filesystem::file_size(input.path, no_size); size <= max_document_size)
      expect_allocations(4 * size);
    std::string text = read_file(input.path);
    const Settings settings = input.configuration->settings(options_.target_environment);
    const bool writes = options_.fix && !options_.diff;
    Fixed fixed;
    if ((options_.fix || options_.diff) && !input.excluded)
      fixed = fix_all(text, settings, options_.unsafe_fixes ? Safety::Unsafe : Safety::Safe);
    try {
      if (writes && fixed.count > 0) {
        if (input.path != "-") replace_file(input.path, fixed.text);
        text = std::move(fixed.text);
      }
      outcome.fixed = fixed.count;
    } catch (const Failure& failure) {
      outcome.trouble = fmt::format("{}: {}", input.name, failure.what());
    }
    if (writes && input.path == "-") outcome.output = text;

    const Workers workers = is_alone_ ? workers_for(text.size()) : Workers();
    const Document document(input.excluded ? "" : std::move(text), Document::usual_chunk_bytes, workers);
    if (options_.diff) outcome.output = unified_diff(input.name, document.text(), fixed.edits);
    Linter linter(document, settings);
    if (tools_) validate(linter, input, outcome);
    std::vector<Diagnostic> shown = input.excluded ? std::vector<Diagnostic>() : linter.diagnostics();
    if (!options_.hints && options_.format != ReportFormat::Json)
      std::erase_if(shown, [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Hint; });
    for (const Diagnostic& diagnostic : shown) ++outcome.count(diagnostic.severity);
    outcome.files = input.excluded ? 0 : 1;
    outcome.report = render(linter, input, shown);
    return outcome;
  }

  void validate(Linter& linter, const Input& input, Outcome& outcome) const {
    std::vector<Validation> validations =
        prepare_validations(linter, input.configuration->environment(options_.target_environment));
    try {
      for (Validation& validation : validations) run_validation(validation, *tools_, std::chrono::minutes(10));
    } catch (const Failure& failure) {
      outcome.trouble = fmt::format("{}: {}", input.name, failure.what());
    }
    linter.set_outside_findings(validation_findings(linter.document(), validations));
  }

  std::string render(Linter& linter, const Input& input, std::span<const Diagnostic> shown) const {
    FileReport file{input.name, linter.document().text(), shown, {}};
    if (options_.format == ReportFormat::Concise) return text_report(file, true, colour_);
    if (options_.format == ReportFormat::Github) return github_report(file);
    const std::vector<std::vector<Fix>> fixes = proved_fixes(linter, shown, Severity::Warning);
    file.fixes = fixes;
    if (options_.format == ReportFormat::Text) return text_report(file, false, colour_);
    return options_.format == ReportFormat::Json ? json_report(file) : sarif_report(file);
  }

  void deliver(Outcome& outcome) {
    // On a terminal a diff is for reading, and anywhere else for `patch`, which needs every byte.
    if (options_.diff && ::isatty(STDOUT_FILENO) != 0) outcome.output = printable_lines(outcome.output);
    print(STDOUT_FILENO, outcome.output);
    if (!outcome.report.empty())
      print(report_to_,
            std::exchange(pending_, "") + (std::exchange(reported_, true) ? frame_.separator : "") + outcome.report);
    if (!outcome.trouble.empty()) complain(total_.trouble = outcome.trouble);
    std::ranges::transform(total_.counts, outcome.counts, total_.counts.begin(), std::plus());
    total_.fixed += outcome.fixed;
    total_.files += outcome.files;
  }

  std::string summary() {
    std::vector<std::string> parts;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Hint})
      if (total_.count(severity) > 0) parts.push_back(counted(total_.count(severity), name_of(severity)));
    if (parts.empty()) parts.emplace_back("no findings");
    const std::string fixed = total_.fixed == 0 ? ""
                                                : fmt::format("; {} {}", counted(total_.fixed, "finding"),
                                                              options_.diff ? "would be fixed" : "fixed");
    return fmt::format("Checked {}: {}{}.\n", counted(total_.files, "file"), fmt::join(parts, ", "), fixed);
  }

  const CheckOptions& options_;
  const ReportFrame frame_;
  const int report_to_;
  const bool colour_;
  std::optional<Tools> tools_;
  bool is_alone_ = false;  // else the cores are busy with other files
  std::string pending_;
  bool reported_ = false;
  Outcome total_;
};

}  // namespace

Status run_check(const CheckOptions& options) { return Check(options).run(); }

}  // namespace spvflow
