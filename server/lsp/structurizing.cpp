#include "server/lsp/structurizing.h"

#include <algorithm>

#include "analysis/flow/violations.h"
#include "protocol/stand_ins.h"

namespace spvflow {
namespace {

Document read_as_shaders(const View& view) {
  FileHint hint = view.hint;
  hint.expects_shaders = true;
  return {view.reader.document.file().whole(), std::move(hint)};
}

// The structurizer passes over a kernel's functions in silence, which must not read as "structured already".
void remark_on_kernels(const Document& document, Json& remarks) {
  for (const auto& module : document.modules())
    for (const auto& section : module->sections()) {
      if (module->facts().shader || !section->is_function()) continue;
      const Function function(*module, *section);
      if (function.size() == 0 || find_violations(function.flow(), FlowRules::Structured).empty()) continue;
      remarks.push_back(
          {{"message", function.name() + " is left as it is: only the Shader capability asks for structure"},
           {"refused", true}});
    }
}

}  // namespace

Structurized structurize_function(View& view, uint32_t offset) {
  const Document& document = view.reader.document;
  const Section& function = document.section_at(offset);
  const Facts& facts = document.module_of(function).facts();
  if (facts.shader || facts.fidelity != Fidelity::Partial) return structurize(view.linter, function);
  Document shaders = read_as_shaders(view);
  Linter linter(shaders, view.linter.settings());
  return structurize(linter, shaders.section_at(offset));
}

Json answer_structurize(View& view, const Json& /*params*/) {
  const Document shaders = read_as_shaders(view);
  const Structurized made = structurize(shaders, view.linter.settings());
  const std::vector<protocol::TextEdit> edits = view.edits(made.fixed.edits);
  if (std::ranges::any_of(edits, protocol::has_stand_in, &protocol::TextEdit::new_text))
    throw protocol::RpcError(protocol::ErrorCode::RequestFailed, "this would rewrite text that is not valid Unicode");
  Json remarks = Json::array();
  for (const Structurized::Remark& remark : made.remarks)
    remarks.push_back({{"message", remark.text}, {"refused", remark.is_refusal}});
  remark_on_kernels(shaders, remarks);
  return {{"edits", edits}, {"functions", made.fixed.count}, {"remarks", std::move(remarks)}};
}

}  // namespace spvflow
