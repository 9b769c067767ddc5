#include "analysis/rewrite/additions.h"

#include <fmt/format.h>

namespace spvflow {
namespace {

std::string_view suffix_for(Draft::Purpose purpose) {
  switch (purpose) {
    case Draft::Purpose::Break: return "_break";
    case Draft::Purpose::Continue: return "_latch";
    case Draft::Purpose::Header: return "_loop";
    case Draft::Purpose::Body: return "_branch";
    case Draft::Purpose::Case: return "_case";
    case Draft::Purpose::Choice: return "_choice";
    default: return "_merge";
  }
}

}  // namespace

Additions::Additions(const Draft& draft, Patch& patch) : draft_(draft), patch_(patch) {
  const Function& function = patch.function();
  for (const auto& [block, state] : draft.states()) {
    if (draft.is_new(block))
      code_[block].label = patch.fresh_id(function.name(state.subject).append(suffix_for(state.purpose)),
                                          function.block(state.subject).label.result());
    for (const Draft::Jump& jump : state.jumps)
      if (std::vector<BlockId>* sources = draft.is_new(jump.target) ? &sources_[jump.target] : nullptr;
          sources && (sources->empty() || sources->back() != block))
        sources->push_back(block);
  }
}

std::string Additions::label(BlockId block) const {
  return draft_.is_new(block) ? code_.at(block).label : patch_.function().name(block);
}

std::span<const BlockId> Additions::sources(BlockId block) const {
  const auto found = sources_.find(block);
  return found == sources_.end() ? std::span<const BlockId>() : found->second;
}

bool Additions::is_global(const std::string& value) const {
  const Module& module = patch_.editor().module();
  const Definition& definition = module.definition(module.ids().find(std::string_view(value).substr(1)));
  return constants_.contains(value) || (definition && !definition.block);
}

std::string Additions::join(BlockId block, const std::string& type, std::span<const Arrival> arrivals,
                            const std::string& hint, Id like) {
  std::set<std::string_view> values;
  for (const Arrival& arrival : arrivals) values.insert(arrival.value);
  const bool has_gaps = values.erase("") > 0;
  if (values.empty()) return "";
  if (std::string only(*values.begin()); values.size() == 1 && (!has_gaps || is_global(only))) return only;
  std::string phi = patch_.fresh_id(hint, like);
  std::string& instruction = code_[block].phis.emplace_back(fmt::format("{} = OpPhi {}", phi, type));
  for (const Arrival& arrival : arrivals)
    instruction +=
        fmt::format(" {} {}", arrival.value.empty() ? patch_.undef(type) : arrival.value, label(arrival.from));
  return phi;
}

std::string Additions::variable(Id type, const std::string& hint, Id like) {
  const std::string pointee = patch_.function().name(type);
  const std::string pointer =
      patch_.declared("OpTypePointer Function " + pointee, "%ptr_Function_" + pointee.substr(1));
  std::string made = patch_.fresh_id(hint, like);
  code_[Graph::entry].phis.push_back(fmt::format("{} = OpVariable {} Function", made, pointer));
  return made;
}

void Additions::decorate_like(Id original, const std::string& made) {
  for (const Decoration& decoration : patch_.function().model().decorations(original)) {
    const bool precision = decoration.kind == spv::Decoration::RelaxedPrecision;
    if (!precision && decoration.kind != spv::Decoration::NonUniform) continue;
    // A group's decorations have no instruction for the id, but any annotation shows where these belong.
    for (const Operand use : patch_.editor().uses(original))
      if (use.inst.is(trait::annotation) && use.inst.op() != Op::Name) {
        patch_.declare_after(use.inst,
                             fmt::format("OpDecorate {} {}", made, precision ? "RelaxedPrecision" : "NonUniform"));
        break;
      }
  }
}

std::string Additions::bool_type() { return patch_.declared("OpTypeBool", "%bool"); }

std::string Additions::truth(bool value) {
  return *constants_
              .insert(patch_.declared((value ? "OpConstantTrue " : "OpConstantFalse ") + bool_type(),
                                      value ? "%true" : "%false"))
              .first;
}

std::string Additions::selector_type() {
  const ModuleEditor::Declared& other = patch_.editor().declaration("OpTypeInt 32 1");
  const ModuleEditor::Declared& usual = patch_.editor().declaration("OpTypeInt 32 0");
  const bool has_only_signed = !other.name.empty() && !other.insertion && (usual.name.empty() || usual.insertion);
  return has_only_signed ? other.name : patch_.declared("OpTypeInt 32 0", "%uint");
}

std::string Additions::selector_constant(size_t value) {
  const std::string type = selector_type();
  const std::string hint =
      fmt::format("{}_{}", std::isdigit(static_cast<unsigned char>(type[1])) != 0 ? "%int" : type, value);
  return *constants_.insert(patch_.declared(fmt::format("OpConstant {} {}", type, value), hint)).first;
}

}  // namespace spvflow
