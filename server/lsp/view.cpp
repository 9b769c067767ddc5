#include "server/lsp/view.h"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/stand_ins.h"

#include "rules/engine/vuids.h"

namespace spvflow {
namespace {

constexpr const char* diagnostic_source = "spvflow";

protocol::DiagnosticSeverity lsp_severity(Severity severity) {
  if (severity == Severity::Error) return protocol::DiagnosticSeverity::Error;
  return severity == Severity::Warning ? protocol::DiagnosticSeverity::Warning : protocol::DiagnosticSeverity::Hint;
}

}  // namespace

protocol::Diagnostic notice(protocol::DiagnosticSeverity severity, std::string code, std::string message) {
  return {.severity = severity, .code = std::move(code), .source = diagnostic_source, .message = std::move(message)};
}

Range View::range_in_file(protocol::Range range) const {
  const uint32_t start = locator_.offset({range.start.line, range.start.character});
  const uint32_t end = locator_.offset({range.end.line, range.end.character});
  return {std::min(start, end), std::max(start, end)};
}

bool View::is_within_character(protocol::Position position) {
  const uint32_t at = locator_.offset({position.line, position.character});
  const bool starts_wide_character = static_cast<unsigned char>(reader.document.file().at(at)) >= 0x80;
  return starts_wide_character && locator_.position(at).column < position.character;
}

std::optional<Edit> View::edit_of_file(protocol::Range range, std::string text) {
  if (std::pair(range.end.line, range.end.character) < std::pair(range.start.line, range.start.character))
    std::swap(range.start, range.end);
  Edit edit{range_in_file(range), std::move(text)};
  const bool cuts_first = is_within_character(range.start);
  const bool cuts_last = is_within_character(range.end);
  if ((cuts_first || cuts_last) && client.utf8_positions) return std::nullopt;
  // An edit inside a surrogate pair replaces the whole pair, and writes back the half that the editor keeps.
  constexpr uint32_t bytes_of_pair = 4;
  if (cuts_first) edit.text.insert(0, protocol::half_pair_stand_in);
  if (cuts_last) {
    edit.range.end += bytes_of_pair;
    edit.text += protocol::half_pair_stand_in;
  }
  return edit;
}

Range View::read_range(protocol::Range range) const {
  const Range in_file = range_in_file(range);
  return {reader.document.from_file(in_file.begin), reader.document.from_file(in_file.end)};
}

bool View::is_on_assembly(const Json& params) const {
  const auto position = params.at("position").get<protocol::Position>();
  return reader.document.is_assembly_at(locator_.offset({position.line, position.character}));
}

bool View::touches_assembly(protocol::Range range) const {
  const Range lines = read_range(protocol::Range{{range.start.line, 0}, {range.end.line, UINT32_MAX}});
  return reader.document.form() != Form::Embedded || lines.begin < lines.end;
}

protocol::Range View::range(Range range) { return file_range(reader.document.in_file(range)); }

protocol::Range View::file_range(Range in_file) {
  const Position start = locator_.position(in_file.begin);
  const Position end = in_file.end == in_file.begin ? start : locator_.position(in_file.end);
  return {{start.line, start.column}, {end.line, end.column}};
}

protocol::Location View::location(Range range) { return {uri, this->range(range)}; }

std::vector<protocol::TextEdit> View::edits(std::span<const Edit> edits) {
  std::vector<protocol::TextEdit> all;
  for (const Edit& edit : edits) all.push_back({file_range(edit.range), edit.text});
  return all;
}

protocol::WorkspaceEdit View::workspace_edit(std::span<const Edit> edits) {
  return {uri, this->edits(edits), client.versioned_edits ? version : std::nullopt};
}

protocol::Diagnostic View::diagnostic(const Diagnostic& diagnostic) {
  protocol::Diagnostic entry{.range = range(diagnostic.range),
                             .severity = lsp_severity(diagnostic.severity),
                             .code = std::string(diagnostic.rule().name),
                             .source = diagnostic_source,
                             .message = diagnostic.message()};
  if (!diagnostic.finding->vuid.empty()) entry.link = vuid_url(diagnostic.finding->vuid);
  if (diagnostic.rule().marks_dead_code && client.unnecessary_tag) entry.tags = {protocol::DiagnosticTag::Unnecessary};
  for (const Related& note : diagnostic.related(reader.document)) {
    if (client.related_information) {
      entry.related.push_back({location(note.range), std::string(note.message)});
    } else {
      entry.message += fmt::format("\nline {}: {}", position(note.range.begin).line + 1, note.message);
    }
  }
  return entry;
}

std::vector<protocol::Diagnostic> View::diagnostics() {
  constexpr size_t most = 1000;
  std::vector<const Diagnostic*> shown;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Hint})
    for (const Diagnostic& one : linter.diagnostics())
      if (one.severity == severity && shows(one)) shown.push_back(&one);
  // The notice is one of the thousand.
  const size_t kept = shown.size() > most ? most - 1 : shown.size();
  std::vector<protocol::Diagnostic> all;
  for (const Diagnostic* one : std::span(shown).first(kept)) all.push_back(diagnostic(*one));
  if (kept < shown.size())
    all.push_back(
        notice(protocol::DiagnosticSeverity::Information, "too-many-findings",
               fmt::format("{} more findings are left out; `spvflow check` reports them all", shown.size() - kept)));
  return all;
}

}  // namespace spvflow
