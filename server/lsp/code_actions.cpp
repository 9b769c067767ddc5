#include <fmt/format.h>

#include <algorithm>

#include "rules/engine/proving.h"
#include "rules/rules.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

bool is_wanted(const Json& params, std::string_view kind) {
  const auto only = protocol::member_or<std::vector<std::string>>(params, "/context/only", {});
  // Fixing a whole file is too slow to do whenever the cursor moves.
  if (only.empty()) return kind == "quickfix";
  return std::ranges::any_of(only,
                             [&](const std::string& asked) { return kind == asked || kind.starts_with(asked + "."); });
}

std::vector<Edit> safe_edits(const View& view) {
  return fix_all(view.text().whole(), view.linter.settings(), Safety::Safe).edits;
}

Json fix_all_action(View& view, bool defer) {
  Json action{{"title", "Apply all safe spvflow fixes"}, {"kind", "source.fixAll"}};
  if (defer) {
    action["data"]["textDocument"]["uri"] = view.uri;
    return action;
  }
  const std::vector<Edit> edits = safe_edits(view);
  if (edits.empty()) return nullptr;
  action["edit"] = view.workspace_edit(edits);
  return action;
}

void add_quick_fixes(View& view, Range range, Json& actions) {
  constexpr size_t most_findings = 32;
  // A cursor anywhere on a finding's line is near enough.
  if (range.begin == range.end) range = view.text().line_around(range.begin);
  std::vector<Diagnostic> here;
  for (const Diagnostic& diagnostic : view.linter.diagnostics())
    if (view.shows(diagnostic) && diagnostic.range.touches(range) && here.size() < most_findings)
      here.push_back(diagnostic);
  std::ranges::stable_sort(here, std::greater(), &Diagnostic::severity);
  const auto add = [&](const Diagnostic& diagnostic, const std::string& title, std::span<const Edit> edits,
                       bool preferred) {
    actions.push_back({{"title", title},
                       {"kind", "quickfix"},
                       {"isPreferred", preferred},
                       {"diagnostics", Json::array({view.diagnostic(diagnostic)})},
                       {"edit", view.workspace_edit(edits)}});
  };
  const std::vector<std::vector<Fix>> fixes = proved_fixes(view.linter, here);
  for (size_t i = 0; i < here.size(); ++i)
    for (const Fix& fix : fixes[i]) add(here[i], fix.title, edits_of(fix), &fix == fixes[i].data());
  for (const Diagnostic& diagnostic : here)
    if (&diagnostic.rule() != &rule::unused_allow && &diagnostic.rule() != &rule::bad_allow &&
        diagnostic.range.begin < diagnostic.range.end)
      add(diagnostic, fmt::format("Allow {} here", diagnostic.rule().name),
          std::array{allow_edit(view.text(), diagnostic)}, false);
}

}  // namespace

Json answer_code_actions(View& view, const Json& params) {
  const Range range = view.read_range(params.at("range"));
  Json actions = Json::array();
  if (view.reader.document.format() != Format::Assembly || view.excluded) return actions;
  if (is_wanted(params, "quickfix")) add_quick_fixes(view, range, actions);
  if (is_wanted(params, "source.fixAll"))
    if (Json action = fix_all_action(view, view.client.resolves_edits); !action.is_null())
      actions.push_back(std::move(action));
  return actions;
}

Json answer_resolve_code_action(View& view, const Json& params) {
  Json action = params;
  action["edit"] = view.workspace_edit(safe_edits(view));
  return action;
}

}  // namespace spvflow
