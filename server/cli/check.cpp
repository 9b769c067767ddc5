#include <fmt/format.h>

#include <algorithm>

#include "analysis/model/pieces.h"
#include "rules/engine/analysis.h"
#include "rules/engine/missing_environment.h"
#include "rules/engine/shown.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/cli/diff.h"
#include "server/cli/output_file.h"
#include "server/cli/pipeline_files.h"
#include "server/cli/replace.h"
#include "server/cli/tally.h"
#include "server/host/editable_file.h"
#include "server/host/files.h"
#include "server/host/shader_files.h"
#include "server/host/validator.h"
#include "server/options/check_options.h"
#include "server/platform/memory.h"
#include "server/platform/paths.h"
#include "server/platform/process.h"
#include "server/platform/threads.h"
#include "server/report/baseline.h"

namespace spvflow {
namespace {

struct CheckCommand : CheckOptions {
  std::vector<std::string> paths;
  std::string output;  // empty for fixing in place
  std::vector<std::string> entry_points;
  bool all = false;
  bool pipeline = false;
  bool diff = false;
  bool update_baseline = false;
  std::optional<std::string> tools;  // where spirv-val is, if it is to run; empty for PATH

  bool writes() const { return fix && !diff; }
  bool prints_result() const {
    return diff || (fix && (output.empty() ? std::ranges::count(paths, "-") > 0 : output == "-"));
  }
};

struct Outcome {
  std::string output;  // a diff, or the fixed text of standard input
  std::string report;
  std::string notice;
  std::vector<Trouble> troubles;
  Tally tally;
  std::optional<std::vector<Baseline::Entry>> to_record;
};

// From the working folder, where the file lies in that.
std::string shader_path(const std::string& name, const Input& input) {
  const std::filesystem::path here = std::filesystem::current_path();
  const std::filesystem::path found = find_shader_file(name, input.place.empty() ? here / "-" : input.place);
  if (found.empty()) return name;
  const std::filesystem::path way = found.lexically_relative(here);
  return platform::with_slashes((way.empty() || *way.begin() == ".." ? found : way).string());
}

class Check {
 public:
  explicit Check(const CheckCommand& options)
      : options_(options),
        frame_(report_frame(options.format, {})),
        report_to_(options.prints_result() ? Stream::Errors : Stream::Output),
        style_{shows_colour(report_to_) ? Colour::On : Colour::Off} {}

  Status run() {
    Inputs inputs = gather_inputs(options_.paths, options_.stdin_name, options_.overrides.grammars,
                                  options_.all ? FolderSearch::All : FolderSearch::Included);
    if (!options_.output.empty()) require_one_input(inputs);
    if (options_.pipeline) pipeline_.emplace(inputs, options_.entry_points);
    if (!options_.baseline.empty()) open_baseline();
    try {
      if (options_.tools) tools_ = find_tools(*options_.tools);
    } catch (const Failure& missing) {
      inputs.troubles.push_back({.why = missing.what()});
    }
    is_alone_ = inputs.files.size() == 1;
    pending_ = frame_.opening;
    std::vector<Trouble> troubles = for_each_input(inputs, [this](const Input& input) -> Delivery {
      return [this, &input, outcome = check(input)]() mutable { deliver(input, outcome); };
    });
    if (is_recording_) save_baseline();
    troubles.insert(troubles.end(), troubles_.begin(), troubles_.end());
    print(report_to_, pending_ + report_frame(options_.format, troubles).closing);
    if (!options_.all)
      for (const std::string& folder : inputs.empty_folders)
        complain(fmt::format(
            "{} has no assembly files; --all also finds SPIR-V in C++, Amber, Markdown, logs and binaries", folder));
    if (frame_.opening.empty())
      print(Stream::Errors, total_.summary(options_.diff ? "would be fixed" : "fixed",
                                           is_recording_ ? "recorded in the baseline" : "in the baseline"));
    if (!troubles.empty()) return Status::Trouble;
    return total_.has_any(options_.fail_on) ? Status::Findings : Status::Clean;
  }

