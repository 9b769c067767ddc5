#include "server/lsp/features.h"

#include "analysis/query/format.h"

namespace spvflow {

Json answer_formatting(View& view, const Json& /*params*/) {
  return view.edits(format_edits(view.reader, view.preferences.nested_indent ? Indent::Nested : Indent::Flat));
}

Feature find_feature(std::string_view method) {
  static const std::map<std::string_view, Feature> features = {
      {"textDocument/hover", answer_hover},
      {"textDocument/codeAction", answer_code_actions},
      {"codeAction/resolve", answer_resolve_code_action},
      {"textDocument/definition", answer_definition},
      {"textDocument/typeDefinition", answer_type_definition},
      {"textDocument/references", answer_references},
      {"textDocument/documentHighlight", answer_highlights},
      {"textDocument/prepareRename", answer_prepare_rename},
      {"textDocument/rename", answer_rename},
      {"textDocument/documentSymbol", answer_symbols},
      {"textDocument/foldingRange", answer_folding_ranges},
      {"textDocument/selectionRange", answer_selection_ranges},
      {"textDocument/completion", answer_completion},
      {"textDocument/signatureHelp", answer_signature_help},
      {"textDocument/semanticTokens/full", answer_semantic_tokens},
      {"textDocument/semanticTokens/range", answer_semantic_tokens},
      {"textDocument/inlayHint", answer_inlay_hints},
      {"textDocument/prepareCallHierarchy", answer_prepare_calls},
      {"callHierarchy/incomingCalls", answer_incoming_calls},
      {"callHierarchy/outgoingCalls", answer_outgoing_calls},
      {"textDocument/formatting", answer_formatting},
      {"spvflow/graph", answer_graph},
      {"spvflow/instruction", answer_instruction}};
  const auto found = features.find(method);
  return found == features.end() ? nullptr : found->second;
}

Json server_capabilities(const protocol::ClientCapabilities& client) {
  Json capabilities = Json::parse(R"({
    "textDocumentSync": {"openClose": true, "save": true},
    "hoverProvider": true,
    "codeActionProvider": {"codeActionKinds": ["quickfix", "source.fixAll", "source.structurize"], "resolveProvider": true},
    "definitionProvider": true,
    "typeDefinitionProvider": true,
    "referencesProvider": true,
    "documentHighlightProvider": true,
    "renameProvider": {"prepareProvider": true},
    "documentSymbolProvider": true,
    "foldingRangeProvider": true,
    "selectionRangeProvider": true,
    "completionProvider": {"triggerCharacters": ["%", "|"]},
    "signatureHelpProvider": {"triggerCharacters": [" "]},
    "semanticTokensProvider": {"full": true, "range": true},
    "inlayHintProvider": true,
    "callHierarchyProvider": true,
    "documentFormattingProvider": true
  })");
  capabilities["positionEncoding"] = client.utf8_positions ? "utf-8" : "utf-16";
  capabilities["semanticTokensProvider"]["legend"] = semantic_token_legend();
  capabilities["textDocumentSync"]["change"] = protocol::TextDocumentSyncKind::Incremental;
  return capabilities;
}

}  // namespace spvflow
