#pragma once

#include <vector>

#include "protocol/lsp_enums.h"
#include "protocol/lsp_types.h"

// The messages that a server reads and sends most. The result of a single request stays plain JSON.
namespace spvflow::protocol {

struct ContentChange {
  std::optional<Range> range;  // none for the whole text
  std::string text;
};

// didChange, and also didOpen, whose text is one change with no range.
struct DocumentChange {
  std::string uri;
  std::optional<int64_t> version;
  std::vector<ContentChange> changes;
  std::string language;       // only on opening
  bool is_malformed = false;  // the editor has changed its text, and there is no telling how
};

// These move the text out of the parameters. They throw only if no document is named.
DocumentChange read_did_open(Json params);
DocumentChange read_did_change(Json params);
// Of the document that the parameters name in `textDocument`.
std::string document_uri(const Json& params);

struct Location {
  std::string uri;
  Range range;
};

struct RelatedInformation {
  Location location;
  std::string message;
};

struct Diagnostic {
  Range range;
  DiagnosticSeverity severity;
  std::string code;
  std::string source;
  std::string message;
  std::vector<DiagnosticTag> tags;
  std::vector<RelatedInformation> related;
  std::string link;  // to a page about it, or empty
};

struct PublishDiagnostics {
  static constexpr std::string_view method = "textDocument/publishDiagnostics";
  std::string uri;
  std::optional<int64_t> version;
  std::vector<Diagnostic> diagnostics;
};

struct ShowMessage {
  static constexpr std::string_view method = "window/showMessage";
  MessageType type;
  std::string message;
};

struct TextEdit {
  Range range;
  std::string new_text;
};

// Edits of one document.
struct WorkspaceEdit {
  std::string uri;
  std::vector<TextEdit> edits;
  std::optional<int64_t> version;  // that they are for, where the client takes one
};

enum class CodeActionKind : uint8_t { QuickFix, FixAll, Structurize };
std::string_view name_of(CodeActionKind kind);

struct CodeAction {
  std::string title;
  CodeActionKind kind;
  std::optional<bool> is_preferred;
  std::vector<Diagnostic> diagnostics;
  std::optional<WorkspaceEdit> edit;
  Json data;  // comes back in codeAction/resolve
};

void to_json(Json& json, const Location& location);
void to_json(Json& json, const RelatedInformation& related);
void to_json(Json& json, const Diagnostic& diagnostic);
void to_json(Json& json, const PublishDiagnostics& params);
void to_json(Json& json, const ShowMessage& params);
void to_json(Json& json, const TextEdit& edit);
void to_json(Json& json, const WorkspaceEdit& edit);
void to_json(Json& json, const CodeAction& action);

template <class Params>
std::string notification_message(const Params& params) {
  return notification_message(Params::method, params);
}

}  // namespace spvflow::protocol