 private:
  void open_baseline() {
    Baseline& baseline = baseline_.emplace(platform::path_named(options_.baseline));
    const bool is_there = exists(baseline.file());
    if (is_there) baseline.read();
    is_recording_ = options_.update_baseline || !is_there;
    if (!is_there) complain(fmt::format("{} does not exist, so the findings are recorded in it", options_.baseline));
  }

  void save_baseline() try {
    baseline_->forget_missing_files();
    write_or_replace(baseline_->file().string(), baseline_->text());
  } catch (const Failure& failure) {
    complain(troubles_.emplace_back(Trouble{.why = failure.what()}).message());
  }

  // Runs on several threads at once.
  Outcome check(const Input& input) const {
    Outcome outcome;
    std::string text = pipeline_ ? pipeline_->text_of(input) : read(input);
    Settings settings = options_.narrowed(input.settings(options_.overrides));
    if (pipeline_) settings.target.pipeline = pipeline_->around(input);
    if (options_.fix || options_.diff) fix(input, settings, text, outcome);

    const Workers workers = is_alone_ ? platform::workers_for(text.size()) : Workers();
    Analysis analysis(input.excluded ? "" : std::move(text), input.hint(), std::move(settings), workers);
    const Document& document = analysis.document;
    const bool is_damaged = document.form() == Form::Disassembly && !document.why_unreadable().empty();
    if (input.found == FileHint::Found::BySearch && !input.excluded && !document.has_code() && !is_damaged)
      return outcome;
    Linter& linter = analysis.linter;
    if (tools_) validate(linter, input, outcome);
    std::vector<Diagnostic> shown = input.excluded ? std::vector<Diagnostic>() : shown_diagnostics(linter);
    if (baseline_ && !input.excluded) apply_baseline(input, document, shown, outcome);
    for (const Diagnostic& diagnostic : shown) outcome.tally.count(diagnostic.severity);
    outcome.tally.files = input.excluded ? 0 : 1;
    outcome.tally.partly_checked = count_partly_checked(document);
    outcome.report = render(linter, input, shown);
    if (options_.writes() && options_.output.empty() && !shown.empty() && document.form() == Form::Disassembly &&
        document.why_unreadable().empty() && document.has_code() && is_alone_)
      outcome.notice = input.name + ": a binary is not fixed in place; -o names a file for the result";
    if (options_.format == ReportFormat::Text && !options_.overrides.errors_only && lacks_environment(linter))
      outcome.tally.count_without_environment(errors_vulkan_would_add(linter));
    return outcome;
  }

  std::string read(const Input& input) const {
    const auto expect = [&](uintmax_t size) {
      if (size <= max_document_size)
        platform::expect_allocations(
            (input.name.ends_with(".spv") ? allocations_a_binary_byte : allocations_a_text_byte) * size);
    };
    // Among many files, asking for each one's size first would cost more than it saves.
    if (std::error_code no_size; is_alone_) expect(std::filesystem::file_size(input.path, no_size));
    const bool is_passed_on = input.path == "-" || !options_.output.empty();
    std::string text = input.excluded && !is_passed_on ? "" : read_file(input.path);
    if (!is_alone_) expect(text.size());
    return text;
  }

  // Leaves in `text` what the report is to be about.
  void fix(const Input& input, const Settings& settings, std::string& text, Outcome& outcome) const {
    const bool is_in_place = options_.output.empty();
    std::optional<std::string> result;
    size_t count = 0;
    if (!input.excluded && !(is_in_place && is_spirv_binary(text))) {
      const EditableFile file(text, input.hint());
      Fixed fixed = fix_all(file.document(), settings, options_.boldest_fix());
      count = fixed.count;
      if (fixed.was_cut_short)
        outcome.notice = input.name + ": fixing stopped at its bound on work; another run may fix more";
      if (options_.diff) outcome.output = fit_for_output(unified_diff(input.name, file.document().file(), fixed.edits));
      if (options_.writes() && count > 0) result = file.contents_after(std::move(fixed));
    }
    try {
      if (result && is_in_place && input.path != "-") replace_if_unchanged(input, text, *result);
      if (!is_in_place && options_.output != "-") write_or_replace(options_.output, result ? *result : text);
      if (result) text = std::move(*result);
      outcome.tally.fixed = count;
    } catch (const Failure& failure) {
      outcome.troubles.push_back({input.name, failure.what()});
      // The report is about what remains, which may be a newer save. A pipe cannot be read twice.
      if (std::error_code gone; std::filesystem::is_regular_file(input.path, gone)) text = read_file(input.path);
    }
    if (options_.writes() && (is_in_place ? input.path == "-" : options_.output == "-")) outcome.output = text;
  }

