#include "server/lsp/features.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/query/completion.h"
#include "analysis/query/format.h"
#include "analysis/query/navigation.h"
#include "analysis/query/operands.h"
#include "analysis/query/outline.h"

namespace spvflow {
namespace {

using protocol::ErrorCode;
using protocol::RpcError;

struct RoleCodes {
  std::string_view token_type;
  int completion_kind;
};

// By Role. A constant is a read-only variable.
constexpr std::array<RoleCodes, 9> role_codes = {{{"keyword", 14},
                                                  {"label", 18},
                                                  {"type", 7},
                                                  {"function", 3},
                                                  {"parameter", 6},
                                                  {"variable", 6},
                                                  {"variable", 21},
                                                  {"enumMember", 20},
                                                  {"number", 12}}};
constexpr std::array<std::string_view, 8> token_types = {"keyword",   "label",    "type",       "function",
                                                         "parameter", "variable", "enumMember", "number"};
constexpr int function_symbol = 12;

Json locations(View& view, const std::vector<Range>& ranges) {
  if (ranges.empty()) return nullptr;
  Json all;
  for (const Range range : ranges) all.push_back(view.location(range));
  return all;
}

Json definition(View& view, const Json& params) {
  return locations(view, definitions_at(view.reader, view.cursor(params)));
}
Json type_definition(View& view, const Json& params) {
  return locations(view, type_definitions_at(view.reader, view.cursor(params)));
}

Json references(View& view, const Json& params) {
  const bool with_definition = protocol::member_or(params, "/context/includeDeclaration", true);
  Json all = Json::array();
  for (const Occurrence& occurrence : occurrences_at(view.reader, view.cursor(params)))
    if (with_definition || !occurrence.is_definition) all.push_back(view.location(occurrence.range));
  return all;
}

Json highlights(View& view, const Json& params) {
  Json all = Json::array();
  for (const Occurrence& occurrence : highlights_at(view.reader, view.cursor(params)))
    all.push_back({{"range", view.range(occurrence.range)}, {"kind", occurrence.is_definition ? 3 : 2}});
  return all;
}

Json prepare_rename(View& view, const Json& params) {
  const Spot spot = view.reader.spot(view.cursor(params));
  if (!spot.id() || spot.module().is_listing()) return nullptr;
  return {{"range", view.range(view.reader.range(spot.inst.span(*spot.token)))},
          {"placeholder", spot.module().ids.name(spot.id())}};
}

Json rename_id(View& view, const Json& params) {
  const Renaming renaming = rename_at(view.reader, view.cursor(params), params.at("newName").get<std::string>());
  if (!renaming.refusal.empty()) throw RpcError(ErrorCode::RequestFailed, renaming.refusal);
  return view.workspace_edit(renaming.edits);
}

std::vector<Region> whole_outline(View& view) {
  std::vector<Region> regions;
  for (const Section* section : view.reader.sections({0, view.text().size()}))
    std::ranges::move(outline_of(view.reader, *section), std::back_inserter(regions));
  return regions;
}

Json symbols(View& view, const Json& /*params*/) {
  constexpr std::array<int, 3> kinds = {function_symbol, 3, 20};
  Json all = Json::array();
  std::vector<Json*> open;
  std::vector<Region> regions = whole_outline(view);
  // An editor stalls on a larger outline, so blocks give way first, and then constructs.
  constexpr size_t most_symbols = 10'000;
  for (const Region::Kind kind : {Region::Kind::Block, Region::Kind::Construct})
    if (regions.size() > most_symbols)
      std::erase_if(regions, [&](const Region& region) { return region.kind == kind; });
  for (const Region& region : regions) {
    open.resize(region.depth);
    Json symbol{{"name", region.name}, {"kind", kinds.at(static_cast<size_t>(region.kind))}};
    if (view.client.nested_symbols) {
      symbol["detail"] = region.detail;
      symbol["selectionRange"] = view.range(region.name_range);
      symbol["range"] = view.range(region.range);
    } else {
      symbol["location"] = view.location(region.range);
    }
    Json& siblings = open.empty() || !view.client.nested_symbols ? all : (*open.back())["children"];
    open.push_back(&siblings.emplace_back(std::move(symbol)));
  }
  return all;
}

Json folding_ranges(View& view, const Json& /*params*/) {
  struct Fold {
    uint32_t depth;
    uint32_t first;
    uint32_t last;
  };
  std::vector<Fold> folds;
  // Editors keep one range for a line, and the construct's is the one wanted.
  for (const Region& region : whole_outline(view))
    if (const Fold fold{region.depth, view.text().line_at(region.range.begin), view.text().line_at(region.range.end)};
        fold.first < fold.last && (folds.empty() || folds.back().first != fold.first))
      folds.push_back(fold);
  if (folds.size() > view.client.folding_limit) {
    std::ranges::stable_sort(folds, {}, &Fold::depth);
    folds.resize(view.client.folding_limit);
  }
  Json all = Json::array();
  for (const Fold& fold : folds) all.push_back({{"startLine", fold.first}, {"endLine", fold.last}});
  return all;
}

Json selection_ranges(View& view, const Json& params) {
  Json all = Json::array();
  for (const Json& position : params.at("positions").get_ref<const Json::array_t&>()) {
    Json* link = &all.emplace_back();
    for (const Range range : selection_ranges_at(view.reader, view.offset(position))) {
      if (!link->is_null()) link = &(*link)["parent"];
      (*link)["range"] = view.range(range);
    }
  }
  return all;
}

std::string snippet_of(const Suggestion& opcode) {
  std::string snippet = opcode.text;
  int stop = 0;
  for (const OperandSpec& spec : opcode.operands) {
    if (spec.quantifier != Quantifier::One) break;
    std::string placeholder(spec.name);
    std::erase_if(placeholder, [](char c) { return !IdTable::is_valid({&c, 1}); });
    if (spec.category <= Category::Id) placeholder.insert(0, "%");
    snippet += fmt::format(" ${{{}:{}}}", ++stop, spec.category == Category::Mask ? "None" : placeholder);
  }
  return snippet;
}

Json completion(View& view, const Json& params) {
  const Completion found = complete_at(view.reader, view.cursor(params));
  const Json word = view.range(found.word);
  // An instruction that has its operands already is only being renamed.
  const char after = view.text().at(found.word.end);
  const bool with_operands = view.client.snippets && after != ' ' && after != '\t';
  Json items = Json::array();
  for (const Suggestion& suggestion : found.suggestions) {
    const bool snippet = with_operands && suggestion.role == Role::Opcode;
    items.push_back({{"label", suggestion.text},
                     {"kind", role_codes.at(static_cast<size_t>(suggestion.role)).completion_kind},
                     {"detail", suggestion.detail},
                     {"sortText", fmt::format("{:04}", items.size())},
                     {"insertTextFormat", snippet ? 2 : 1},
                     {"textEdit", {{"range", word}, {"newText", snippet ? snippet_of(suggestion) : suggestion.text}}}});
  }
  return {{"isIncomplete", found.is_cut_short}, {"items", std::move(items)}};
}

Json signature_help(View& view, const Json& params) {
  const std::optional<CallSignature> found = signature_at(view.reader, view.cursor(params));
  if (!found) return nullptr;
  Json signature{{"label", found->label},
                 {"parameters", Json::array()},
                 {"documentation", fmt::format("{}", fmt::join(found->notes, "\n"))}};
  for (const std::string& parameter : found->parameters) signature["parameters"].push_back({{"label", parameter}});
  return {
      {"signatures", Json::array({std::move(signature)})}, {"activeSignature", 0}, {"activeParameter", found->active}};
}

Json semantic_tokens(View& view, const Json& params) {
  constexpr uint32_t declaration = 1;
  constexpr uint32_t readonly = 2;
  std::vector<uint32_t> data;
  protocol::Position last;
  for (const Coloured& word : colours_in(
           view.reader, params.contains("range") ? view.read_range(params["range"]) : Range{0, view.text().size()})) {
    const protocol::Position start = view.position(word.range.begin);
    const protocol::Position end = view.position(word.range.end);
    if (end.line != start.line) continue;
    const auto* type = std::ranges::find(token_types, role_codes.at(static_cast<size_t>(word.role)).token_type);
    data.insert(data.end(), {start.line - last.line, start.character - (start.line == last.line ? last.character : 0),
                             end.character - start.character, static_cast<uint32_t>(type - token_types.begin()),
                             (word.is_definition ? declaration : 0) | (word.role == Role::Constant ? readonly : 0)});
    last = start;
  }
  Json tokens;
  tokens["data"] = data;
  return tokens;
}

Json inlay_hints(View& view, const Json& params) {
  Json all = Json::array();
  for (const Inlay& inlay : inlays_in(view.reader, view.read_range(params.at("range")))) {
    if (inlay.edge ? std::ranges::count(view.preferences.hidden_edge_inlays, *inlay.edge) > 0
                   : !view.preferences.label_inlays)
      continue;
    all.push_back({{"position", view.position(inlay.offset)}, {"label", inlay.text}, {"paddingLeft", true}});
    if (!inlay.tooltip.empty()) all.back()["tooltip"] = inlay.tooltip;
  }
  return all;
}

Json call_item(View& view, const Section& function) {
  return {{"name", function.module.ids.name(function.function_id())},
          {"kind", function_symbol},
          {"detail", describe_type(function.module, function.first().id(2))},
          {"uri", view.uri},
          {"selectionRange", view.range(view.reader.range(function.first().head_span()))},
          {"range", view.range(view.reader.range(function.first(), function.previous({})))}};
}

Json prepare_calls(View& view, const Json& params) {
  const Section* function = function_at(view.reader, view.cursor(params));
  return function ? Json::array({call_item(view, *function)}) : Json();
}

template <bool incoming>
Json calls(View& view, const Json& params) {
  Json all = Json::array();
  const Section* function = function_at(view.reader, view.read_range(params.at("item").at("selectionRange")).begin);
  if (!function) return all;
  for (const Calls& found : incoming ? calls_to(view.reader, *function) : calls_from(view.reader, *function)) {
    Json& entry = all.emplace_back();
    entry[incoming ? "from" : "to"] = call_item(view, *found.function);
    for (const Range site : found.sites) entry["fromRanges"].push_back(view.range(site));
  }
  return all;
}

Json formatting(View& view, const Json& /*params*/) {
  return view.edits(format_edits(view.reader, view.preferences.nested_indent));
}

Json instruction(View& view, const Json& params) {
  const Document& document = view.reader.document;
  const Module* module = &document.section_at(view.cursor(params)).module;
  // A title above the first header belongs with the module below it.
  if (module == document.modules().front().get() && !module->facts().has_code && document.modules().size() > 1)
    module = document.modules()[1].get();
  const Inst inst = instruction_numbered(*module, params.at("number").get<size_t>());
  return inst ? view.range(view.reader.range(inst.span())) : Json();
}

}  // namespace

Feature find_feature(std::string_view method) {
  static const std::map<std::string_view, Feature> features = {{"textDocument/hover", answer_hover},
                                                               {"textDocument/codeAction", answer_code_actions},
                                                               {"codeAction/resolve", answer_resolve_code_action},
                                                               {"textDocument/definition", definition},
                                                               {"textDocument/typeDefinition", type_definition},
                                                               {"textDocument/references", references},
                                                               {"textDocument/documentHighlight", highlights},
                                                               {"textDocument/prepareRename", prepare_rename},
                                                               {"textDocument/rename", rename_id},
                                                               {"textDocument/documentSymbol", symbols},
                                                               {"textDocument/foldingRange", folding_ranges},
                                                               {"textDocument/selectionRange", selection_ranges},
                                                               {"textDocument/completion", completion},
                                                               {"textDocument/signatureHelp", signature_help},
                                                               {"textDocument/semanticTokens/full", semantic_tokens},
                                                               {"textDocument/semanticTokens/range", semantic_tokens},
                                                               {"textDocument/inlayHint", inlay_hints},
                                                               {"textDocument/prepareCallHierarchy", prepare_calls},
                                                               {"callHierarchy/incomingCalls", calls<true>},
                                                               {"callHierarchy/outgoingCalls", calls<false>},
                                                               {"textDocument/formatting", formatting},
                                                               {"spvflow/graph", answer_graph},
                                                               {"spvflow/instruction", instruction}};
  const auto found = features.find(method);
  return found == features.end() ? nullptr : found->second;
}

Json server_capabilities(const protocol::ClientCapabilities& client) {
  Json capabilities = Json::parse(R"({
    "textDocumentSync": {"openClose": true, "change": 2, "save": true},
    "hoverProvider": true,
    "codeActionProvider": {"codeActionKinds": ["quickfix", "source.fixAll"], "resolveProvider": true},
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
    "semanticTokensProvider": {"legend": {"tokenModifiers": ["declaration", "readonly"]}, "full": true, "range": true},
    "inlayHintProvider": true,
    "callHierarchyProvider": true,
    "documentFormattingProvider": true
  })");
  capabilities["positionEncoding"] = client.utf8_positions ? "utf-8" : "utf-16";
  capabilities["semanticTokensProvider"]["legend"]["tokenTypes"] = token_types;
  return capabilities;
}

}  // namespace spvflow
