#include "server/report/report.h"

#include "rules/engine/verified_fixes.h"

namespace spvflow {

std::optional<ShaderLine> FileReport::line_to_mark(uint32_t offset) const {
  std::optional<ShaderLine> source = is_binary() ? shader_lines.at(offset) : std::nullopt;
  // Compilers write line 0 for code of their own.
  if (!source || source->line == 0 || source->file.empty()) return std::nullopt;
  if (find_shader) source->file = find_shader(source->file);
  return source;
}

std::vector<ReportedNote> FileReport::notes_of(const Diagnostic& diagnostic) const {
  std::vector<ReportedNote> notes;
  for (const auto& [range, message] : diagnostic.related(document))
    notes.push_back({document.in_file(range), range.begin, message, shader_lines.at(range.begin)});
  return notes;
}

std::string report_on(Linter& linter, FileReport file, ReportFormat format, ReportStyle style) {
  // Only JSON lists a file without findings. The others would need its text for nothing.
  if (file.diagnostics.empty()) return format == ReportFormat::Json ? json_report(file) : "";
  if (format == ReportFormat::Concise) return concise_report(file, style);
  if (format == ReportFormat::Github) return github_report(file);
  std::vector<std::vector<Fix>> fixes;
  if (file.fixes.empty()) file.fixes = fixes = verified_fixes(linter, file.diagnostics, Severity::Warning);
  if (format == ReportFormat::Text) return text_report(file, style);
  return format == ReportFormat::Json ? json_report(file) : sarif_report(file);
}

std::string written_in_slices(const FileReport& file, std::string_view separator,
                              const std::function<std::string(const FileReport&)>& write) {
  constexpr size_t fewest_in_a_slice = 200;
  const Workers& workers = file.document.workers();
  const size_t total = file.diagnostics.size();
  if (total == 0) return "";
  std::vector<std::string> slices(std::min(workers.count, total / fewest_in_a_slice));
  if (slices.size() < 2) return write(file);
  // Lines are indexed when one is first asked for, which must not happen on two threads.
  for (const ChunkedText* text : {&file.text(), &file.document.text()}) text->line_at(0);
  workers.run(slices.size(), [&](size_t i) {
    const size_t first = total * i / slices.size();
    const size_t count = total * (i + 1) / slices.size() - first;
    slices[i] =
        write({file.name, file.document, file.diagnostics.subspan(first, count), file.fixes.subspan(first, count)});
  });
  for (const std::string& slice : std::span(slices).subspan(1)) slices[0].append(separator).append(slice);
  return std::move(slices[0]);
}

}  // namespace spvflow