  void apply_baseline(const Input& input, const Document& document, std::vector<Diagnostic>& shown,
                      Outcome& outcome) const {
    if (is_recording_) outcome.to_record = Baseline::take_entries(document, shown);
    outcome.tally.known =
        outcome.to_record ? outcome.to_record->size() : baseline_->remove_known(input.place, document, shown);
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
    std::map<std::string, std::string> shaders;
    const auto find_shader = [&](const std::string& name) {
      const auto [known, is_new] = shaders.try_emplace(name);
      return is_new ? known->second = shader_path(name, input) : known->second;
    };
    // What remains is in the new file, and on its lines.
    const std::string& name = options_.output.empty() || options_.output == "-" ? input.name : options_.output;
    return report_on(linter, {name, linter.document(), shown, {}, std::ref(find_shader)}, options_.format, style_);
  }

  void deliver(const Input& input, Outcome& outcome) {
    print(Stream::Output, outcome.output);
    if (!outcome.report.empty())
      print(report_to_,
            std::exchange(pending_, "") + (std::exchange(reported_, true) ? frame_.separator : "") + outcome.report);
    if (!outcome.notice.empty()) complain(outcome.notice);
    for (const Trouble& trouble : outcome.troubles) complain(troubles_.emplace_back(trouble).message());
    if (outcome.to_record) baseline_->record(input.place, std::move(*outcome.to_record));
    total_.add(outcome.tally);
  }

  const CheckCommand& options_;
  const ReportFrame frame_;
  const Stream report_to_;
  const ReportStyle style_;
  std::optional<Tools> tools_;
  std::optional<PipelineFiles> pipeline_;
  std::optional<Baseline> baseline_;  // while it is being recorded, only `deliver` uses its entries
  bool is_recording_ = false;
  bool is_alone_ = false;  // else the cores are busy with other files
  std::string pending_;
  bool reported_ = false;
  std::vector<Trouble> troubles_;
  Tally total_;
};

bool names_tools(const std::filesystem::path& path) {
  std::error_code absent;
  const std::string validator = platform::program_file("spirv-val");
  return path.filename() == validator ? !is_directory(path, absent)
                                      : path != "." && is_regular_file(path / validator, absent);
}

Status run_check(const CheckCommand& options) {
  for (const std::string& path : options.paths)
    if (options.tools == "" && names_tools(platform::path_named(path)))
      throw CLI::ValidationError(
          fmt::format("{0} would be linted; write --spirv-val={0} to run the tools there", path));
  return Check(options).run();
}

}  // namespace

void add_check(Commands& commands) {
  const auto options = std::make_shared<CheckCommand>();
  CLI::App& check = commands.add("check", "Lint SPIR-V assembly, wherever it is kept, and binaries",
                                 [options] { return run_check(*options); });
  add_paths(check, options->paths);
  check.add_flag("--all", options->all, "Also check any other file that holds SPIR-V, unless git ignores it");
  add_check_options(check, *options);
  CLI::Option* diff = check.add_flag("--diff", options->diff, "Print the fixes as a patch, and change nothing");
  CLI::Option* pipeline =
      check.add_flag("--pipeline", options->pipeline, "Match the files as the stages of one pipeline")
          ->excludes("--fix")
          ->excludes(diff);
  check
      .add_option("--entry-point", options->entry_points,
                  "With --pipeline, the one to take where a stage has several; repeatable")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->needs(pipeline);
  add_output_option(check, options->output)->needs("--fix")->excludes(diff);
  check
      .add_flag("--update-baseline", options->update_baseline, "Record the findings of the files that are checked anew")
      ->needs("--baseline");
  check.add_flag("--spirv-val")
      ->description("Also run spirv-as and spirv-val; --spirv-val=PATH says where they are")
      // CLI11 gives a flag without a value as "true".
      ->each([options](const std::string& value) { options->tools = value == "true" ? "" : value; });
}

}  // namespace spvflow
