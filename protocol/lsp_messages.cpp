#include "protocol/lsp_messages.h"

namespace spvflow::protocol {
namespace {

std::string take_text(Json& holder) { return std::move(holder.at("text").get_ref<std::string&>()); }

DocumentChange versioned_document(const Json& params) {
  DocumentChange change{.uri = document_uri(params)};
  if (const Json version = params["textDocument"].value("version", Json()); version.is_number())
    change.version = version.get<int64_t>();
  return change;
}

}  // namespace

std::string document_uri(const Json& params) { return params.at("textDocument").at("uri").get<std::string>(); }

DocumentChange read_did_open(Json params) {
  DocumentChange opened = versioned_document(params);
  opened.language = member_or<std::string>(params, "/textDocument/languageId", "");
  opened.is_malformed = !params["textDocument"]["text"].is_string();
  if (!opened.is_malformed) opened.changes.push_back({std::nullopt, take_text(params["textDocument"])});
  return opened;
}

DocumentChange read_did_change(Json params) {
  DocumentChange changed = versioned_document(params);
  try {
    for (Json& change : params.at("contentChanges").get_ref<Json::array_t&>()) {
      changed.changes.push_back({std::nullopt, take_text(change)});
      if (const Json& range = change["range"]; !range.is_null()) changed.changes.back().range = range.get<Range>();
    }
  } catch (const std::exception&) {
    changed.is_malformed = true;
  }
  return changed;
}

std::string_view name_of(CodeActionKind kind) {
  switch (kind) {
    case CodeActionKind::QuickFix: return "quickfix";
    case CodeActionKind::FixAll: return "source.fixAll";
    case CodeActionKind::Structurize: return "source.structurize";
  }
  return {};
}

void to_json(Json& json, const Location& location) {
  json["uri"] = location.uri;
  json["range"] = location.range;
}

void to_json(Json& json, const RelatedInformation& related) {
  json["location"] = related.location;
  json["message"] = related.message;
}

void to_json(Json& json, const Diagnostic& diagnostic) {
  json["range"] = diagnostic.range;
  json["severity"] = diagnostic.severity;
  json["code"] = diagnostic.code;
  if (!diagnostic.link.empty()) json["codeDescription"]["href"] = diagnostic.link;
  json["source"] = diagnostic.source;
  json["message"] = diagnostic.message;
  if (!diagnostic.tags.empty()) json["tags"] = diagnostic.tags;
  if (!diagnostic.related.empty()) json["relatedInformation"] = diagnostic.related;
}

void to_json(Json& json, const PublishDiagnostics& params) {
  json["uri"] = params.uri;
  if (params.version) json["version"] = *params.version;
  json["diagnostics"] = params.diagnostics;
}

void to_json(Json& json, const ShowMessage& params) {
  json["type"] = params.type;
  json["message"] = params.message;
}

void to_json(Json& json, const TextEdit& edit) {
  json["range"] = edit.range;
  json["newText"] = edit.new_text;
}

void to_json(Json& json, const WorkspaceEdit& edit) {
  if (!edit.version) {
    json["changes"][edit.uri] = edit.edits;
    return;
  }
  Json& change = json["documentChanges"][0];
  change["textDocument"] = {{"uri", edit.uri}, {"version", *edit.version}};
  change["edits"] = edit.edits;
}

void to_json(Json& json, const CodeAction& action) {
  json["title"] = action.title;
  json["kind"] = name_of(action.kind);
  if (action.is_preferred) json["isPreferred"] = *action.is_preferred;
  if (!action.diagnostics.empty()) json["diagnostics"] = action.diagnostics;
  if (action.edit) json["edit"] = *action.edit;
  if (!action.data.is_null()) json["data"] = action.data;
}

}  // namespace spvflow::protocol
