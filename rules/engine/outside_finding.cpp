#include "rules/engine/outside_finding.h"

namespace spvflow {
namespace {

std::vector<Inst> with_opcode(const Section& section, Op op) {
  std::vector<Inst> found;
  for (const Inst inst : section.code)
    if (inst.op() == op) found.push_back(inst);
  return found;
}

}  // namespace

OutsideFinding::OutsideFinding(const Document& document, size_t module, Inst inst, std::string text)
    : message(std::move(text)), module_(module) {
  remember(*document.modules()[module], inst);
}

void OutsideFinding::remember(const Module& module, Inst inst) {
  const auto spelling = [&](Id id) { return id ? module.ids.name(id).substr(1) : ""; };
  const Section& section = *inst.chunk().section;
  const std::vector<Inst> alike = with_opcode(section, inst.op());
  function_ = spelling(section.function_id());
  result_ = spelling(inst.result());
  op_ = inst.op();
  text_ = inst.span().text();
  position_ = static_cast<size_t>(std::ranges::find(alike, inst) - alike.begin());
  count_ = alike.size();
}

Inst OutsideFinding::follow(const Document& document) {
  if (module_ >= document.modules().size()) return {};
  const Module& module = *document.modules()[module_];
  const auto defining = [&](const std::string& spelling) {
    const Definition& definition = module.definition(spelling.empty() ? Id() : module.ids.find(spelling));
    return definition ? definition.inst() : Inst();
  };
  if (const Inst inst = defining(result_)) return inst;
  const Inst header = defining(function_);
  if (!header && !function_.empty()) return {};
  const std::vector<Inst> alike = with_opcode(header ? *header.chunk().section : *module.sections().front(), op_);
  // The nearest with the same text or, if none has come or gone, the one in its place, which is being edited.
  Inst found = alike.size() == count_ && position_ < count_ ? alike[position_] : Inst();
  size_t nearest = SIZE_MAX;
  for (size_t i = 0; i < alike.size(); ++i) {
    const size_t distance = std::max(i, position_) - std::min(i, position_);
    if (distance >= nearest || alike[i].span().text() != text_) continue;
    nearest = distance;
    found = alike[i];
  }
  if (found) remember(module, found);
  return found;
}

}  // namespace spvflow
