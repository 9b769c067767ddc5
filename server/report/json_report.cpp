// Reports that are JSON: spvflow's own, and SARIF.

#include <fmt/format.h>

#include "protocol/lsp_types.h"
#include "rules/engine/pass_dumps.h"
#include "rules/engine/reference.h"
#include "rules/engine/registry.h"
#include "server/platform/paths.h"
#include "server/report/report.h"

namespace spvflow {
namespace {

using protocol::Json;
using protocol::serialized;

std::string json_string(std::string_view text) {
  const bool needs_no_escape =
      std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
  return needs_no_escape ? '"' + std::string(text) + '"' : serialized(text);
}

Json json_of(const PassRun& pass) {
  return {
      {"name", pass.name}, {"run", pass.run}, {"number", pass.number}, {"when", pass.is_input ? "before" : "after"}};
}

// Written straight into text: a tree of values would cost more than finding the errors did.
class JsonWriter {
 public:
  explicit JsonWriter(const FileReport& file)
      : file_(file), locator_(file.text(), Encoding::CodePoints), passes_(file.document) {}

  std::string run() {
    for (size_t i = 0; i < file_.diagnostics.size(); ++i) {
      if (i > 0) text_ += ',';
      write_diagnostic(file_.diagnostics[i], file_.fixes[i]);
    }
    return std::move(text_);
  }

 private:
  template <class... Args>
  void write(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...);
  }

  void write_list(const auto& items, const auto& write_item) {
    text_ += '[';
    for (const auto& item : items) {
      if (text_.back() != '[') text_ += ',';
      write_item(item);
    }
    text_ += ']';
  }

  void write_range(Range range) {
    const Position start = locator_.position(range.begin);
    const Position end = locator_.position(range.end);
    write(R"("range":{{"end":{{"column":{},"line":{}}},"start":{{"column":{},"line":{}}}}})", end.column + 1,
          end.line + 1, start.column + 1, start.line + 1);
  }

  void write_fix(const Fix& fix) {
    text_ += fix.safety == Safety::ChangesBehaviour ? R"({"changes_behaviour":true,"edits":)" : R"({"edits":)";
    write_list(file_.file_edits_of(fix), [&](const Edit& edit) {
      text_ += '{';
      write_range(edit.range);
      write(R"(,"text":{}}})", json_string(edit.text));
    });
    write(R"(,"safe":{},"title":{}}})", fix.safety == Safety::Safe, json_string(fix.title));
  }

  void write_source(const std::optional<ShaderLine>& source) {
    if (!source) return;
    Json place{{"file", source->file}, {"line", source->line}};
    if (source->text) place["text"] = *source->text;
    write(R"(,"source":{})", serialized(place));
  }

  void write_diagnostic(const Diagnostic& diagnostic, std::span<const Fix> fixes) {
    text_ += R"({"fixes":)";
    write_list(fixes, [&](const Fix& fix) { write_fix(fix); });
    write(R"(,"message":{},)", json_string(diagnostic.message()));
    write_range(file_.range_of(diagnostic));
    text_ += R"(,"related":)";
    write_list(file_.notes_of(diagnostic), [&](const ReportedNote& note) {
      write(R"({{"message":{},)", json_string(note.message));
      write_range(note.range);
      write_source(note.source);
      text_ += '}';
    });
    for (const ForeignNote& note : diagnostic.finding->foreign_notes) {
      const FileReport other{note.file, *note.document};
      JsonWriter writer(other);
      writer.write_range(note.range);
      text_.pop_back();  // to go on with that list
      write(R"({}{{"message":{},"path":{},{}}}])", text_.back() == '[' ? "" : ",", json_string(note.message),
            json_string(note.file), writer.text_);
    }
    write(R"(,"rule":"{}","severity":"{}")", diagnostic.rule().name, name_of(diagnostic.severity));
    if (const DiagnosticCode* code = diagnostic.finding->code) write(R"(,"code":"{}")", code->name);
    if (!diagnostic.finding->vuid.empty()) write(R"(,"vuid":"{}")", diagnostic.finding->vuid);
    write_source(file_.shader_line_of(diagnostic));
    if (const PassRun* pass = passes_.of(diagnostic)) write(R"(,"pass":{})", serialized(json_of(*pass)));
    if (const std::optional<uint32_t> word = file_.word_of(diagnostic)) write(R"(,"word":{})", *word);
    text_ += '}';
  }

  const FileReport& file_;
  Locator locator_;
  PassRuns passes_;
  std::string text_;
};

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
  // A drive keeps its colon, and a share is the URI's host.
  const std::string root = platform::path_named(name).root_name().generic_string();
  const std::string rest = protocol::uri_encoded(name.substr(root.size()));
  if (root.ends_with(':')) return {{"uri", "file:///" + root + rest}};
  if (!root.empty()) return {{"uri", "file:" + protocol::uri_encoded(root) + rest}};
  return {{"uri", (name.starts_with('/') ? "file://" : "") + rest}};
}

