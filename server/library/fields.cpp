#include "server/library/fields.h"

namespace spvflow {

static_assert(static_cast<int>(Severity::Hint) == SPVFLOW_HINT &&
              static_cast<int>(Severity::Warning) == SPVFLOW_WARNING &&
              static_cast<int>(Severity::Error) == SPVFLOW_ERROR);

DiagnosticFields::DiagnosticFields(const FileReport& file) {
  Locator locator(file.text(), Encoding::CodePoints);
  for (const Diagnostic& diagnostic : file.diagnostics) {
    const Finding& finding = *diagnostic.finding;
    std::vector<spvflow_note>& notes = notes_.emplace_back();
    for (const ReportedNote& note : file.notes_of(diagnostic))
      notes.push_back({kept(note.message), place_of(file, locator, note.range, note.offset)});
    diagnostics_.push_back({.severity = static_cast<spvflow_severity>(diagnostic.severity),
                            .rule = kept(finding.rule->name),
                            .code = finding.code ? kept(finding.code->name) : nullptr,
                            .vuid = finding.vuid.empty() ? nullptr : finding.vuid.c_str(),
                            .message = finding.message.c_str(),
                            .place = place_of(file, locator, file.range_of(diagnostic), diagnostic.range.begin),
                            .notes = notes.data(),
                            .note_count = notes.size()});
  }
}

spvflow_place DiagnosticFields::place_of(const FileReport& file, Locator& locator, Range in_file, uint32_t offset) {
  const Position start = locator.position(in_file.begin);
  const Position end = locator.position(in_file.end);
  const std::optional<ShaderLine> source = file.shader_lines.at(offset);
  return {.line = start.line + 1,
          .column = start.column + 1,
          .end_line = end.line + 1,
          .end_column = end.column + 1,
          .word = file.document.word_offset(offset).value_or(0),
          .source_line = source ? source->line : 0,
          .source_file = source ? kept(source->file) : nullptr};
}

}  // namespace spvflow
