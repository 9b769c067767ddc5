// Reports that are JSON: spvflow's own, and SARIF.

#include <fmt/format.h>

#include "protocol/lsp_types.h"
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
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '[' || c == ']') escaped += '\\';
    escaped += c;
  }
  return {{"text", escaped}};
}

Json sarif_driver() {
  Json rules = Json::array();
  for (const Rule* rule : all_rules())
    rules.push_back({{"id", rule->name},
                     {"shortDescription", {{"text", rule->summary}}},
                     {"fullDescription", {{"text", fmt::format("{} {}", rule->summary, rule->reason)}}},
                     {"help", {{"text", explain(*rule)}}},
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
               {"message", diagnostic.message()}, {"range", json_range(locator, diagnostic.range)},
               {"related", Json::array()},        {"fixes", Json::array()}};
    for (const Related& note : diagnostic.related(file.text))
      entry["related"].push_back({{"message", note.message}, {"range", json_range(locator, note.range)}});
    for (const Fix& fix : file.fixes[i]) {
      Json edits = Json::array();
      for (const Edit& edit : edits_of(fix))
        edits.push_back({{"range", json_range(locator, edit.range)}, {"text", edit.text}});
      entry["fixes"].push_back(
          {{"title", fix.title}, {"safe", fix.safety == Safety::Safe}, {"edits", std::move(edits)}});
    }
    text.append(i > 0 ? "," : "").append(serialized(entry));
  }
  return text + "]}";
}

std::string sarif_report(const FileReport& file) {
  Locator locator(file.text, Encoding::CodePoints);
  const Json artifact{{"uri", (file.name.starts_with('/') ? "file://" : "") + protocol::uri_encoded(file.name)}};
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
                {"locations", Json::array({location(diagnostic.range)})}};
    for (const Related& note : diagnostic.related(file.text)) {
      Json related = location(note.range);
      related["id"] = result["relatedLocations"].size();
      related["message"] = sarif_message(note.message);
      result["relatedLocations"].push_back(std::move(related));
    }
    for (const Fix& fix : file.fixes[i]) {
      Json change{{"artifactLocation", artifact}};
      for (const Edit& edit : edits_of(fix))
        change["replacements"].push_back(
            {{"deletedRegion", sarif_region(locator, edit.range)}, {"insertedContent", {{"text", edit.text}}}});
      result["fixes"].push_back({{"description", sarif_message(fix.title)},
                                 {"artifactChanges", Json::array({std::move(change)})},
                                 {"properties", {{"safe", fix.safety == Safety::Safe}}}});
    }
    text.append(i > 0 ? ",\n" : "").append(serialized(result));
  }
  return text;
}

ReportFrame report_frame(ReportFormat format) {
  if (format == ReportFormat::Json) return {"{\"files\":[\n", ",\n", "\n]}\n"};
  if (format != ReportFormat::Sarif) return {};
  return {
      fmt::format(
          R"({{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{{"tool":{{"driver":{}}},"columnKind":"unicodeCodePoints","results":[{})",
          serialized(sarif_driver()), "\n"),
      ",\n", "\n]}]}\n"};
}

}  // namespace spvflow
