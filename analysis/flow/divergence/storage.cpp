#include "analysis/flow/divergence/storage.h"

namespace spvflow::divergence {

namespace {

// A variable index reaches every cell, so only short arrays get a cell for each element.
uint32_t cells_of_local(const Model& model, Type held) {
  constexpr uint64_t most_elements = 8;
  if (held.op() != Op::TypeArray) return tracked_members(held);
  const uint64_t length = model.constant(held.length_id()).bits().value_or(0);
  return length == 0 || length > most_elements ? 1 : static_cast<uint32_t>(length);
}

}  // namespace

uint32_t tracked_members(Type type) {
  const size_t members = type.op() == Op::TypeStruct   ? type.member_count()
                         : type.op() == Op::TypeVector ? type.count()
                                                       : 1;
  return members == 0 || members > most_tracked_members ? 1 : static_cast<uint32_t>(members);
}

bool is_access_chain(Op op) {
  return op == Op::AccessChain || op == Op::InBoundsAccessChain || op == Op::PtrAccessChain ||
         op == Op::InBoundsPtrAccessChain;
}

Operand atomic_pointer_of(Inst inst) {
  return name_of(inst).starts_with("OpAtomic") ? Operand{inst, first_argument_of(inst)} : Operand();
}

bool is_non_semantic(const Model& model, Inst inst) {
  if (!inst.is(trait::extended))
    return inst.is(trait::line) || inst.op() == Op::LifetimeStart || inst.op() == Op::LifetimeStop;
  const ExtendedSet set = model.set_of({inst});
  return set.debug_info || set.non_semantic;
}

Storage::Storage(const Function& function, std::span<const BlockId> order, const Globals& globals,
                 const EffectsOf& effects_of, WorkBudget& budget)
    : function_(function),
      model_(function.model()),
      globals_(globals),
      effects_of_(effects_of),
      owners_(1),
      writers_(1),
      phi_cells_(function.size()) {
  add_parameters();
  for (const BlockId block : order)
    if (!budget.is_spent())
      for (const Inst inst : function.block(block).after_label())
        if (!inst.is(trait::computes | trait::merge) && inst.op() != Op::Branch) scan(inst, block);
  // A phi may name a pointer before its definition.
  for (const Function::PlacedPhi& placed : function.phis())
    for (const Phi::Incoming pair : placed.phi.incoming()) note_escape(pair.value.id());
  place_phis(order, budget);
}

void Storage::add_parameters() {
  for (const Inst inst : InstRange{function_.declaration(), function_.block(Graph::entry).label})
    if (inst.op() == Op::FunctionParameter) parameters_.push_back({inst, {}});
  size_t next = port::first_parameter;
  for (size_t i = 0; i < parameters_.size() && next < port::first_global; ++i) {
    const Type type = model_.type(parameters_[i].inst.type());
    const bool is_tracked = type.op() == Op::TypePointer && globals_.is_own(type.storage_class());
    uint32_t members = tracked_members(is_tracked ? type.inner() : type);
    if (next + members + (parameters_.size() - i - 1) > port::first_global) members = 1;
    parameters_[i].ports = {static_cast<Port>(next), static_cast<uint8_t>(members)};
    next += members;
    if (is_tracked) add_variable(parameters_[i].inst.result(), type.inner(), members, parameters_[i].ports);
  }
}

void Storage::add_variable(Id id, Type held, uint32_t cells, PortRange ports) {
  const VariableId variable = variables_.add({id, held, CellId(cell_count()), cells, ports});
  owners_.insert(owners_.end(), cells, variable);
  writers_.resize(owners_.size());
  addresses_.set(id, {id, variable});
}

const Address* Storage::resolve(Id pointer) {
  if (const Address* known = address(pointer)) return known;
  const Globals::Memory* global = globals_.find(pointer);
  if (!global) return nullptr;
  if (global->port) {
    add_variable(pointer, model_.type_of(pointer).inner(), 1, {*global->port, 1});
  } else {
    addresses_.set(pointer, {pointer});
  }
  return address(pointer);
}

CellRange Storage::cells_at(const Address& address) const {
  const TrackedVariable& variable = variables_[address.variable];
  if (variable.is_split() && address.member && *address.member < variable.cells)
    return {variable.cell(*address.member), 1, address.depth == 1};
  return {variable.first, variable.cells, address.depth == 0};
}

void Storage::note_write(Id pointer, BlockId block) {
  const Address* target = resolve(pointer);
  if (!target || !target->variable) return;
  variables_[target->variable].is_written = true;
  const CellRange reached = cells_at(*target);
  for (uint32_t i = 0; i < reached.cells; ++i)
    if (std::vector<BlockId>& writers = writers_[reached.cell(i)]; writers.empty() || writers.back() != block)
      writers.push_back(block);
}

void Storage::note_escape(Id pointer) {
  if (const Address* target = resolve(pointer); target && target->variable) variables_[target->variable].escapes = true;
}

void Storage::derive(Inst inst) {
  const Address* base = resolve(inst.id(1));
  if (!base) return;
  Address derived = *base;
  const bool has_element = inst.op() == Op::PtrAccessChain || inst.op() == Op::InBoundsPtrAccessChain;
  // Any element but the first lies beside what the base points to.
  if (has_element && model_.constant(inst.id(2)).bits() != 0U) note_escape(inst.id(1));
  for (const Operand index : operands_from(inst, has_element ? 3 : 2))
    if (derived.depth++ == 0)
      if (const std::optional<uint64_t> member = model_.constant(index.id()).bits(); member && *member <= UINT32_MAX)
        derived.member = static_cast<uint32_t>(*member);
  addresses_.set(inst.result(), derived);
}

void Storage::scan(Inst inst, BlockId block) {
  const Op op = inst.sound() ? inst.op() : Op::Unrecognized;
  if (op == Op::Variable) {
    const Type held = model_.type(inst.type()).inner();
    add_variable(inst.result(), held, cells_of_local(model_, held), {});
    note_escape(Variable{inst}.initializer().id());
  } else if (op == Op::Load) {
    resolve(Load{inst}.pointer().id());
  } else if (op == Op::Store) {
    note_write(inst.id(0), block);
    note_escape(inst.id(1));
  } else if (op == Op::CopyMemory) {
    note_write(inst.id(0), block);
    resolve(inst.id(1));
  } else if (is_access_chain(op) || op == Op::CopyObject) {
    derive(inst);
  } else if (op == Op::FunctionCall) {
    scan_call({inst}, block);
  } else if (!is_non_semantic(model_, inst)) {
    for (const Id id : inst.used_ids()) op == Op::ExtInst ? note_write(id, block) : note_escape(id);
  }
}

void Storage::scan_call(Call call, BlockId block) {
  const Effects* effects = effects_of_(call.callee().id());
  const auto pass = [&](Id pointer, PortRange ports) {
    resolve(pointer);
    if (ports.count == 0 || effects->escaped[ports.first] || !effects->used[ports.first]) return note_escape(pointer);
    if (effects->written[ports.first]) note_write(pointer, block);
  };
  size_t index = 0;
  for (const Operand argument : call.arguments())
    pass(argument.id(), effects ? effects->parameter(index++) : PortRange());
  if (!effects) return;
  if (effects->kills()) writers_[active_set].push_back(block);
  for (Port port = port::first_global; (effects->used >> port).any(); ++port)
    if (effects->used[port]) pass(globals_.variable_at(port), {port, 1});
}

// At the iterated dominance frontier of each cell's writers.
void Storage::place_phis(std::span<const BlockId> order, WorkBudget& budget) {
  const Flow& flow = function_.flow();
  if (std::ranges::all_of(writers_, &std::vector<BlockId>::empty)) return;
  BlockTable<SmallVector<BlockId, 2>> frontiers(flow.size());
  for (const BlockId join : order)
    for (const BlockId from : flow.predecessors(join))
      for (BlockId block = from; flow.reachable(from) && block != flow.dominators().parent(join) &&
                                 (frontiers[block].empty() || frontiers[block].back() != join) && budget.spend();
           block = flow.dominators().parent(block))
        frontiers[block].push_back(join);
  for (const CellId cell : writers_.indices()) {
    if (owners_[cell] && variables_[owners_[cell]].escapes) continue;
    for (std::vector<BlockId> pending = writers_[cell]; !pending.empty() && !budget.is_spent();) {
      const BlockId block = pending.back();
      pending.pop_back();
      budget.spend(frontiers[block].size());
      for (const BlockId join : frontiers[block])
        if (phi_cells_[join].empty() || phi_cells_[join].back() != cell) {
          budget.spend(flow.predecessors(join).size());
          phi_cells_[join].push_back(cell);
          pending.push_back(join);
        }
    }
  }
}

}  // namespace spvflow::divergence
