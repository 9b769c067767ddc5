#pragma once

#include "analysis/query/shader_lines.h"
#include "rules/core/finding.h"
#include "rules/core/fix.h"
#include "rules/engine/linter.h"
#include "server/report/trouble.h"

namespace spvflow {

enum class ReportFormat : uint8_t { Text, Concise, Json, Sarif, Github };

inline constexpr std::array<std::pair<std::string_view, ReportFormat>, 5> report_formats = {
    {{"text", ReportFormat::Text},
     {"concise", ReportFormat::Concise},
     {"json", ReportFormat::Json},
     {"sarif", ReportFormat::Sarif},
     {"github", ReportFormat::Github}}};

enum class Colour : uint8_t { Off, On };

// Where a message names its VUID. Tools that read spirv-val's messages look at the start.
enum class VuidPlace : uint8_t { End, Start };

struct ReportStyle {
  Colour colour = Colour::Off;
  VuidPlace vuid = VuidPlace::End;
};

// Gives the path to report for a shader that a module names.
using ShaderFinder = std::function<std::string(const std::string&)>;

struct ReportedNote {
  Range range;      // in the file
  uint32_t offset;  // in the assembly
  std::string_view message;
  std::optional<ShaderLine> source;
};

struct FileReport {
  std::string_view name;
  const Document& document;
  std::span<const Diagnostic> diagnostics;
  std::span<const std::vector<Fix>> fixes;  // one list for each diagnostic, where the format shows fixes
  ShaderFinder find_shader;                 // without one, names stay as the module has them
  mutable ShaderLines shader_lines{document};

  // Of a binary, this writes its disassembly.
  const ChunkedText& text() const { return document.file(); }
  std::optional<ShaderLine> shader_line_of(const Diagnostic& diagnostic) const {
    return shader_lines.at(diagnostic.range.begin);
  }
  // Its lines are then those of a disassembly, which no other tool can show.
  bool is_binary() const { return document.form() == Form::Disassembly; }
  // The line that another tool should mark in place of one of this file, with its path. None unless this is a binary.
  std::optional<ShaderLine> line_to_mark(uint32_t offset) const;
  std::optional<uint32_t> word_of(const Diagnostic& diagnostic) const {
    return document.word_offset(diagnostic.range.begin);
  }

  // The edits, range and notes as positions in `text()`.
  std::vector<Edit> file_edits_of(const Fix& fix) const {
    return document.file_edits(edits_of(fix)).value_or(std::vector<Edit>());
  }
  Range range_of(const Diagnostic& diagnostic) const { return document.in_file(diagnostic.range); }
  std::vector<ReportedNote> notes_of(const Diagnostic& diagnostic) const;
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

std::string text_report(const FileReport& file, ReportStyle style);
std::string concise_report(const FileReport& file, ReportStyle style);
std::string github_report(const FileReport& file);
std::string json_report(const FileReport& file);
std::string sarif_report(const FileReport& file);
// The file's part of a report on these diagnostics of the linter's, with their fixes if the format shows them and
// `file` has none yet.
std::string report_on(Linter& linter, FileReport file, ReportFormat format, ReportStyle style = {});
// The troubles go in the closing, where the format has a place for them.
ReportFrame report_frame(ReportFormat format, std::span<const Trouble> troubles);

}  // namespace spvflow