Json sarif_shader_line(const ShaderLine& source) {
  Json place{{"artifactLocation", sarif_artifact(source.file)}};
  // SARIF has no line 0, which compilers write for code of their own.
  if (source.line > 0) place["region"]["startLine"] = source.line;
  if (source.line > 0 && source.text) place["region"]["snippet"]["text"] = *source.text;
  return {{"physicalLocation", std::move(place)}};
}

class SarifWriter {
 public:
  explicit SarifWriter(const FileReport& file)
      : file_(file),
        locator_(file.text(), Encoding::CodePoints),
        passes_(file.document),
        artifact_(sarif_artifact(file.name)) {}

  Json result(const Diagnostic& diagnostic, std::span<const Fix> fixes) {
    const uint32_t offset = diagnostic.range.begin;
    Json result{{"ruleId", diagnostic.rule().name},
                {"ruleIndex", std::ranges::find(all_rules(), &diagnostic.rule()) - all_rules().begin()},
                {"level", sarif_level(diagnostic.severity)},
                {"message", sarif_message(diagnostic.message())},
                {"locations", Json::array({location(file_.range_of(diagnostic), offset)})}};
    const auto relate = [&](Json place, std::string_view message) {
      place["id"] = result["relatedLocations"].size();
      place["message"] = sarif_message(message);
      result["relatedLocations"].push_back(std::move(place));
    };
    for (const ReportedNote& note : file_.notes_of(diagnostic)) relate(location(note.range, note.offset), note.message);
    for (const ForeignNote& note : diagnostic.finding->foreign_notes) {
      const FileReport other{note.file, *note.document, {}, {}, file_.find_shader};
      relate(SarifWriter(other).location(note.range, note.document->from_file(note.range.begin)), note.message);
    }
    if (file_.line_to_mark(offset)) {
      result["analysisTarget"] = artifact_;
      relate(own_location(file_.range_of(diagnostic), offset), "compiled to this instruction");
    } else if (const std::optional<ShaderLine> source = file_.shader_line_of(diagnostic)) {
      relate(sarif_shader_line(*source), "compiled from here");
    }
    if (const std::string& vuid = diagnostic.finding->vuid; !vuid.empty()) result["properties"]["vuid"] = vuid;
    if (const std::optional<uint32_t> word = file_.word_of(diagnostic)) result["properties"]["word"] = *word;
    if (const PassRun* pass = passes_.of(diagnostic)) result["properties"]["pass"] = json_of(*pass);
    for (const Fix& one : fixes) result["fixes"].push_back(fix(one));
    return result;
  }

 private:
  Json location(Range in_file, uint32_t offset) {
    const std::optional<ShaderLine> source = file_.line_to_mark(offset);
    return source ? sarif_shader_line(*source) : own_location(in_file, offset);
  }

  // SARIF forbids lines and columns in a binary.
  Json own_location(Range in_file, uint32_t offset) {
    Json place{{"artifactLocation", artifact_}};
    if (!file_.is_binary()) {
      place["region"] = sarif_region(locator_, in_file);
    } else if (const std::optional<uint32_t> word = file_.document.word_offset(offset)) {
      place["region"] = {{"byteOffset", *word * sizeof(uint32_t)}, {"byteLength", sizeof(uint32_t)}};
    }
    return {{"physicalLocation", std::move(place)}};
  }

  Json fix(const Fix& offered) {
    Json change{{"artifactLocation", artifact_}};
    for (const Edit& edit : file_.file_edits_of(offered))
      change["replacements"].push_back(
          {{"deletedRegion", sarif_region(locator_, edit.range)}, {"insertedContent", {{"text", edit.text}}}});
    Json made{{"description", sarif_message(offered.title)},
              {"artifactChanges", Json::array({std::move(change)})},
              {"properties", {{"safe", offered.safety == Safety::Safe}}}};
    if (offered.safety == Safety::ChangesBehaviour) made["properties"]["changes_behaviour"] = true;
    return made;
  }

  const FileReport& file_;
  Locator locator_;
  PassRuns passes_;
  Json artifact_;
};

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
  return fmt::format(R"({{"path":{},"diagnostics":[)", serialized(file.name)) +
         written_in_slices(file, ",", [](const FileReport& slice) { return JsonWriter(slice).run(); }) + "]}";
}

std::string sarif_report(const FileReport& file) {
  SarifWriter writer(file);
  std::string text;
  for (size_t i = 0; i < file.diagnostics.size(); ++i)
    text.append(i > 0 ? ",\n" : "").append(serialized(writer.result(file.diagnostics[i], file.fixes[i])));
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
