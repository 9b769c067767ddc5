#include "analysis/query/completion.h"

#include <fmt/format.h>

#include "analysis/query/operands.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

protocol::CompletionItemKind completion_kind(const View& view, Role role) {
  using enum protocol::CompletionItemKind;
  constexpr std::array by_role = {Keyword, Reference, Class, Function, Variable, Variable, Constant, EnumMember, Value};
  const protocol::CompletionItemKind kind = by_role.at(static_cast<size_t>(role));
  return kind <= Reference || view.client.later_completion_kinds ? kind : Value;
}

// In a C literal, the quotes of a string need escapes.
std::string as_written(const View& view, Range word, const std::string& text) {
  const auto edits = text.starts_with('"') ? view.reader.document.file_edits({{word, text}}) : std::nullopt;
  return edits && edits->size() == 1 ? edits->front().text : text;
}

// Empty if the opcode needs no operand.
std::string placeholders_of(const Grammar& grammar, const Suggestion& opcode, std::string_view quote) {
  std::string snippet;
  int stop = 0;
  for (const OperandSpec& spec : opcode.operands) {
    if (spec.quantifier != Quantifier::One) break;
    std::string placeholder(is_enumerant(spec.kind) && grammar.kind(spec.kind).is_mask ? "None" : spec.name);
    std::erase_if(placeholder, [](char c) { return !is_id_character(c); });
    if (is_id(spec.kind)) placeholder.insert(0, "%");
    snippet += fmt::format(" {0}${{{1}:{2}}}{0}", spec.kind == WordKind::String ? quote : "", ++stop, placeholder);
  }
  return snippet;
}

}  // namespace

Json answer_completion(View& view, const Json& params) {
  const Completion found = complete_at(view.reader, view.cursor(params));
  const protocol::Range word = view.range(found.word);
  // An instruction that has its operands already is only being renamed.
  const char after = view.text().at(found.word.end);
  const bool with_operands = view.client.snippets && after != ' ' && after != '\t';
  // A snippet escapes the backslash in its turn.
  const std::string_view quote = as_written(view, found.word, R"("")").starts_with('\\') ? R"(\\")" : R"(")";
  Json items = Json::array();
  for (const Suggestion& suggestion : found.suggestions) {
    const std::string placeholders =
        with_operands ? placeholders_of(view.reader.document.hint().grammar(), suggestion, quote) : "";
    items.push_back(
        {{"label", suggestion.text},
         {"kind", completion_kind(view, suggestion.role)},
         {"detail", suggestion.detail},
         {"sortText", fmt::format("{:04}", items.size())},
         {"insertTextFormat",
          placeholders.empty() ? protocol::InsertTextFormat::PlainText : protocol::InsertTextFormat::Snippet},
         {"textEdit", protocol::TextEdit{word, as_written(view, found.word, suggestion.text) + placeholders}}});
  }
  return {{"isIncomplete", found.is_incomplete}, {"items", std::move(items)}};
}

Json answer_signature_help(View& view, const Json& params) {
  const std::optional<SignatureHelp> found = signature_help_at(view.reader, view.cursor(params));
  if (!found) return nullptr;
  Json signature{{"label", found->label},
                 {"parameters", Json::array()},
                 {"documentation", fmt::format("{}", fmt::join(found->notes, "\n"))}};
  for (const std::string& parameter : found->parameters) signature["parameters"].push_back({{"label", parameter}});
  return {
      {"signatures", Json::array({std::move(signature)})}, {"activeSignature", 0}, {"activeParameter", found->active}};
}

}  // namespace spvflow
