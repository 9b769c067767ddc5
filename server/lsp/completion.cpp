#include "analysis/query/completion.h"

#include <fmt/format.h>

#include "analysis/query/operands.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

protocol::CompletionItemKind completion_kind(Role role) {
  using enum protocol::CompletionItemKind;
  constexpr std::array by_role = {Keyword, Reference, Class, Function, Variable, Variable, Constant, EnumMember, Value};
  return by_role.at(static_cast<size_t>(role));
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

// In a C literal, the quotes of a string need escapes.
std::string as_written(const View& view, Range word, const std::string& text) {
  const auto edits = text.starts_with('"') ? view.reader.document.file_edits({{word, text}}) : std::nullopt;
  return edits && edits->size() == 1 ? edits->front().text : text;
}

}  // namespace

Json answer_completion(View& view, const Json& params) {
  const Completion found = complete_at(view.reader, view.cursor(params));
  const protocol::Range word = view.range(found.word);
  // An instruction that has its operands already is only being renamed.
  const char after = view.text().at(found.word.end);
  const bool with_operands = view.client.snippets && after != ' ' && after != '\t';
  Json items = Json::array();
  for (const Suggestion& suggestion : found.suggestions) {
    const bool snippet = with_operands && suggestion.role == Role::Opcode;
    items.push_back(
        {{"label", suggestion.text},
         {"kind", completion_kind(suggestion.role)},
         {"detail", suggestion.detail},
         {"sortText", fmt::format("{:04}", items.size())},
         {"insertTextFormat", snippet ? protocol::InsertTextFormat::Snippet : protocol::InsertTextFormat::PlainText},
         {"textEdit",
          protocol::TextEdit{word, snippet ? snippet_of(suggestion) : as_written(view, found.word, suggestion.text)}}});
  }
  return {{"isIncomplete", found.is_cut_short}, {"items", std::move(items)}};
}

Json answer_signature_help(View& view, const Json& params) {
  const std::optional<CallSignature> found = signature_at(view.reader, view.cursor(params));
  if (!found) return nullptr;
  Json signature{{"label", found->label},
                 {"parameters", Json::array()},
                 {"documentation", fmt::format("{}", fmt::join(found->notes, "\n"))}};
  for (const std::string& parameter : found->parameters) signature["parameters"].push_back({{"label", parameter}});
  return {
      {"signatures", Json::array({std::move(signature)})}, {"activeSignature", 0}, {"activeParameter", found->active}};
}

}  // namespace spvflow
