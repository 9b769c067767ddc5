#include "analysis/model/declarations.h"

#include <fmt/format.h>

namespace spvflow {
namespace {

// Which entry point reaches which global is a product of the two, so it has a bound: about a second, and 100 MB.
constexpr size_t most_steps = 20'000'000;
constexpr size_t steps_to_keep_one = 10;

// Of several uses of a global, the one that was added first stays.
void keep_first_uses(Shader::Uses& uses) {
  struct Ranked {
    uint64_t rank;
    Id function;
  };
  SmallVector<Ranked, 32> all;
  for (const Shader::Use& use : uses) all.push_back({uint64_t{use.global.value} << 32 | all.size(), use.function});
  std::ranges::sort(all, {}, &Ranked::rank);
  uses.clear();
  for (const auto [rank, function] : all)
    if (const Id global(rank >> 32); uses.empty() || uses.back().global != global) uses.push_back({global, function});
}

Id function_of(ExecutionMode mode) { return mode.entry_point().id(); }

}  // namespace

std::string Shader::describe(const Model& model) const {
  return fmt::format("the {} entry point {}", text_of(entry.execution_model()), model.name(entry.function().id()));
}

Shader::GivenModes Shader::modes_among(Modes wanted) const {
  GivenModes found;
  for (const ExecutionMode& mode : modes)
    if (const auto given = mode.mode().as<spv::ExecutionMode>();
        given && std::ranges::find(wanted, *given) != wanted.end())
      found.push_back(mode);
  return found;
}

Declarations::Declarations(const Module& module, const Model& model, const CallGraph& calls)
    : section(*module.sections().front()), complete(module.facts().is_whole()), model_(model) {
  if (section.is_function() || module.facts().fidelity != Fidelity::Exact) return;
  SmallVector<ExecutionMode, 8> modes;
  SmallVector<EntryPoint, 4> entries;
  for (const Inst inst : section.code) {
    if (!inst.known() || !inst.sound()) {
      complete = false;
    } else if (!inst.is(trait::setting | trait::variable)) {
      if (inst.op() == Op::TypeStruct) structs.push_back(inst);
      if (inst.op() == Op::DecorationGroup) decoration_groups.push_back(inst);
    } else if (inst.op() == Op::MemoryModel) {
      memory_models.push_back(inst);
    } else if (is_one_of(inst.op(), Op::EntryPoint, Op::ConditionalEntryPointINTEL)) {
      entries.push_back({inst});
    } else if (inst.op() == Op::ExecutionMode || inst.op() == Op::ExecutionModeId) {
      modes.push_back({inst});
    } else if (inst.is(trait::variable) && model.definition(inst.result()).reliable()) {
      const Type pointer = model.type(inst.type());
      if (!pointer.is_pointer() || !names(Variable{inst}.storage_class(), pointer.storage_class()) ||
          pointer.storage_class() == spv::StorageClass::Function)
        continue;
      places_.push_back(uint64_t{inst.result().value} << 32 | globals.size());
      globals.push_back({inst, pointer.storage_class(), pointer.op() == Op::TypePointer ? pointer.inner() : Type()});
    }
  }
  if (!std::ranges::is_sorted(places_)) std::ranges::sort(places_);
  if (modes.size() > 1)
    std::ranges::sort(modes, {}, [](ExecutionMode mode) {
      return std::tuple(function_of(mode), mode.inst.code().index, mode.inst.index());
    });
  add_shaders(entries, modes, calls);
}

void Declarations::add_shaders(std::span<const EntryPoint> entries, std::span<const ExecutionMode> modes,
                               const CallGraph& calls) {
  size_t steps = 0;
  const auto add_globals = [&](const Summary& summary, Shader::Uses& used) {
    steps += 1 + summary.callees.size() + summary.globals.size();
    for (const Id id : summary.globals)
      if (global(id)) used.push_back({id, summary.function});
  };
  std::set<Id> entered;
  std::map<Summary::Ids, Shader::Uses> used_by_callees;  // entry points that make the same calls share a walk
  for (const EntryPoint& entry : entries) {
    const Id function = entry.function().id();
    const bool is_past_bound = steps > most_steps;
    if (entries.size() > 1 && !entered.insert(function).second && is_past_bound) {
      unfinished.push_back(entry);
      continue;
    }
    const auto own_modes = std::ranges::equal_range(modes, function, {}, function_of);
    Shader& shader = (entry.is_conditional() ? conditional_shaders : shaders)
                         .emplace_back(Shader{entry, stage_of(entry), Shader::GivenModes(own_modes)});
    if (const Summary* own = calls.summary_of(function)) {
      add_globals(*own, shader.used);
      if (!own->callees.empty() && is_past_bound) {
        unfinished.push_back(entry);
      } else if (!own->callees.empty()) {
        const auto [shared, is_new] = used_by_callees.try_emplace(own->callees);
        if (CallGraph::Visited visited; is_new) {
          for (const Summary* callee : calls.called_from(own->callees, visited)) add_globals(*callee, shared->second);
          if (entries.size() > 1) keep_first_uses(shared->second);
        }
        shader.used.append(shared->second);
        keep_first_uses(shader.used);
      }
    }
    steps += steps_to_keep_one * (shader.modes.size() + shader.used.size());
  }
}

const Global* Declarations::global(Id id) const {
  const uint64_t* const place = std::ranges::lower_bound(places_, uint64_t{id.value} << 32);
  return place == places_.end() || *place >> 32 != id.value ? nullptr : &globals[static_cast<uint32_t>(*place)];
}

Decorate Declarations::decorating(Id target, std::optional<uint32_t> member, spv::Decoration kind) const {
  if (!model_.has_decoration(target, kind, member)) return {};
  if (decorations_.empty())
    for (const Inst inst : section.code)
      if (const Decorate decorate{inst}; inst.is(trait::annotation) && inst.sound() && Decorate::is_one(inst))
        decorations_.try_emplace(
            {decorate.target().id(), decorate.member(), decorate.decoration().number().value_or(0)}, inst);
  const auto found = decorations_.find({target, member, static_cast<uint32_t>(kind)});
  return {found == decorations_.end() ? Inst() : found->second};
}

}  // namespace spvflow
