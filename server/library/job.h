#pragma once

#include "rules/engine/analysis.h"
#include "rules/engine/refusals.h"
#include "server/library/context.h"
#include "server/library/fields.h"

namespace spvflow {

// One call of the library, and what came of it. A text or a field is made only when it is asked for, so a valid module
// costs none.
class Job {
 public:
  using Work = void (Job::*)(const LibraryContext&, std::string_view);

  // Throws only std::bad_alloc.
  Job(Work work, const LibraryContext& context, std::string_view input);

  void check(const LibraryContext& context, std::string_view input);
  void assemble(const LibraryContext& context, std::string_view text);
  void disassemble(const LibraryContext& context, std::string_view input);
  void structurize(const LibraryContext& context, std::string_view input);

  size_t errors() const;
  bool has_failing_findings() const;
  const std::optional<std::string>& failure() const { return failure_; }
  const std::optional<std::string>& output() const { return output_; }
  size_t diagnostic_count() const { return shown_.size(); }
  const spvflow_diagnostic& diagnostic(size_t index);
  const std::string& text(std::optional<ReportFormat> format);

 private:
  void lint(const LibraryContext& context, std::string module, FileHint hint);
  std::string report(ReportFormat format);

  std::string name_;
  ReportFormat usual_format_;
  Severity fail_on_;
  std::optional<Analysis> analysis_;
  std::optional<Refusals> refusals_;  // where the diagnostics are the assembler's, and not the linter's
  std::vector<Diagnostic> shown_;
  std::optional<std::string> failure_;
  std::optional<std::string> output_;
  std::optional<DiagnosticFields> fields_;
  std::map<ReportFormat, std::string> texts_;
};

}  // namespace spvflow
