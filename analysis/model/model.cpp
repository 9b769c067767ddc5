#include "analysis/model/model.h"

namespace spvflow {

Type Model::type_of(Id value) const {
  const Inst inst = sound_definition(value, trait::has_type);
  return inst ? type(inst.type()) : Type();
}

Type Model::signature_of(Id function) const {
  const Definition& found = look_up(function);
  return found.op == Op::Function ? type(FunctionHeader{found.inst()}.function_type().id()) : Type();
}

const Decoration* Model::find_decoration(Id id, spv::Decoration kind, std::optional<uint32_t> member) const {
  const std::span<const Decoration> all = decorations(id);
  const auto found = std::ranges::lower_bound(all, Decoration{id, member, kind, std::nullopt});
  return found != all.end() && found->member == member && found->kind == kind ? &*found : nullptr;
}

std::string Model::import_name(Id id) const {
  const Definition& found = look_up(id);
  return found.op == Op::ExtInstImport ? Import{found.inst()}.name().string() : "";
}

ExtendedSet Model::set_of(Extended extended) const {
  // A fragment may lack the import. Debug instructions may stand where no others can, so a name like theirs counts.
  if (facts().fidelity == Fidelity::Partial && !look_up(extended.set().id()))
    return {.debug_info =
                !extended.instruction() || extended.inst.raw() || extended.instruction().text().starts_with("Debug")};
  return extended_set(import_name(extended.set().id()));
}

bool Model::is_line_information(Inst inst) const {
  if (!inst.is(trait::extended)) return inst.is(trait::line);
  const ExtendedSet set = set_of({inst});
  if (set.debug_info && !set.known) return true;
  const Entry* entry = set.debug_info ? Extended{inst}.entry_in(set) : nullptr;
  return entry && (entry->name.ends_with("Line") || entry->name.ends_with("Scope"));
}

}  // namespace spvflow
