#pragma once

#include "analysis/query/shader_lines.h"
#include "rules/core/finding.h"
#include "rules/core/fix.h"
#include "server/cli/trouble.h"

namespace spvflow {

enum class ReportFormat : uint8_t { Text, Concise, Json, Sarif, Github };

enum class Colour : uint8_t { Off, On };

struct FileReport {
  std::string_view name;
  const Document& document;
  std::span<const Diagnostic> diagnostics;
  std::span<const std::vector<Fix>> fixes;  // one list for each diagnostic, where the format shows fixes
  mutable ShaderLines shader_lines{document};

  // Of a binary, this writes its disassembly.
  const ChunkedText& text() const { return document.file(); }
  std::optional<ShaderLine> shader_line_of(const Diagnostic& diagnostic) const {
    return shader_lines.at(diagnostic.range.begin);
  }
  std::optional<uint32_t> word_of(const Diagnostic& diagnostic) const {
    return document.word_offset(diagnostic.range.begin);
  }

  // The edits, range and notes as positions in `text()`.
  std::vector<Edit> file_edits_of(const Fix& fix) const {
    return document.file_edits(edits_of(fix)).value_or(std::vector<Edit>());
  }
  Range range_of(const Diagnostic& diagnostic) const { return document.in_file(diagnostic.range); }
  std::vector<Related> notes_of(const Diagnostic& diagnostic) const {
    std::vector<Related> notes = diagnostic.related(document);
    for (Related& note : notes) note.range = document.in_file(note.range);
    return notes;
  }
};

// The text around the files' reports: before them, between those that are not empty, and after them.
struct ReportFrame {
  std::string opening;
  std::string separator;
  std::string closing;
};

// What `write` gives for the file's diagnostics. Thousands are written in slices, side by side, and joined.
std::string written_in_slices(const FileReport& file, std::string_view separator,
                              const std::function<std::string(const FileReport&)>& write);

std::string text_report(const FileReport& file, Colour colour);
std::string concise_report(const FileReport& file, Colour colour);
std::string github_report(const FileReport& file);
std::string json_report(const FileReport& file);
std::string sarif_report(const FileReport& file);
// The troubles go in the closing, where the format has a place for them.
ReportFrame report_frame(ReportFormat format, std::span<const Trouble> troubles);

// In the form that `patch -p1` and `git apply` read in the working folder, however `name` spells the file.
std::string unified_diff(std::string_view name, const ChunkedText& before, std::span<const Edit> edits);

}  // namespace spvflow
