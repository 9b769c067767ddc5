#include "analysis/model/summary.h"

#include <set>

#include "analysis/base/sorting.h"
#include "analysis/model/distinct.h"
#include "analysis/model/stages.h"

namespace spvflow {
namespace {

// A name or a decoration does not make a function used, unless it exports it.
// `exported` gathers the ids that are, among which may be decoration groups.
bool is_mere_mention(Inst inst, std::set<Id>& exported) {
  if (inst.op() == Op::GroupDecorate) return !exported.contains(GroupDecorate{inst}.group().id());
  if (inst.op() != Op::Decorate) return inst.is(trait::annotation);
  const Decorate decorate{inst};
  if (!names(decorate.decoration(), spv::Decoration::LinkageAttributes) ||
      names(decorate.argument(1), spv::LinkageType::Import))
    return true;
  exported.insert(decorate.target().id());
  return false;
}

void sort_sets(Summary& summary) {
  sort_each_once(summary.globals);
  sort_each_once(summary.physical_pointers);
  sort_each_once(summary.limited_opcodes);
}

void summarize_code(const Portion& portion, const Model& model, Summary& summary) {
  std::array<Id, 16> recent;
  const bool has_addresses = model.facts().declares("PhysicalStorageBufferAddresses");
  const bool has_meshes = model.facts().declares("MeshShadingEXT");
  for_each_distinct(portion, model, [&](Inst inst) {
    if (inst.is(trait::computes | trait::merge | trait::line) || !inst.sound()) return;
    if (const Type type = has_addresses ? model.type(inst.type()) : Type();
        type.op() == Op::TypePointer && type.storage_class() == spv::StorageClass::PhysicalStorageBuffer)
      summary.physical_pointers.push_back(type.id());
    if (is_workgroup_barrier(model, inst)) summary.has_workgroup_barrier = true;
    if (stages_running(inst.op()) != stage::all) summary.limited_opcodes.push_back(inst.op());
    if (has_meshes && loads_output(model, inst)) summary.reads_mesh_output = true;
    if (inst.op() == Op::FunctionCall) summary.callees.push_back(Call{inst}.callee().id());
    if (!inst.known() || inst.is(trait::annotation | trait::setting) ||
        (inst.is(trait::terminator) && inst.op() != Op::ReturnValue))
      return;
    for (const Token& token : inst.operands())
      if (token.kind == TokenKind::Id && std::exchange(recent[token.value % recent.size()], token.id()) != token.id())
        if (const Defined used = model.definition(token.id()); used.is(trait::variable) && !used.is_local())
          summary.globals.push_back(token.id());
  });
  sort_sets(summary);
}

}  // namespace

bool loads_output(const Model& model, Inst inst) {
  const Type pointer = inst.op() == Op::Load ? model.type_of(Load{inst}.pointer().id()) : Type();
  return pointer.is_pointer() && pointer.storage_class() == spv::StorageClass::Output;
}

bool is_workgroup_barrier(const Model& model, Inst inst) {
  const auto is_workgroup = [&](Operand scope) {
    return model.constant(scope.id()).bits() == static_cast<uint32_t>(spv::Scope::Workgroup);
  };
  return (inst.op() == Op::ControlBarrier || inst.op() == Op::MemoryBarrier) &&
         std::ranges::any_of(BarrierScopes{inst}.all(), is_workgroup);
}

Summary summarize(const Portion& portion, const Model& model) {
  Summary summary{portion.section.function_id()};
  if (summary.function) summarize_code(portion, model, summary);
  if (!(portion.section.traits & trait::may_name_function)) return summary;
  std::set<Id> exported;
  for (const InstRange run : portion.runs)
    for (const Inst inst : run) {
      if ((inst.known() && !inst.is(trait::may_name_function)) || inst.is(trait::type | trait::line) ||
          is_mere_mention(inst, exported))
        continue;
      for (const Token& token : inst.operands())
        if (token.kind == TokenKind::Id && model.definition(token.id()).op() == Op::Function)
          summary.functions_named.push_back(token.id());
    }
  return summary;
}

Summary joined(std::span<const Summary* const> parts) {
  Summary whole{parts.front()->function};
  for (const Summary* part : parts) {
    const auto append = [&](auto list) { std::ranges::copy(part->*list, std::back_inserter(whole.*list)); };
    append(&Summary::functions_named);
    append(&Summary::callees);
    append(&Summary::globals);
    append(&Summary::physical_pointers);
    append(&Summary::limited_opcodes);
    whole.reads_mesh_output = whole.reads_mesh_output || part->reads_mesh_output;
    whole.has_workgroup_barrier = whole.has_workgroup_barrier || part->has_workgroup_barrier;
  }
  sort_sets(whole);
  return whole;
}

}  // namespace spvflow
