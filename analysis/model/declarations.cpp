#include "analysis/model/declarations.h"

#include <fmt/format.h>

#include "analysis/grammar/names.h"

namespace spvflow {
namespace {

// Entry points may share all their functions and modes. Past this much work, the rest are checked without them.
constexpr size_t most_steps = 2'000'000;

}  // namespace

std::string Shader::describe(const Model& model) const {
  return fmt::format("the {} entry point {}", entry.execution_model().text(), model.name(entry.function().id()));
}

std::vector<ExecutionMode> Shader::modes_among(std::string_view names) const {
  const auto known = grammar::opcode(Op::ExecutionMode).operands[1].kind().enumerants;
  std::vector<ExecutionMode> found;
  for (const ExecutionMode& mode : modes)
    if (std::ranges::any_of(grammar::spellings_of(known, mode.mode().number().value_or(UINT32_MAX)),
                            [&](const Entry& spelling) { return is_among(spelling.name, names); }))
      found.push_back(mode);
  return found;
}

Declarations::Declarations(const Module& module, const Model& model, const CallGraph& calls)
    : section(*module.sections().front()), complete(module.facts().is_whole()) {
  if (section.is_function() || module.facts().fidelity != Fidelity::Exact) return;
  std::map<Id, std::vector<ExecutionMode>> modes;
  std::vector<EntryPoint> entries;
  for (const Inst inst : section.code) {
    if (!inst.known() || !inst.sound()) {
      complete = false;
    } else if (inst.op() == Op::EntryPoint) {
      entries.push_back({inst});
    } else if (inst.op() == Op::ExecutionMode || inst.op() == Op::ExecutionModeId) {
      modes[ExecutionMode{inst}.entry_point().id()].push_back({inst});
    } else if (inst.is(trait::variable) && model.definition(inst.result()).reliable()) {
      const Type pointer = model.type(inst.type());
      if (!pointer.is_pointer() || !names(Variable{inst}.storage_class(), pointer.storage_class()) ||
          pointer.storage_class() == spv::StorageClass::Function)
        continue;
      places_[inst.result().value] = globals.size();
      globals.push_back({inst, pointer.storage_class(), pointer.op() == Op::TypePointer ? pointer.inner() : Type()});
    }
  }
  size_t steps = 0;
  for (const EntryPoint& entry : entries) {
    if (steps > most_steps) {
      complete = false;
      break;
    }
    Shader& shader = shaders.emplace_back(
        Shader{entry, stage_of(entry), modes[entry.function().id()], calls.called_from(entry.function().id())});
    steps += shader.modes.size();
    for (const Reach::Step& step : shader.reach.steps) {
      steps += 1 + step.summary->callees.size() + step.summary->globals.size();
      for (const Id id : step.summary->globals)
        if (global(id)) shader.used.try_emplace(id, step.summary->function);
    }
  }
}

const Global* Declarations::global(Id id) const {
  const auto place = places_.find(id.value);
  return place == places_.end() ? nullptr : &globals[place->second];
}

Decorate Declarations::decorating(Id target, std::optional<uint32_t> member, spv::Decoration kind) const {
  if (decorations_.empty())
    for (const Inst inst : section.code)
      if (const Decorate decorate{inst}; inst.is(trait::annotation) && inst.sound() && Decorate::is_one(inst))
        decorations_.try_emplace(
            {decorate.target().id(), decorate.member(), decorate.decoration().number().value_or(0)}, inst);
  const auto found = decorations_.find({target, member, static_cast<uint32_t>(kind)});
  return {found == decorations_.end() ? Inst() : found->second};
}

}  // namespace spvflow
