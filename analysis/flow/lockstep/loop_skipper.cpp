#include "analysis/flow/lockstep/loop_skipper.h"

#include "analysis/base/sorting.h"
#include "analysis/flow/divergence/storage.h"

namespace spvflow::lockstep {

void LoopSkipper::survey(OfFunction& function) const {
  const Schedule& schedule = machine_.frame->schedule;
  const auto root_of = [&](Id id) { return function.usage[id.value].root ? function.usage[id.value].root : id; };
  for (Position at = 0; at < schedule.end(); ++at) {
    const Schedule::Stop& stop = schedule.stops[at];
    const auto note = [&](Inst inst) {
      machine_.values.spend(2);
      const bool is_chain = divergence::is_access_chain(inst.op());
      for (const Operand operand : operands_from(inst, first_argument_of(inst))) {
        if (!operand.id()) continue;
        const bool only_stores = inst.op() == Op::Store && operand.position == 0;
        if (operand.id() != root_of(operand.id())) function.usage[operand.id().value].uses.add(at);
        if (is_chain && operand.position == 1) continue;
        Usage& usage = function.usage[root_of(operand.id()).value];
        if (!only_stores) usage.uses.add(at);
        if (inst.op() != Op::Load) usage.stores.add(at);
      }
      if (!inst.result()) return;
      const Id root = is_chain ? root_of(inst.id(1)) : Id();
      Usage& usage = function.usage[inst.result().value];
      usage.defined = at;
      usage.root = root;
      if (inst.op() == Op::Variable && Variable{inst}.initializer()) usage.stores.add(at);
    };
    for (const Schedule::Step& phi : stop.phis) note(phi.inst);
    for (const Schedule::Step& step : stop.steps) note(step.inst);
    if (stop.terminator) note(stop.terminator);
  }
}

bool LoopSkipper::add_access(OfFunction& function, const Schedule::Loop& loop, Inst inst, Id pointer, Digest& digest) {
  using Class = spv::StorageClass;
  const Shape& type = *machine_.input(pointer).shape;
  if (divergence::is_access_chain(inst.op()) ||
      !is_one_of(type.storage, Class::Function, Class::Private, Class::Workgroup, Class::Generic))
    return true;
  if (type.storage == Class::Workgroup && inst.op() == Op::Load) return digest.reads_workgroup = true;
  if (!is_one_of(type.storage, Class::Function, Class::Private) ||
      (inst.op() != Op::Load && (inst.op() != Op::Store || inst.id(0) != pointer)))
    return false;
  const Id root = function.usage[pointer.value].root ? function.usage[pointer.value].root : pointer;
  const Usage& usage = function.usage[root.value];
  const Shape* held = machine_.input(root).shape->element;
  if (!held || usage.defined >= loop.header) return false;
  const bool is_local = machine_.frame->schedule.variables.find(root) != nullptr;
  if (inst.op() == Op::Load) {
    if (held->is_integral && !(is_local && usage.stores.is_within(loop))) digest.loaded.push_back(root);
    return true;
  }
  digest.written.push_back(root);
  return !held->is_integral || (is_local && usage.uses.is_within(loop));
}

bool LoopSkipper::add_step(OfFunction& function, const Schedule::Loop& loop, const Schedule::Step& step,
                           Digest& digest) {
  const Inst inst = step.inst;
  machine_.values.spend(2);
  if (inst.is(trait::convergent | trait::calls | trait::variable) || inst.op() == Op::MemoryNamedBarrier) return false;
  for (const Id id : inst.operand_ids()) {
    const Shape& shape = *machine_.input(id).shape;
    if (shape.storage != spv::StorageClass::Max && !add_access(function, loop, inst, id, digest)) return false;
    if (shape.is_integral && machine_.frame->schedule.slots.find(id) && function.usage[id.value].defined < loop.header)
      digest.inputs.push_back(id);
  }
  if (!step.result.is_carried) return true;
  digest.results.push_back(step.result);
  return !step.result.shape->is_integral || function.usage[inst.result().value].uses.is_within(loop);
}

std::optional<LoopSkipper::Digest> LoopSkipper::digest_of(OfFunction& function, const Schedule::Loop& loop) {
  const Schedule& schedule = machine_.frame->schedule;
  Digest digest;
  for (Position at = loop.header; at < loop.end; ++at) {
    const Schedule::Stop& stop = schedule.stops[at];
    const auto is_harmless = [&](const Schedule::Step& step) { return add_step(function, loop, step, digest); };
    if (!std::ranges::all_of(stop.phis, is_harmless) || !std::ranges::all_of(stop.steps, is_harmless) ||
        (stop.terminator && !is_harmless({stop.terminator})))
      return std::nullopt;
    for (const Schedule::Target& target : stop.targets) {
      if (target.position <= loop.end) continue;
      if (digest.exit.position != 0 && digest.exit.position != target.position) return std::nullopt;
      digest.exit = target;
    }
  }
  // An exit from several loops at once would have to end their rounds too.
  if (digest.exit.position == 0 || (loop.parent && digest.exit.position > schedule.loops[*loop.parent].end))
    return std::nullopt;
  for (const Schedule::Step& phi : schedule.stops[digest.exit.block].phis) {
    if (phi.result.shape->is_integral) return std::nullopt;
    digest.results.push_back(phi.result);
  }
  for (std::vector<Id>* ids : {&digest.inputs, &digest.loaded, &digest.written}) sort_each_once(*ids);
  return digest;
}

bool LoopSkipper::starts_as_before(Digest& digest) {
  const Path& path = machine_.path;
  std::vector<Value> start{{path.guard ? 1 : 0}, {static_cast<int64_t>(path.lanes)}};
  for (const Id id : digest.inputs) std::ranges::copy(machine_.input(id).slots, std::back_inserter(start));
  for (const Id root : digest.loaded)
    std::ranges::copy(memory_.cells_behind(machine_.scalar(root)), std::back_inserter(start));
  machine_.values.spend(start.size());
  const bool is_same = digest.last_start == start;
  digest.last_start = std::move(start);
  return is_same;
}

std::optional<Position> LoopSkipper::skip(uint32_t number) {
  const Schedule& schedule = machine_.frame->schedule;
  const Schedule::Loop& loop = schedule.loops[number];
  OfFunction& function = functions_[&schedule];
  // Most loops are entered once, and need no digest.
  function.was_entered.resize(schedule.loops.size());
  if (!function.was_entered[number]) {
    function.was_entered[number] = true;
    return std::nullopt;
  }
  if (function.usage.empty()) survey(function);
  const auto [entry, is_new] = function.digests.try_emplace(number);
  std::optional<Digest>& digest = entry->second;
  if (is_new) digest = digest_of(function, loop);
  if (!digest || (machine_.summarized_loops == 0 && (digest->reads_workgroup || !starts_as_before(*digest))))
    return std::nullopt;

  for (const Id root : digest->written) memory_.spoil(machine_.input(root));
  for (const Slot& result : digest->results) machine_.fill(machine_.output(result).slots, false);
  // Nothing is known of who would have run its blocks this time.
  for (Position at = loop.header; at < loop.end; ++at)
    if (const Inst label = schedule.stops[at].label) machine_.run.blocks[label.result().value].is_together = false;
  machine_.values.spend(digest->results.size() + loop.end - loop.header);
  return digest->exit.position;
}

}  // namespace spvflow::lockstep
