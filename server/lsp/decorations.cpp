// What an editor draws over the text: colours and inlay hints.

#include <algorithm>

#include "analysis/query/decorations.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

constexpr std::array<std::string_view, 8> token_types = {"keyword",   "label",    "type",       "function",
                                                         "parameter", "variable", "enumMember", "number"};

std::string_view token_type(Role role) {
  // A constant is a read-only variable.
  constexpr std::array by_role = {"keyword",  "label",    "type",       "function", "parameter",
                                  "variable", "variable", "enumMember", "number"};
  return by_role.at(static_cast<size_t>(role));
}

}  // namespace

Json semantic_token_legend() {
  return {{"tokenTypes", token_types}, {"tokenModifiers", Json::array({"declaration", "readonly"})}};
}

Json answer_semantic_tokens(View& view, const Json& params) {
  constexpr uint32_t declaration = 1;
  constexpr uint32_t readonly = 2;
  std::vector<uint32_t> data;
  protocol::Position last;
  std::vector<Coloured> words = colours_in(
      view.reader, params.contains("range") ? view.read_range(params["range"]) : Range{0, view.text().size()});
  // A reader may have put neighbouring words in another order.
  const auto place = [&](const Coloured& word) { return view.reader.document.in_file(word.range).begin; };
  if (!std::ranges::is_sorted(words, {}, place)) std::ranges::sort(words, {}, place);
  for (const Coloured& word : words) {
    const auto [start, end] = view.range(word.range);
    if (end.line != start.line) continue;
    const auto* type = std::ranges::find(token_types, token_type(word.role));
    data.insert(data.end(), {start.line - last.line, start.character - (start.line == last.line ? last.character : 0),
                             end.character - start.character, static_cast<uint32_t>(type - token_types.begin()),
                             (word.is_definition ? declaration : 0) | (word.role == Role::Constant ? readonly : 0)});
    last = start;
  }
  Json tokens;
  tokens["data"] = data;
  return tokens;
}

Json answer_inlay_hints(View& view, const Json& params) {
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

}  // namespace spvflow
