#include "server/library/job.h"

#include "rules/engine/shown.h"
#include "rules/engine/structurizing.h"
#include "server/host/editable_file.h"
#include "server/host/files.h"
#include "server/host/words.h"
#include "server/report/printable.h"

namespace spvflow {

Job::Job(Work work, const LibraryContext& context, std::string_view input)
    : name_(context.name), usual_format_(context.check.format), fail_on_(context.check.fail_on) {
  try {
    if (input.size() > max_document_size) throw Failure(too_large_message());
    (this->*work)(context, input);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& failure) {
    failure_ = failure.what();
    shown_.clear();
  }
}

void Job::lint(const LibraryContext& context, std::string module, FileHint hint) {
  Analysis& analysis = analysis_.emplace(std::move(module), std::move(hint), context.settings);
  shown_ = shown_diagnostics(analysis.linter);
  if (context.baseline) context.baseline->remove_known(context.place, analysis.document, shown_);
}

void Job::check(const LibraryContext& context, std::string_view input) {
  if (context.check.fix) {
    const EditableFile file(input, context.hint);
    input =
        output_.emplace(file.contents_after(fix_all(file.document(), context.settings, context.check.boldest_fix())));
  }
  lint(context, std::string(input), context.hint);
}

void Job::assemble(const LibraryContext& context, std::string_view text) {
  const Assembled made =
      spvflow::assemble(context.hint.grammar(), std::string(text),
                        {version_of_environment(context.check.overrides.target_environment),
                         context.preserve_numeric_ids ? Numbering::KeepingNumbers : Numbering::InOrder});
  if (made.refusals.empty()) {
    output_ = bytes_of_words(made.words);
    return;
  }
  FileHint hint = context.hint;
  hint.origin.emplace();
  shown_ = refusals_.emplace(analysis_.emplace(std::string(text), std::move(hint)).document, made.refusals).diagnostics;
}

void Job::disassemble(const LibraryContext& context, std::string_view input) {
  PrintedBinary printed = print_binary(binary_in(std::string(input)), context.disassembly, context.hint.grammar());
  output_ = std::move(printed.text);
  if (!printed.damage.empty()) throw Failure(printed.damage);
}

void Job::structurize(const LibraryContext& context, std::string_view input) {
  FileHint hint = context.hint;
  hint.expects_shaders = true;
  const EditableFile file(input, hint);
  const bool can_be_read = file.document().why_unreadable().empty();
  output_ = file.contents_after(can_be_read ? spvflow::structurize(file.document(), context.settings).fixed : Fixed());
  lint(context, *output_, std::move(hint));
}

size_t Job::errors() const {
  return static_cast<size_t>(std::ranges::count(shown_, Severity::Error, &Diagnostic::severity)) + (failure_ ? 1 : 0);
}

bool Job::has_failing_findings() const {
  return std::ranges::any_of(shown_, [&](const Diagnostic& diagnostic) { return diagnostic.severity >= fail_on_; });
}

const spvflow_diagnostic& Job::diagnostic(size_t index) {
  if (!fields_) fields_.emplace(FileReport{name_, analysis_.value().document, shown_});
  return (*fields_)[index];
}

std::string Job::report(ReportFormat format) {
  std::vector<Trouble> troubles;
  if (failure_) troubles.push_back({name_, *failure_});
  const ReportFrame frame = report_frame(format, troubles);
  if (failure_) return frame.opening.empty() ? printable(troubles[0].message()) + "\n" : frame.opening + frame.closing;
  // JSON lists the module even if nothing has looked at it.
  Analysis& analysis = analysis_ ? *analysis_ : analysis_.emplace("", FileHint());
  FileReport file{name_, analysis.document, shown_};
  const std::vector<std::vector<Fix>> no_fixes(refusals_ ? shown_.size() : 0);
  file.fixes = no_fixes;
  return frame.opening + report_on(analysis.linter, std::move(file), format) + frame.closing;
}

const std::string& Job::text(std::optional<ReportFormat> format) {
  const ReportFormat chosen = format.value_or(usual_format_);
  const auto known = texts_.find(chosen);
  return known != texts_.end() ? known->second : texts_.emplace(chosen, report(chosen)).first->second;
}

}  // namespace spvflow
