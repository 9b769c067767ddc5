#include "server/lsp/features.h"

#include "server/lsp/graph.h"
#include "server/lsp/structurizing.h"

namespace spvflow {

namespace {

template <Feature answer>
Json on_assembly(View& view, const Json& params) {
  return view.is_on_assembly(params) ? answer(view, params) : Json();
}

}  // namespace

Feature find_feature(std::string_view method) {
  static const std::map<std::string_view, Feature> features = {
      {"textDocument/hover", on_assembly<answer_hover>},
      {"textDocument/codeAction", answer_code_actions},
      {"codeAction/resolve", answer_resolve_code_action},
      {"textDocument/definition", on_assembly<answer_definition>},
      {"textDocument/typeDefinition", on_assembly<answer_type_definition>},
      {"textDocument/references", on_assembly<answer_references>},
      {"textDocument/documentHighlight", on_assembly<answer_highlights>},
      {"textDocument/prepareRename", on_assembly<answer_prepare_rename>},
      {"textDocument/rename", on_assembly<answer_rename>},
      {"textDocument/documentSymbol", answer_symbols},
      {"textDocument/foldingRange", answer_folding_ranges},
      {"textDocument/selectionRange", answer_selection_ranges},
      {"textDocument/completion", on_assembly<answer_completion>},
      {"textDocument/signatureHelp", on_assembly<answer_signature_help>},
      {"textDocument/semanticTokens/full", answer_semantic_tokens},
      {"textDocument/semanticTokens/full/delta", answer_semantic_tokens},
      {"textDocument/semanticTokens/range", answer_range_tokens},
      {"textDocument/inlayHint", answer_inlay_hints},
      {"textDocument/prepareCallHierarchy", on_assembly<answer_prepare_calls>},
      {"callHierarchy/incomingCalls", answer_incoming_calls},
      {"callHierarchy/outgoingCalls", answer_outgoing_calls},
      {"textDocument/formatting", answer_formatting},
      {"spvflow/graph", answer_graph},
      {"spvflow/blockText", answer_block_text},
      {"spvflow/findId", answer_find_id},
      {"spvflow/source", answer_source},
      {"spvflow/moduleText", answer_module_text},
      {"spvflow/assemble", answer_assemble},
      {"spvflow/environment", answer_environment},
      {"spvflow/shaderFindings", answer_shader_findings},
      {"spvflow/structurize", answer_structurize},
      {"spvflow/instruction", answer_instruction}};
  const auto found = features.find(method);
  return found == features.end() ? nullptr : found->second;
}

Json server_capabilities(const protocol::ClientCapabilities& client, ServerRole role) {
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
    "semanticTokensProvider": {"full": {"delta": true}, "range": true},
    "inlayHintProvider": true,
    "callHierarchyProvider": true,
    "documentFormattingProvider": true
  })");
  capabilities["positionEncoding"] = client.utf8_positions ? "utf-8" : "utf-16";
  capabilities["semanticTokensProvider"]["legend"] = semantic_token_legend();
  capabilities["textDocumentSync"]["change"] = protocol::TextDocumentSyncKind::Incremental;
  if (!client.prepares_renames) capabilities["renameProvider"] = true;
  if (!client.action_literals) {
    capabilities["codeActionProvider"] = true;
    capabilities["executeCommandProvider"]["commands"] = Json::array({apply_edit_command});
  }
  // Editors use only one server for each of these features, so a guest leaves them to the file's own.
  if (role == ServerRole::Guest)
    for (const char* provider :
         {"documentFormatting", "documentSymbol", "foldingRange", "selectionRange", "semanticTokens"})
      capabilities.erase(std::string(provider) + "Provider");
  return capabilities;
}

}  // namespace spvflow
