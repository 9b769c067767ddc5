// What an editor draws over the text: colours and inlay hints.

#include <algorithm>

#include "analysis/base/cancellation.h"
#include "analysis/query/highlighting.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

constexpr std::array<std::string_view, 8> token_types = {"keyword",   "label",    "type",       "function",
                                                         "parameter", "variable", "enumMember", "number"};

uint32_t token_type(Role role) {
  // Places in `token_types`. A constant is a read-only variable.
  constexpr std::array<uint32_t, 9> by_role = {0, 1, 2, 3, 4, 5, 5, 6, 7};
  return by_role.at(static_cast<size_t>(role));
}

class TokenEncoder {
 public:
  explicit TokenEncoder(View& view) : view_(view) {}

  // Ranges come in order.
  void add(Range range) {
    constexpr uint32_t declaration = 1;
    constexpr uint32_t readonly = 2;
    std::vector<Coloured> words = colours_in(view_.reader, range);
    // A reader may have put neighbouring words in another order.
    const auto place = [&](const Coloured& word) { return view_.reader.document.in_file(word.range).begin; };
    if (!std::ranges::is_sorted(words, {}, place)) std::ranges::sort(words, {}, place);
    for (const Coloured& word : words) {
      const auto [start, end] = view_.range(word.range);
      if (end.line != start.line) continue;
      tokens.push_back({start.line - last_.line, start.character - (start.line == last_.line ? last_.character : 0),
                        end.character - start.character, token_type(word.role),
                        (word.is_definition ? declaration : 0) | (word.role == Role::Constant ? readonly : 0)});
      last_ = start;
    }
  }

  std::vector<SemanticToken> tokens;

 private:
  View& view_;
  protocol::Position last_;
};

bool is_wanted(const Inlay& inlay, const Preferences& preferences) {
  switch (inlay.kind) {
    case Inlay::Kind::Label: return preferences.label_inlays;
    case Inlay::Kind::Divergence: return preferences.divergence_inlays;
    default: return std::ranges::count(preferences.hidden_edge_inlays, inlay.edge) == 0;
  }
}

Json flattened(std::span<const SemanticToken> tokens) {
  Json::array_t numbers;
  numbers.reserve(tokens.size() * SemanticToken().size());
  for (const SemanticToken& token : tokens) numbers.insert(numbers.end(), token.begin(), token.end());
  return numbers;
}

Json delta(std::span<const SemanticToken> before, std::span<const SemanticToken> after) {
  constexpr size_t numbers = SemanticToken().size();
  Json edits = Json::array();
  for (const TokenEdit& edit : token_edits(before, after))
    edits.push_back(
        {{"start", numbers * edit.start}, {"deleteCount", numbers * edit.removed}, {"data", flattened(edit.added)}});
  return edits;
}

}  // namespace

Json semantic_token_legend() {
  return {{"tokenTypes", token_types}, {"tokenModifiers", Json::array({"declaration", "readonly"})}};
}

Json answer_semantic_tokens(View& view, const Json& params) {
  // A chunk at a time, so that the work can be given up.
  const ChunkedText& text = view.text();
  TokenEncoder encoder(view);
  for (size_t chunk = 0; chunk < text.count(); ++chunk) {
    if (is_cancelled()) return nullptr;
    encoder.add({text.start(chunk), text.start(chunk + 1)});
  }
  SentTokens* sent = view.sent_tokens;
  Json answer;
  if (sent && sent->result_id > 0 && params.value("previousResultId", "") == std::to_string(sent->result_id)) {
    answer["edits"] = delta(sent->tokens, encoder.tokens);
  } else {
    answer["data"] = flattened(encoder.tokens);
  }
  if (sent) {
    sent->tokens = std::move(encoder.tokens);
    answer["resultId"] = std::to_string(++sent->result_id);
  }
  return answer;
}

Json answer_range_tokens(View& view, const Json& params) {
  TokenEncoder encoder(view);
  encoder.add(view.read_range(params.at("range")));
  return {{"data", flattened(encoder.tokens)}};
}

Json answer_inlay_hints(View& view, const Json& params) {
  Json all = Json::array();
  for (const Inlay& inlay : inlays_in(view.reader, view.read_range(params.at("range")))) {
    if (!is_wanted(inlay, view.preferences)) continue;
    all.push_back({{"position", view.position_after_word(inlay.offset)}, {"label", inlay.text}, {"paddingLeft", true}});
    if (!inlay.tooltip.empty()) all.back()["tooltip"] = inlay.tooltip;
  }
  return all;
}

}  // namespace spvflow
