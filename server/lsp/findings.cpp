// What an editor can show of a document's findings beside the diagnostics themselves.

#include "analysis/query/shader_lines.h"
#include "rules/engine/missing_environment.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

// Null for line 0, which compilers write for code of their own.
Json shader_place(ShaderLines& lines, uint32_t offset) {
  const std::optional<ShaderLine> source = lines.at(offset);
  return source && source->line > 0 ? Json{{"file", source->file}, {"line", source->line - 1}} : Json();
}

}  // namespace

Json answer_environment(View& view, const Json& /*params*/) {
  const Document& document = view.reader.document;
  Json answer{{"environment", nullptr}, {"missing", nullptr}};
  if (view.excluded) return answer;
  if (!lacks_environment(view.linter)) {
    for (const auto& module : document.modules())
      if (const Environment* environment = Target(view.linter.settings().target, module->facts()).environment)
        answer["environment"] = environment->name;
    return answer;
  }
  answer["missing"] = {{"tried", usual_environment}, {"errors", nullptr}};
  if (!is_worth_checking_twice(document)) return answer;
  // On a copy, so that the document's own linter keeps what it knows for the next edit.
  const std::unique_ptr<Document> copy = document.after({});
  Linter linter(*copy, view.linter.settings());
  if (const std::optional<size_t> errors = errors_vulkan_would_add(linter)) answer["missing"]["errors"] = *errors;
  return answer;
}

Json answer_shader_findings(View& view, const Json& /*params*/) {
  constexpr size_t most = 1000;
  const Document& document = view.reader.document;
  ShaderLines lines(document);
  Json found = Json::array();
  for (const Diagnostic& diagnostic : view.linter.diagnostics()) {
    const Json source =
        view.shows(diagnostic) && found.size() < most ? shader_place(lines, diagnostic.range.begin) : Json();
    if (source.is_null()) continue;
    Json notes = Json::array();
    for (const Related& note : diagnostic.related(document))
      notes.push_back({{"message", note.message},
                       {"range", view.range(note.range)},
                       {"source", shader_place(lines, note.range.begin)}});
    found.push_back({{"severity", name_of(diagnostic.severity)},
                     {"rule", diagnostic.rule().name},
                     {"message", diagnostic.message()},
                     {"range", view.range(diagnostic.range)},
                     {"source", source},
                     {"notes", std::move(notes)}});
  }
  return found;
}

}  // namespace spvflow
