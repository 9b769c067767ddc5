// Reports that are JSON: spvflow's own, and SARIF.

#include <fmt/format.h>

#include "protocol/lsp_types.h"
#include "rules/engine/reference.h"
#include "rules/engine/registry.h"
#include "server/cli/report.h"

namespace spvflow {
namespace {

using protocol::Json;
using protocol::serialized;

Json json_range(Locator& locator, Range range) {
  Json both;
  for (const auto& [key, offset] : {std::pair("start", range.begin), std::pair("end", range.end)}) {
    const Position position = locator.position(offset);
    both[key]["line"] = position.line + 1;
    both[key]["column"] = position.column + 1;
  }
  return both;
}

Json sarif_region(Locator& locator, Range range) {
  const Position start = locator.position(range.begin);
  const Position end = locator.position(range.end);
  return {{"startLine", start.line + 1},
          {"startColumn", start.column + 1},
          {"endLine", end.line + 1},
          {"endColumn", end.column + 1}};
}

std::string_view sarif_level(Severity severity) { return severity == Severity::Hint ? "note" : name_of(severity); }

// In SARIF's plain text, braces mark placeholders and brackets mark links.
Json sarif_message(std::string_view text) {
  std::string escaped;
  size_t backslashes = 0;  // just before `c`; they must not undo a bracket's escape
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '[' || c == ']') escaped.append(backslashes + 1, '\\');
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return {{"text", escaped}};
}

Json sarif_artifact(std::string_view name) {
  return {{"uri", (name.starts_with('/') ? "file://" : "") + protocol::uri_encoded(name)}};
}

Json sarif_shader_line(const ShaderLine& source, size_t id) {
  Json place{{"artifactLocation", sarif_artifact(source.file)}};
  // SARIF has no line 0, which compilers write for code of their own.
  if (source.line > 0) place["region"]["startLine"] = source.line;
  if (source.line > 0 && source.text) place["region"]["snippet"]["text"] = *source.text;
  return {{"id", id}, {"physicalLocation", std::move(place)}, {"message", sarif_message("compiled from here")}};
}

Json sarif_invocation(std::span<const Trouble> troubles) {
  Json invocation{{"executionSuccessful", troubles.empty()}};
  for (const Trouble& trouble : troubles) {
    Json notification{{"level", "error"}, {"message", sarif_message(trouble.message())}};
    if (!trouble.file.empty())
      notification["locations"][0]["physicalLocation"]["artifactLocation"] = sarif_artifact(trouble.file);
    invocation["toolExecutionNotifications"].push_back(std::move(notification));
  }
  return invocation;
}

Json sarif_driver() {
  Json rules = Json::array();
  for (const Rule* rule : all_rules())
    rules.push_back({{"id", rule->name},
                     {"shortDescription", sarif_message(rule->summary)},
                     {"fullDescription", sarif_message(fmt::format("{} {}", rule->summary, rule->reason))},
                     {"help", sarif_message(explain(*rule))},
                     {"defaultConfiguration", {{"level", sarif_level(rule->severity)}}}});
  return {{"name", "spvflow"}, {"version", SPVFLOW_VERSION}, {"rules", std::move(rules)}};
}

}  // namespace

std::string json_report(const FileReport& file) {
  Locator locator(file.text, Encoding::CodePoints);
  std::string text = fmt::format(R"({{"path":{},"diagnostics":[)", serialized(file.name));
  for (size_t i = 0; i < file.diagnostics.size(); ++i) {
    const Diagnostic& diagnostic = file.diagnostics[i];
    Json entry{{"rule", diagnostic.rule().name},  {"severity", name_of(diagnostic.severity)},
               {"message", diagnostic.message()}, {"range", json_range(locator, file.range_of(diagnostic))},
               {"related", Json::array()},        {"fixes", Json::array()}};
    if (const std::optional<uint32_t> word = file.word_of(diagnostic)) entry["word"] = *word;
    if (const std::optional<ShaderLine> source = file.shader_line_of(diagnostic)) {
      entry["source"] = {{"file", source->file}, {"line", source->line}};
      if (source->text) entry["source"]["text"] = *source->text;
    }
    for (const Related& note : file.notes_of(diagnostic))
      entry["related"].push_back({{"message", note.message}, {"range", json_range(locator, note.range)}});
    for (const Fix& fix : file.fixes[i]) {
      Json edits = Json::array();
      for (const Edit& edit : file.file_edits_of(fix))
        edits.push_back({{"range", json_range(locator, edit.range)}, {"text", edit.text}});
      entry["fixes"].push_back(
          {{"title", fix.title}, {"safe", fix.safety == Safety::Safe}, {"edits", std::move(edits)}});
      if (fix.safety == Safety::ChangesBehaviour) entry["fixes"].back()["changes_behaviour"] = true;
    }
    text.append(i > 0 ? "," : "").append(serialized(entry));
  }
  return text + "]}";
}

std::string sarif_report(const FileReport& file) {
  Locator locator(file.text, Encoding::CodePoints);
  const Json artifact = sarif_artifact(file.name);
  const auto location = [&](Range range) {
    return Json{{"physicalLocation", {{"artifactLocation", artifact}, {"region", sarif_region(locator, range)}}}};
  };
  std::string text;
  for (size_t i = 0; i < file.diagnostics.size(); ++i) {
    const Diagnostic& diagnostic = file.diagnostics[i];
    Json result{{"ruleId", diagnostic.rule().name},
                {"ruleIndex", std::ranges::find(all_rules(), &diagnostic.rule()) - all_rules().begin()},
                {"level", sarif_level(diagnostic.severity)},
                {"message", sarif_message(diagnostic.message())},
                {"locations", Json::array({location(file.range_of(diagnostic))})}};
    for (const Related& note : file.notes_of(diagnostic)) {
      Json related = location(note.range);
      related["id"] = result["relatedLocations"].size();
      related["message"] = sarif_message(note.message);
      result["relatedLocations"].push_back(std::move(related));
    }
    if (const std::optional<uint32_t> word = file.word_of(diagnostic)) result["properties"]["word"] = *word;
    if (const std::optional<ShaderLine> source = file.shader_line_of(diagnostic)) {
      const size_t id = result["relatedLocations"].size();
      result["relatedLocations"].push_back(sarif_shader_line(*source, id));
    }
    for (const Fix& fix : file.fixes[i]) {
      Json change{{"artifactLocation", artifact}};
      for (const Edit& edit : file.file_edits_of(fix))
        change["replacements"].push_back(
            {{"deletedRegion", sarif_region(locator, edit.range)}, {"insertedContent", {{"text", edit.text}}}});
      result["fixes"].push_back({{"description", sarif_message(fix.title)},
                                 {"artifactChanges", Json::array({std::move(change)})},
                                 {"properties", {{"safe", fix.safety == Safety::Safe}}}});
      if (fix.safety == Safety::ChangesBehaviour) result["fixes"].back()["properties"]["changes_behaviour"] = true;
    }
    text.append(i > 0 ? ",\n" : "").append(serialized(result));
  }
  return text;
}

ReportFrame report_frame(ReportFormat format, std::span<const Trouble> troubles) {
  if (format == ReportFormat::Json) return {"{\"files\":[\n", ",\n", "\n]}\n"};
  if (format != ReportFormat::Sarif) return {};
  return {
      fmt::format(
          R"({{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{{"tool":{{"driver":{}}},"columnKind":"unicodeCodePoints","results":[{})",
          serialized(sarif_driver()), "\n"),
      ",\n", "\n],\"invocations\":[" + serialized(sarif_invocation(troubles)) + "]}]}\n"};
}

}  // namespace spvflow
