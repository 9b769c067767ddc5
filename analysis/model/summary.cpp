#include "analysis/model/summary.h"

namespace spvflow {
namespace {

// A name or a decoration does not make a function used, unless it exports it.
bool is_mere_mention(Inst inst) {
  if (inst.op() != Op::Decorate) return inst.is(trait::annotation);
  const Decorate decorate{inst};
  return !names(decorate.decoration(), spv::Decoration::LinkageAttributes) ||
         names(decorate.argument(1), spv::LinkageType::Import);
}

}  // namespace

Summary summarize(const Section& section, const Model& model) {
  Summary summary{section.function_id()};
  if (!(section.traits & trait::may_name_function)) return summary;
  for (const Inst inst : section.code) {
    if ((inst.known() && !inst.is(trait::may_name_function)) || inst.is(trait::type | trait::line) ||
        is_mere_mention(inst))
      continue;
    for (const Token& token : inst.operands())
      if (token.kind == TokenKind::Id && model.definition(token.id()).op() == Op::Function)
        summary.functions_named.push_back(token.id());
  }
  return summary;
}

}  // namespace spvflow
