#include "analysis/model/summary.h"

#include <set>

#include "analysis/base/small_vector.h"
#include "analysis/base/sorting.h"

namespace spvflow {
namespace {

// A decoration does not make a function used, unless it exports it.
// `exported` gathers the ids that are, among which may be decoration groups.
bool is_mere_mention(Inst inst, std::set<Id>& exported) {
  if (inst.op() == Op::GroupDecorate) return !exported.contains(GroupDecorate{inst}.group().id());
  const Decorate decorate{inst};
  if (!names(decorate.decoration(), spv::Decoration::LinkageAttributes) ||
      names(decorate.argument(1), spv::LinkageType::Import))
    return true;
  exported.insert(decorate.target().id());
  return false;
}

bool may_name_variable(Inst inst) {
  constexpr Traits name_none = trait::computes | trait::merge | trait::line | trait::annotation | trait::setting |
                               trait::damaged | trait::raw_words;
  return (inst.traits() & (name_none | trait::known)) == trait::known && inst.op() != Op::Label &&
         (!inst.is(trait::terminator) || inst.op() == Op::ReturnValue);
}

void summarize_code(std::span<const InstRange> runs, const Model& model, Summary& summary) {
  SmallVector<Id, 32> globals;
  const auto note = [&](Id id, Defined used) {
    if (used.is(trait::variable) && !used.is_local() && (globals.empty() || globals.back() != id))
      globals.push_back(id);
    return true;
  };
  for (const InstRange run : runs)
    for (const Inst inst : run) {
      if (!may_name_variable(inst)) continue;
      if (inst.op() == Op::FunctionCall) summary.callees.push_back(Call{inst}.callee().id());
      model.all_of(inst.operand_ids(), note);
    }
  sort_each_once(globals);
  summary.globals.append(globals);
}

void add_functions_named(std::span<const InstRange> runs, const Model& model, Summary& summary) {
  const auto note = [&](Id id, Defined used) {
    if (used.op() == Op::Function) summary.functions_named.push_back(id);
    return true;
  };
  std::set<Id> exported;
  for (const InstRange run : runs)
    for (const Inst inst : run.having(trait::may_name_function | trait::raw_words | trait::damaged))
      if (!inst.known() ||
          (inst.is(trait::may_name_function) && !(inst.is(trait::annotation) && is_mere_mention(inst, exported))))
        model.all_of(inst.operand_ids(), note);
}

}  // namespace

Summary summarize(std::span<const InstRange> runs, const Section& section, const Model& model) {
  Summary summary{section.function_id()};
  if (summary.function) summarize_code(runs, model, summary);
  add_functions_named(runs, model, summary);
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
