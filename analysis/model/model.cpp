#include "analysis/model/model.h"

namespace spvflow {

void Model::track(Id id) const {
  if (recent_[id.value % recent_.size()] == id) return;
  if (const Definition& found = module_.definition(id); !found || &found.section() != &viewer_) add_lookup(id);
}

void Model::track(const IdRange& ids) const {
  for (const Id id : ids) track(id);
}

void Model::add_lookup(Id id) const {
  if (id && std::exchange(recent_[id.value % recent_.size()], id) != id) looked_up_.push_back(id);
}

Type Model::function_type_of(Id function) const {
  const Definition& found = look_up(function);
  return found.op == Op::Function ? type(FunctionHeader{found.inst()}.function_type().id()) : Type();
}

ExtendedResult Model::extended_result(Id id) const {
  const Inst inst = sound_definition(id, trait::extended);
  if (!inst || inst.pending() || (module_.definition(id).block && &inst.section() != &viewer_)) return {};
  remember(Extended{inst}.set().id());
  return ExtendedResult(inst);
}

std::string Model::import_name(Id id) const {
  const Definition& found = look_up(id);
  return found.op == Op::ExtInstImport ? Import{found.inst()}.name().string() : "";
}

const ExtendedSet& Model::set_of(Extended extended) const {
  static constexpr ExtendedSet unknown_debug_info{.debug_info = true};
  // A fragment may lack the import. Debug instructions may stand where no others can, so a name like theirs counts.
  if (!look_up(extended.set().id()) && facts().fidelity == Fidelity::Partial &&
      (!extended.instruction() || extended.inst.raw() || text_of(extended.instruction()).starts_with("Debug")))
    return unknown_debug_info;
  return extended.inst.set();
}

bool Model::is_line_information(Inst inst) const {
  if (!inst.is(trait::extended)) return inst.is(trait::line);
  const ExtendedSet& set = set_of({inst});
  if (set.debug_info && !set.known()) return true;
  const Entry* entry = set.debug_info ? Extended{inst}.entry() : nullptr;
  return entry && (entry->name.ends_with("Line") || entry->name.ends_with("Scope"));
}

}  // namespace spvflow
