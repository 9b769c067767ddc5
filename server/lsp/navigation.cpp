#include "analysis/query/navigation.h"
#include "analysis/query/operands.h"
#include "analysis/query/outline.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

Json locations(View& view, const std::vector<Range>& ranges) {
  if (ranges.empty()) return nullptr;
  Json all;
  for (const Range range : ranges) all.push_back(view.location(range));
  return all;
}

Json call_item(View& view, const Section& function) {
  const Model model = view.reader.model_at(function.first());
  return {{"name", model.name(function.function_id())},
          {"kind", protocol::SymbolKind::Function},
          {"detail", describe_type(model, FunctionHeader{function.first()}.function_type().id())},
          {"uri", view.uri},
          {"selectionRange", view.range(view.reader.range(head_span(function.first())))},
          {"range", view.range(view.reader.range(function.first(), function.previous({})))}};
}

enum class CallDirection : uint8_t { Incoming, Outgoing };

Json calls(View& view, const Json& params, CallDirection direction) {
  const bool incoming = direction == CallDirection::Incoming;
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

}  // namespace

Json answer_definition(View& view, const Json& params) {
  return locations(view, definitions_at(view.reader, view.cursor(params)));
}
Json answer_type_definition(View& view, const Json& params) {
  return locations(view, type_definitions_at(view.reader, view.cursor(params)));
}

Json answer_references(View& view, const Json& params) {
  const bool with_definition = protocol::member_or(params, "/context/includeDeclaration", true);
  Json all = Json::array();
  for (const Occurrence& occurrence : occurrences_at(view.reader, view.cursor(params)))
    if (with_definition || !occurrence.is_definition) all.push_back(view.location(occurrence.range));
  return all;
}

Json answer_highlights(View& view, const Json& params) {
  Json all = Json::array();
  for (const Occurrence& occurrence : highlights_at(view.reader, view.cursor(params)))
    all.push_back({{"range", view.range(occurrence.range)},
                   {"kind", occurrence.is_definition ? protocol::DocumentHighlightKind::Write
                                                     : protocol::DocumentHighlightKind::Read}});
  return all;
}

Json answer_prepare_rename(View& view, const Json& params) {
  const CursorContext cursor = view.reader.cursor_at(view.cursor(params));
  if (!cursor.id() || !view.reader.document.is_editable()) return nullptr;
  return {{"range", view.range(view.reader.range(cursor.token->span()))},
          {"placeholder", cursor.module->ids().name(cursor.id())}};
}

Json answer_rename(View& view, const Json& params) {
  const Renaming renaming = rename_at(view.reader, view.cursor(params), params.at("newName").get<std::string>());
  if (!renaming.refusal.empty()) throw protocol::RpcError(protocol::ErrorCode::RequestFailed, renaming.refusal);
  const std::optional<std::vector<Edit>> edits = view.reader.document.file_edits(renaming.edits);
  if (!edits)
    throw protocol::RpcError(protocol::ErrorCode::RequestFailed,
                             "this is only a piece of a module, and the other pieces may use that id");
  return view.workspace_edit(*edits);
}

Json answer_prepare_calls(View& view, const Json& params) {
  const Section* function = function_at(view.reader, view.cursor(params));
  return function ? Json::array({call_item(view, *function)}) : Json();
}

Json answer_incoming_calls(View& view, const Json& params) { return calls(view, params, CallDirection::Incoming); }
Json answer_outgoing_calls(View& view, const Json& params) { return calls(view, params, CallDirection::Outgoing); }

Json answer_instruction(View& view, const Json& params) {
  const Document& document = view.reader.document;
  const Module* module = &document.module_of(document.section_at(view.cursor(params)));
  // A title above the first header belongs with the module below it.
  if (module == document.modules().front().get() && !module->facts().has_code && document.modules().size() > 1)
    module = document.modules()[1].get();
  const Inst inst = instruction_numbered(*module, params.at("number").get<size_t>());
  return inst ? Json(view.range(view.reader.range(inst))) : Json();
}

}  // namespace spvflow
