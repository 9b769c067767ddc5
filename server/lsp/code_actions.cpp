#include <fmt/format.h>

#include <algorithm>

#include "protocol/stand_ins.h"
#include "rules/engine/verified_fixes.h"

#include "server/lsp/features.h"
#include "server/lsp/structurizing.h"

namespace spvflow {
namespace {

using protocol::CodeAction;
using protocol::CodeActionKind;

bool is_wanted(const Json& params, CodeActionKind kind) {
  const auto only = protocol::member_or<std::vector<std::string>>(params, "/context/only", {});
  // Fixing a whole file is too slow to do whenever the cursor moves.
  if (only.empty()) return kind == CodeActionKind::QuickFix;
  const std::string_view name = protocol::name_of(kind);
  return std::ranges::any_of(only,
                             [&](const std::string& asked) { return name == asked || name.starts_with(asked + "."); });
}

Json versioned_document(const View& view) {
  return {{"uri", view.uri}, {"version", view.version ? Json(*view.version) : Json()}};
}

bool would_damage(const protocol::WorkspaceEdit& edit) {
  return std::ranges::any_of(edit.edits, protocol::has_stand_in, &protocol::TextEdit::new_text);
}

Json as_command(const View& view, const CodeAction& action) {
  const Json argument{{"textDocument", versioned_document(view)}, {"label", action.title}, {"edit", *action.edit}};
  return {{"title", action.title}, {"command", apply_edit_command}, {"arguments", Json::array({argument})}};
}

std::vector<Edit> safe_edits(const View& view) {
  return fix_all(view.reader.document, view.linter.settings(), Safety::Safe).edits;
}

void add_fix_all(View& view, std::vector<CodeAction>& actions) {
  CodeAction action{.title = "Apply all safe spvflow fixes", .kind = CodeActionKind::FixAll};
  if (view.client.resolves_edits) {
    action.data["textDocument"] = versioned_document(view);
  } else {
    action.edit = view.workspace_edit(safe_edits(view));
    if (action.edit->edits.empty()) return;
  }
  actions.push_back(std::move(action));
}

// What codeAction/resolve needs to find the function again.
Json structurizing_data(View& view, const Section& function) {
  return {{"textDocument", versioned_document(view)},
          {"structurize", view.position(view.reader.range(function.first()).begin)}};
}

// Throws if the function has to be left as it is.
std::vector<Edit> structurizing_edits(View& view, uint32_t offset) {
  Structurized made = structurize_function(view, offset);
  for (const Structurized::Remark& remark : made.remarks)
    if (remark.is_refusal) throw protocol::RpcError(protocol::ErrorCode::RequestFailed, remark.text);
  return std::move(made.fixed.edits);
}

void add_structurize(View& view, Range range, std::vector<CodeAction>& actions) {
  const Section& function = view.reader.document.section_at(range.begin);
  if (!function.is_function()) return;
  CodeAction action{.title = "Structurize " + view.reader.function(function).name(),
                    .kind = CodeActionKind::Structurize};
  if (view.client.resolves_edits) {
    action.data = structurizing_data(view, function);
  } else {
    const Structurized made = structurize_function(view, range.begin);
    if (made.fixed.edits.empty()) return;
    action.edit = view.workspace_edit(made.fixed.edits);
  }
  actions.push_back(std::move(action));
}

CodeAction quick_fix(View& view, const Diagnostic& diagnostic, std::string title, std::span<const Edit> in_file) {
  return {.title = std::move(title),
          .kind = CodeActionKind::QuickFix,
          .is_preferred = false,
          .diagnostics = {view.diagnostic(diagnostic)},
          .edit = view.workspace_edit(in_file)};
}

void add_quick_fixes(View& view, Range range, std::vector<CodeAction>& actions) {
  constexpr size_t most_findings = 32;
  // A cursor anywhere on a finding's line is near enough.
  if (range.begin == range.end) range = view.text().line_around(range.begin);
  std::vector<Diagnostic> here;
  for (const Diagnostic& diagnostic : view.linter.diagnostics())
    if (view.shows(diagnostic) && diagnostic.range.touches(range) && here.size() < most_findings)
      here.push_back(diagnostic);
  std::ranges::stable_sort(here, std::greater(), &Diagnostic::severity);
  const std::vector<std::vector<Fix>> fixes = verified_fixes(
      view.linter, here, Severity::Hint, view.client.resolves_edits ? Wanted::AllButLargeEdits : Wanted::All);
  for (size_t i = 0; i < here.size(); ++i)
    for (const Fix& fix : fixes[i]) {
      actions.push_back(quick_fix(view, here[i], fix.title,
                                  view.reader.document.file_edits(edits_of(fix)).value_or(std::vector<Edit>())));
      actions.back().is_preferred = &fix == fixes[i].data() && fix.safety != Safety::ChangesBehaviour;
      if (!fix.is_deferred) continue;
      actions.back().edit.reset();
      actions.back().data = structurizing_data(view, here[i].section());
    }
  for (const Diagnostic& diagnostic : here)
    if (&diagnostic.rule() != &rule::unused_allow && &diagnostic.rule() != &rule::bad_allow &&
        diagnostic.range.begin < diagnostic.range.end)
      if (const auto edits = view.reader.document.file_edits({allow_edit(view.text(), diagnostic)}))
        actions.push_back(quick_fix(view, diagnostic, fmt::format("Allow {} here", diagnostic.rule().name), *edits));
}

}  // namespace

Json answer_code_actions(View& view, const Json& params) {
  const Range range = view.read_range(params.at("range"));
  std::vector<CodeAction> actions;
  if (!view.reader.document.is_editable() || view.excluded) return actions;
  const bool is_near = view.touches_assembly(params.at("range").get<protocol::Range>());
  if (is_near && is_wanted(params, CodeActionKind::QuickFix)) add_quick_fixes(view, range, actions);
  if (is_wanted(params, CodeActionKind::FixAll)) add_fix_all(view, actions);
  if (is_near && is_wanted(params, CodeActionKind::Structurize)) add_structurize(view, range, actions);
  Json all = Json::array();
  for (CodeAction& action : actions) {
    if (action.edit && would_damage(*action.edit)) continue;
    if (!view.client.preferred_actions) action.is_preferred.reset();
    all.push_back(view.client.action_literals ? Json(action) : as_command(view, action));
  }
  return all;
}

void require_version(const Json& made, std::optional<int64_t> version) {
  if (version && protocol::member_or(made, "/textDocument/version", *version) != *version)
    throw protocol::RpcError(protocol::ErrorCode::ContentModified,
                             "the text has changed since this action was offered");
}

Json answer_resolve_code_action(View& view, const Json& params) {
  const Json& data = params.at("data");
  require_version(data, view.version);
  const protocol::WorkspaceEdit edit =
      view.workspace_edit(data.contains("structurize")
                              ? structurizing_edits(view, view.offset(data["structurize"].get<protocol::Position>()))
                              : safe_edits(view));
  if (would_damage(edit))
    throw protocol::RpcError(protocol::ErrorCode::RequestFailed, "this would rewrite text that is not valid Unicode");
  Json action = params;
  action["edit"] = edit;
  return action;
}

}  // namespace spvflow
