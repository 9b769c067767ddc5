// What kind of file a document is, and the assembly that its reader found in it.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/source/excerpt.h"
#include "analysis/syntax/assembler.h"
#include "server/lsp/features.h"

namespace spvflow {
namespace {

// A glslang listing drops detail, so its assembly would have errors that the shader has not.
bool can_be_extracted(const Module& module) {
  return module.facts().has_code && module.facts().fidelity != Fidelity::Approximate;
}

// The one at the offset, else the next, else the last.
const Module* module_to_extract(const Document& document, uint32_t offset) {
  const Module* found = nullptr;
  for (const auto& module : document.modules()) {
    if (!can_be_extracted(*module)) continue;
    found = module.get();
    if (offset < document.text().start(module->last_chunk().index + 1)) break;
  }
  return found;
}

// A reader puts holes at the open ends of a fragment.
std::string_view without_open_ends(std::string_view text) {
  const std::string hole = std::string(unknown_text) + "\n";
  if (text.starts_with(hole)) text.remove_prefix(hole.size());
  while (text.ends_with(hole)) text.remove_suffix(hole.size());
  while (text.ends_with("\n\n")) text.remove_suffix(1);
  return text;
}

Range range_of_module(const ChunkedText& text, const Module& module) {
  return {text.start(module.first_chunk().index), text.start(module.last_chunk().index + 1)};
}

[[noreturn]] void refuse_to_assemble(const std::string& why) {
  throw protocol::RpcError(protocol::ErrorCode::RequestFailed, "This cannot be assembled: " + why + ".");
}

}  // namespace

Json answer_source(View& view, const Json& /*params*/) {
  const Document& document = view.reader.document;
  return {{"hasAssembly", document.has_code()},
          {"whyReadOnly", document.is_editable() ? Json() : Json(document.why_read_only())},
          {"extractable",
           std::ranges::count_if(document.modules(), [](const auto& module) { return can_be_extracted(*module); })}};
}

Json answer_module_text(View& view, const Json& params) {
  const Module* module = module_to_extract(view.reader.document, view.cursor(params));
  if (!module) return nullptr;
  return without_open_ends(view.text().slice(range_of_module(view.text(), *module)));
}

Json answer_assemble(View& view, const Json& params) {
  const Module* module = module_to_extract(view.reader.document, view.cursor(params));
  if (!module) refuse_to_assemble("there is no module here that is written as assembly");
  if (module->facts().fidelity != Fidelity::Exact) refuse_to_assemble("it is only a part of a module");
  const Range range = range_of_module(view.text(), *module);
  const Assembled made = assemble(module->grammar(), view.text().slice(range),
                                  {Target(view.linter.settings().target, module->facts()).version});
  if (!made.refusals.empty()) {
    const Refusal& first = made.refusals.front();
    refuse_to_assemble(
        fmt::format("on line {}, {}", view.position(range.begin + first.range.begin).line + 1, first.message));
  }
  const auto errors = std::ranges::count_if(view.linter.diagnostics(), [&](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Error && &view.reader.document.module_of(diagnostic.section()) == module;
  });
  return {{"words", made.words}, {"errors", errors}};
}

}  // namespace spvflow
