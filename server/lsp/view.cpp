#include "server/lsp/view.h"

#include <fmt/format.h>

#include <algorithm>

namespace spvflow {

Preferences read_preferences(const Json& settings) {
  using protocol::member_or;
  Preferences preferences{.target_environment = member_or<std::string>(settings, "/targetEnv", ""),
                          .hints = member_or(settings, "/hints", true),
                          .label_inlays = member_or(settings, "/inlayHints/labels", true),
                          .nested_indent = member_or(settings, "/format/nestedIndent", false),
                          .spirv_val = member_or(settings, "/spirvVal/enable", false),
                          .spirv_val_path = member_or<std::string>(settings, "/spirvVal/path", "")};
  for (const auto& [pointer, kind] :
       {std::pair("/inlayHints/break", EdgeKind::Break), std::pair("/inlayHints/continue", EdgeKind::Continue),
        std::pair("/inlayHints/backEdge", EdgeKind::Back), std::pair("/inlayHints/fallthrough", EdgeKind::Fallthrough)})
    if (!member_or(settings, pointer, true)) preferences.hidden_edge_inlays.push_back(kind);
  return preferences;
}

uint32_t View::offset(const Json& position) const {
  const auto [line, character] = position.get<protocol::Position>();
  return locator_.offset({line, character});
}

Range View::read_range(const Json& range) const {
  const uint32_t start = offset(range.at("start"));
  const uint32_t end = offset(range.at("end"));
  return {std::min(start, end), std::max(start, end)};
}

protocol::Position View::position(uint32_t offset) {
  const Position found = locator_.position(offset);
  return {found.line, found.column};
}

Json View::range(Range range) { return protocol::Range{position(range.begin), position(range.end)}; }

Json View::location(Range range) { return {{"uri", uri}, {"range", this->range(range)}}; }

Json View::edits(std::span<const Edit> edits) {
  Json all = Json::array();
  for (const Edit& edit : edits) all.push_back({{"range", range(edit.range)}, {"newText", edit.text}});
  return all;
}

Json View::workspace_edit(std::span<const Edit> edits) {
  Json edit;
  edit["changes"][uri] = this->edits(edits);
  return edit;
}

Json View::diagnostic(const Diagnostic& diagnostic) {
  constexpr int unnecessary = 1;
  constexpr std::array<int, 4> severities = {0, 4, 2, 1};
  Json entry;
  entry["range"] = range(diagnostic.range);
  entry["severity"] = severities.at(static_cast<size_t>(diagnostic.severity));
  entry["code"] = diagnostic.rule().name;
  entry["source"] = "spvflow";
  entry["message"] = diagnostic.message();
  if (diagnostic.rule().marks_dead_code) entry["tags"] = {unnecessary};
  for (const Related& note : diagnostic.related(text()))
    entry["relatedInformation"].push_back({{"location", location(note.range)}, {"message", note.message}});
  return entry;
}

Json View::diagnostics() {
  constexpr size_t most = 1000;
  std::vector<const Diagnostic*> shown;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Hint})
    for (const Diagnostic& one : linter.diagnostics())
      if (one.severity == severity && shows(one)) shown.push_back(&one);
  // The notice is one of the thousand.
  const size_t kept = shown.size() > most ? most - 1 : shown.size();
  Json all = Json::array();
  for (const Diagnostic* one : std::span(shown).first(kept)) all.push_back(diagnostic(*one));
  if (kept < shown.size())
    all.push_back({{"range", range({0, 0})},
                   {"severity", 3},
                   {"code", "too-many-findings"},
                   {"source", "spvflow"},
                   {"message", fmt::format("{} more findings are left out; `spvflow check` reports them all",
                                           shown.size() - kept)}});
  return all;
}

}  // namespace spvflow
