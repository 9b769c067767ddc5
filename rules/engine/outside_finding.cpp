#include "rules/engine/outside_finding.h"

#include <tuple>

namespace spvflow {
namespace {

std::vector<Inst> with_opcode(const Section& section, Op op) {
  std::vector<Inst> found;
  for (const Inst inst : section.code)
    if (inst.op() == op) found.push_back(inst);
  return found;
}

// Without the comments around it, which may go to a neighbour.
std::string code_of(const Document& document, const Module& module) {
  const Inst first = module.sections().front()->first();
  const Inst last = module.sections().back()->previous({});
  if (!first || !last) return "";
  return document.text().slice({document.range(Span(first)).begin, document.range(Span(last)).end});
}

size_t gap_between(size_t a, size_t b) { return std::max(a, b) - std::min(a, b); }

}  // namespace

OutsideFinding::OutsideFinding(const Document& document, size_t module, Inst inst, std::string text)
    : message(std::move(text)), module_(module) {
  remember(*document.modules()[module], inst);
  remember_module(document);
}

void OutsideFinding::remember_module(const Document& document) {
  const std::string code = code_of(document, *document.modules()[module_]);
  modules_ = document.modules().size();
  module_bytes_ = code.size();
  module_hash_ = std::hash<std::string>()(code);
}

// Its module is the one whose code is the same. An edit that adds a module may also have cut it out of that code, and
// then it is the nearest in size of those that have the instruction.
bool OutsideFinding::find_module(const Document& document) {
  const auto& modules = document.modules();
  const bool one_was_added = modules_ > 0 && modules.size() > modules_;
  std::optional<std::tuple<bool, size_t, size_t, size_t>> best;
  for (size_t i = 0; i < modules.size(); ++i) {
    const std::string code = code_of(document, *modules[i]);
    const bool differs = std::hash<std::string>()(code) != module_hash_;
    if (differs) {
      const Inst inst = one_was_added ? find_in(*modules[i]) : Inst();
      if (!inst || Span(inst).text() != text_) continue;
    }
    const std::tuple unlikeness(differs, gap_between(code.size(), module_bytes_), gap_between(i, module_), i);
    if (!best || unlikeness < *best) best = unlikeness;
  }
  if (best) module_ = std::get<3>(*best);
  modules_ = best ? modules.size() : 0;
  return best.has_value();
}

void OutsideFinding::remember(const Module& module, Inst inst) {
  const auto spelling = [&](Id id) { return id ? module.ids().name(id).substr(1) : ""; };
  const Section& section = inst.section();
  const std::vector<Inst> alike = with_opcode(section, inst.op());
  function_ = spelling(section.function_id());
  result_ = spelling(inst.result());
  op_ = inst.op();
  text_ = Span(inst).text();
  position_ = static_cast<size_t>(std::ranges::find(alike, inst) - alike.begin());
  count_ = alike.size();
}

Inst OutsideFinding::follow(const Document& document) {
  if (document.modules().size() != modules_ && !find_module(document)) return {};
  const Module& module = *document.modules()[module_];
  const Inst found = find_in(module);
  if (found) remember(module, found);
  remember_module(document);
  return found;
}

Inst OutsideFinding::find_in(const Module& module) const {
  const auto defining = [&](const std::string& spelling) {
    const Definition& definition = module.definition(spelling.empty() ? Id() : module.ids().find(spelling));
    return definition ? definition.inst() : Inst();
  };
  if (const Inst inst = defining(result_)) return inst;
  const Inst header = defining(function_);
  if (!header && !function_.empty()) return {};
  const std::vector<Inst> alike = with_opcode(header ? header.section() : *module.sections().front(), op_);
  // The nearest with the same text or, if none has come or gone, the one in its place, which is being edited.
  Inst found = alike.size() == count_ && position_ < count_ ? alike[position_] : Inst();
  size_t nearest = SIZE_MAX;
  for (size_t i = 0; i < alike.size(); ++i) {
    const size_t distance = gap_between(i, position_);
    if (distance >= nearest || Span(alike[i]).text() != text_) continue;
    nearest = distance;
    found = alike[i];
  }
  return found;
}

}  // namespace spvflow
