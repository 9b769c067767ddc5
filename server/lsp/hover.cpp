#include "analysis/query/hover.h"

#include <fmt/format.h>

#include "server/lsp/features.h"

namespace spvflow {
namespace {

// Ids become links to their definitions, and nothing else is read as Markdown.
std::string markdown_line(View& view, const Module& module, std::string_view line) {
  std::string target;
  for (const char c : view.uri)
    target += c <= ' ' || c > '~' || std::string_view("()<>\\").find(c) != std::string_view::npos
                  ? protocol::uri_encoded({&c, 1})
                  : std::string(1, c);
  std::string text;
  for (size_t i = 0; i < line.size();) {
    size_t end = i + 1;
    while (line[i] == '%' && end < line.size() && IdTable::is_valid(line.substr(end, 1))) ++end;
    const std::string_view word = line.substr(i, end - i);
    if (const Definition& definition = module.definition(word.size() > 1 ? module.ids().find(word.substr(1)) : Id())) {
      const protocol::Position at = view.position(view.reader.range(head_span(definition.inst())).begin);
      text += fmt::format("[`{}`]({}#L{},{})", word, target, at.line + 1, at.character + 1);
    } else if (word.size() > 1) {
      text += fmt::format("`{}`", word);
    } else {
      text.append(word.find_first_of("\\`*_[]<>&#~|") == 0 ? "\\" : "").append(word);
    }
    i = end;
  }
  return text;
}

std::string fenced(const std::string& code) {
  std::string fence = "```";
  while (code.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}spirv\n{1}\n{0}", fence, code);
}

}  // namespace

Json answer_hover(View& view, const Json& params) {
  std::optional<Hover> hover = hover_at(view.reader, view.cursor(params));
  if (!hover) return nullptr;
  const bool markdown = view.client.markdown_hover;
  std::vector<std::string> parts;
  if (!hover->code.empty()) parts.push_back(markdown ? fenced(hover->code) : hover->code);
  for (const std::string& line : hover->lines)
    parts.push_back(markdown ? markdown_line(view, *hover->module, line) : line);
  return {{"contents",
           {{"kind", markdown ? "markdown" : "plaintext"},
            {"value", fmt::format("{}", fmt::join(parts, markdown ? "\n\n" : "\n"))}}},
          {"range", view.range(hover->range)}};
}

}  // namespace spvflow
