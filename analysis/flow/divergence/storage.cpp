#include "analysis/flow/divergence/storage.h"

namespace spvflow::divergence {

namespace {

// An index that is no constant reaches every cell, so only short arrays are worth theirs.
uint32_t cells_of_local(const Model& model, Type held) {
  constexpr uint64_t most_elements = 8;
  if (held.op() != Op::TypeArray) return members_apart(held);
  const uint64_t length = model.constant(held.length_id()).bits().value_or(0);
  return length == 0 || length > most_elements ? 1 : static_cast<uint32_t>(length);
}

}  // namespace

uint32_t members_apart(Type type) {
  const size_t members = type.op() == Op::TypeStruct   ? type.member_count()
                         : type.op() == Op::TypeVector ? type.count()
                                                       : 1;
  return members == 0 || members > most_members ? 1 : static_cast<uint32_t>(members);
}

bool is_access_chain(Op op) {
  return op == Op::AccessChain || op == Op::InBoundsAccessChain || op == Op::PtrAccessChain ||
         op == Op::InBoundsPtrAccessChain;
}

bool is_remark(const Model& model, Inst inst) {
  if (!inst.is(trait::extended))
    return inst.is(trait::line) || inst.op() == Op::LifetimeStart || inst.op() == Op::LifetimeStop;
  const ExtendedSet set = model.set_of({inst});
  return set.debug_info || set.non_semantic;
}

Storage::Storage(const Function& function, std::span<const BlockId> order, const Globals& globals,
                 const EffectsOf& effects_of, Allowance& allowance)
    : function_(function),
      model_(function.model()),
      globals_(globals),
      effects_of_(effects_of),
      owners_(1),
      writers_(1),
      meetings_(function.size()) {
  add_parameters();
  for (const BlockId block : order)
    if (!allowance.is_spent())
      for (const Inst inst : function.block(block).after_label()) survey(inst, block);
  // A phi may name a pointer before its definition.
  for (const Function::PlacedPhi& placed : function.phis())
    for (const Phi::Incoming pair : placed.phi.incoming()) note_loss(pair.value.id());
  place_meetings(order, allowance);
}

void Storage::add_parameters() {
  for (const Inst inst : InstRange{function_.declaration(), function_.block(Graph::entry).label})
    if (inst.op() == Op::FunctionParameter) parameters_.push_back({inst, {}});
  size_t next = port::first_parameter;
  for (size_t i = 0; i < parameters_.size() && next < port::first_global; ++i) {
    const Type type = model_.type(parameters_[i].inst.type());
    const bool is_holder = type.op() == Op::TypePointer && globals_.is_own(type.storage_class());
    uint32_t members = members_apart(is_holder ? type.inner() : type);
    if (next + members + (parameters_.size() - i - 1) > port::first_global) members = 1;
    parameters_[i].inlet = {static_cast<Port>(next), static_cast<uint8_t>(members)};
    next += members;
    if (is_holder) add_holder(parameters_[i].inst.result(), type.inner(), members, parameters_[i].inlet);
  }
}

void Storage::add_holder(Id id, Type held, uint32_t cells, Inlet inlet) {
  const HolderId holder = holders_.add({id, held, CellId(cell_count()), cells, inlet});
  owners_.insert(owners_.end(), cells, holder);
  writers_.resize(owners_.size());
  addresses_.set(id, {id, holder});
}

const Address* Storage::meet(Id pointer) {
  if (const Address* known = address(pointer)) return known;
  const Globals::Memory* global = globals_.find(pointer);
  if (!global) return nullptr;
  if (global->port) {
    add_holder(pointer, model_.type_of(pointer).inner(), 1, {*global->port, 1});
  } else {
    addresses_.set(pointer, {pointer});
  }
  return address(pointer);
}

Reach Storage::reach(const Address& address) const {
  const Holder& holder = holders_[address.holder];
  if (holder.is_split() && address.member && *address.member < holder.cells)
    return {holder.cell(*address.member), 1, address.depth == 1};
  return {holder.first, holder.cells, address.depth == 0};
}

void Storage::note_write(Id pointer, BlockId block) {
  const Address* target = meet(pointer);
  if (!target || !target->holder) return;
  holders_[target->holder].is_written = true;
  const Reach reached = reach(*target);
  for (uint32_t i = 0; i < reached.cells; ++i)
    if (std::vector<BlockId>& writers = writers_[reached.cell(i)]; writers.empty() || writers.back() != block)
      writers.push_back(block);
}

void Storage::note_loss(Id pointer) {
  if (const Address* target = meet(pointer); target && target->holder) holders_[target->holder].is_lost = true;
}

void Storage::derive(Inst inst) {
  const Address* base = meet(inst.id(1));
  if (!base) return;
  Address derived = *base;
  const bool has_element = inst.op() == Op::PtrAccessChain || inst.op() == Op::InBoundsPtrAccessChain;
  // Any element but the first lies beside what the base points to.
  if (has_element && model_.constant(inst.id(2)).bits() != 0U) note_loss(inst.id(1));
  for (const Operand index : operands_from(inst, has_element ? 3 : 2))
    if (derived.depth++ == 0)
      if (const std::optional<uint64_t> member = model_.constant(index.id()).bits(); member && *member <= UINT32_MAX)
        derived.member = static_cast<uint32_t>(*member);
  addresses_.set(inst.result(), derived);
}

void Storage::survey(Inst inst, BlockId block) {
  const Op op = inst.sound() ? inst.op() : Op::Unrecognized;
  if (op == Op::Variable) {
    const Type held = model_.type(inst.type()).inner();
    add_holder(inst.result(), held, cells_of_local(model_, held), {});
    note_loss(Variable{inst}.initializer().id());
  } else if (op == Op::Load) {
    meet(Load{inst}.pointer().id());
  } else if (op == Op::Store) {
    note_write(inst.id(0), block);
    note_loss(inst.id(1));
  } else if (op == Op::CopyMemory) {
    note_write(inst.id(0), block);
    meet(inst.id(1));
  } else if (is_access_chain(op) || op == Op::CopyObject) {
    derive(inst);
  } else if (op == Op::FunctionCall) {
    survey_call({inst}, block);
  } else if (!inst.is(trait::computes) && !is_remark(model_, inst)) {
    for (const Id id : inst.used_ids()) op == Op::ExtInst ? note_write(id, block) : note_loss(id);
  }
}

void Storage::survey_call(Call call, BlockId block) {
  const Effects* effects = effects_of_(call.callee().id());
  const auto pass = [&](Id pointer, Inlet inlet) {
    meet(pointer);
    if (inlet.count == 0 || effects->lost[inlet.first] || !effects->used[inlet.first]) return note_loss(pointer);
    if (effects->written[inlet.first]) note_write(pointer, block);
  };
  size_t index = 0;
  for (const Operand argument : call.arguments()) pass(argument.id(), effects ? effects->parameter(index++) : Inlet());
  if (!effects) return;
  if (effects->kills()) writers_[company].push_back(block);
  for (Port port = port::first_global; (effects->used >> port).any(); ++port)
    if (effects->used[port]) pass(globals_.variable_at(port), {port, 1});
}

// At the iterated dominance frontier of each cell's writers.
void Storage::place_meetings(std::span<const BlockId> order, Allowance& allowance) {
  const Flow& flow = function_.flow();
  BlockTable<std::vector<BlockId>> frontiers(flow.size());
  for (const BlockId join : order)
    for (const BlockId from : flow.predecessors(join))
      for (BlockId block = from; flow.reachable(from) && block != flow.dominators().parent(join) &&
                                 (frontiers[block].empty() || frontiers[block].back() != join) && allowance.spend();
           block = flow.dominators().parent(block))
        frontiers[block].push_back(join);
  for (const CellId cell : writers_.indices()) {
    if (owners_[cell] && holders_[owners_[cell]].is_lost) continue;
    for (std::vector<BlockId> pending = writers_[cell]; !pending.empty() && !allowance.is_spent();) {
      const BlockId block = pending.back();
      pending.pop_back();
      allowance.spend(frontiers[block].size());
      for (const BlockId join : frontiers[block])
        if (meetings_[join].empty() || meetings_[join].back() != cell) {
          allowance.spend(flow.predecessors(join).size());
          meetings_[join].push_back(cell);
          pending.push_back(join);
        }
    }
  }
}

}  // namespace spvflow::divergence
