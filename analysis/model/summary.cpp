#include "analysis/model/summary.h"

#include <set>

#include "analysis/base/small_vector.h"
#include "analysis/base/sorting.h"

namespace spvflow {
namespace {

// A name or a decoration does not make a function used, unless it exports it.
// `exported` gathers the ids that are, among which may be decoration groups.
bool is_mere_mention(Inst inst, std::set<Id>& exported) {
  if (inst.op() == Op::GroupDecorate) return !exported.contains(GroupDecorate{inst}.group().id());
  if (inst.op() != Op::Decorate) return true;
  const Decorate decorate{inst};
  if (!names(decorate.decoration(), spv::Decoration::LinkageAttributes) ||
      names(decorate.argument(1), spv::LinkageType::Import))
    return true;
  exported.insert(decorate.target().id());
  return false;
}

bool may_name_variable(Inst inst) {
  constexpr Traits name_none = trait::computes | trait::merge | trait::line | trait::annotation | trait::setting;
  return inst.known() && inst.sound() && !inst.is(name_none) &&
         (!inst.is(trait::terminator) || inst.op() == Op::ReturnValue);
}

void summarize_code(std::span<const InstRange> runs, const Model& model, Summary& summary) {
  SmallVector<Id, 32> globals;
  for (const InstRange run : runs)
    for (const Inst inst : run) {
      if (inst.op() == Op::Label || !may_name_variable(inst)) continue;
      if (inst.op() == Op::FunctionCall) summary.callees.push_back(Call{inst}.callee().id());
      for (const Id id : inst.operand_ids())
        if (const Defined used = model.definition(id);
            used.is(trait::variable) && !used.is_local() && (globals.empty() || globals.back() != id))
          globals.push_back(id);
    }
  sort_each_once(globals);
  summary.globals.append(globals);
}

}  // namespace

Summary summarize(std::span<const InstRange> runs, const Section& section, const Model& model) {
  Summary summary{section.function_id()};
  if (summary.function) summarize_code(runs, model, summary);
  if (!(section.traits & trait::may_name_function)) return summary;
  std::set<Id> exported;
  for (const InstRange run : runs)
    for (const Inst inst : run) {
      if ((inst.traits() & (trait::known | trait::may_name_function)) == trait::known ||
          inst.is(trait::type | trait::line | trait::typed_literal) ||
          (inst.is(trait::annotation) && is_mere_mention(inst, exported)))
        continue;
      for (const Id id : inst.operand_ids())
        if (model.definition(id).op() == Op::Function) summary.functions_named.push_back(id);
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
    append(&Summary::demands);
  }
  sort_each_once(whole.globals);
  sort_each_once(whole.demands);
  return whole;
}

}  // namespace spvflow
