#include "analysis/flow/lockstep/memory.h"

#include "analysis/flow/lockstep/built_ins.h"

namespace spvflow::lockstep {
namespace {

constexpr uint32_t address_width = 64;

AccessKind kind_of_atomic(Op op) {
  if (op == Op::AtomicLoad) return AccessKind::AtomicRead;
  return is_one_of(op, Op::AtomicStore, Op::AtomicExchange, Op::AtomicFlagClear) ? AccessKind::AtomicWrite
                                                                                 : AccessKind::AtomicUpdate;
}

}  // namespace

Memory::Memory(Machine& machine) : machine_(machine), values_(machine.values) {
  for (const Inst variable : machine.program.variables) add_global(variable);
}

Value Memory::add(Id variable, Space space, const Shape& held, size_t first_cell) {
  values_.spend(1);
  pointers_.push_back({variable, space, &held, &held, static_cast<uint32_t>(first_cell), 0, {}, {{}, held.size}});
  return {.base = std::ssize(pointers_) - 1, .form = Value::Form::Pointer};
}

Memory::Space Memory::space_of(divergence::Source source) {
  if (source.differs == divergence::differs::never) return Space::ReadOnly;
  return source.reason == divergence::Reason::SharedMemory ? Space::Buffer : Space::Varying;
}

void Memory::add_global(Inst variable) {
  const Program& program = machine_.program;
  const Id id = variable.result();
  const Shape& type = program.shapes.of(variable.type());
  const divergence::Globals::Memory* known = program.globals.find(id);
  if (type.op != Op::TypePointer || !known) return;
  const Shape& held = *type.element;
  const Operand initializer = Variable{variable}.initializer();
  if (type.storage == spv::StorageClass::Workgroup && !held.is_too_large) {
    // Variables that are blocks all lie over the same memory.
    if (initializer || program.model.type(held.id).holds(holding::block))
      machine_.add_event(Event::Kind::UnknownWrite).variable = id;
    return machine_.define_global(id, type, add(id, Space::Workgroup, held));
  }
  std::vector<Value>& cells = machine_.path.cells;
  const size_t first = cells.size();
  cells.resize(first + held.slots(), undefined_value);
  const Output contents{&held, std::span(cells).subspan(first)};
  const auto built_in = static_cast<spv::BuiltIn>(
      program.model.decoration_value(id, spv::Decoration::BuiltIn).value_or(static_cast<uint32_t>(spv::BuiltIn::Max)));
  if (type.storage == spv::StorageClass::Private ||
      (type.storage == spv::StorageClass::Input && read_built_in(machine_, built_in, contents))) {
    if (initializer) machine_.copy(machine_.input(initializer.id()).slots, contents.slots);
    machine_.define_global(id, type, add(id, Space::Own, held, first));
    pointers_.back().assumptions = assumptions_of(built_in);
  } else {
    cells.resize(first);
    machine_.define_global(id, type, add(id, space_of(known->whole), held));
  }
}

Value Memory::argument(Id parameter, const Shape& pointer) {
  if (pointer.storage != spv::StorageClass::Workgroup || pointer.element->is_too_large)
    return add(parameter, space_of(machine_.program.globals.any_in(pointer.storage)), *pointer.element);
  return add(parameter, Space::Workgroup, *pointer.element);
}

void Memory::add_variable(Inst variable, Output result) {
  const uint32_t* cell = machine_.frame->schedule.variables.find(variable.result());
  if (!cell || result.shape->op != Op::TypePointer) return machine_.fill(result.slots, false);
  result.slots[0] = add(variable.result(), Space::Own, *result.shape->element, machine_.frame->first_cell + *cell);
  if (const Operand initializer = Variable{variable}.initializer())
    machine_.copy(machine_.input(initializer.id()).slots, cells_of(pointers_.back()).slots);
}

const Memory::Pointer* Memory::find(Value pointer) const {
  return pointer.form == Value::Form::Pointer ? &pointers_[static_cast<size_t>(pointer.base)] : nullptr;
}

bool Memory::is_uniform(Value pointer) const {
  const Pointer* found = find(pointer);
  return (found ? found->offset : pointer).is_uniform();
}

Output Memory::cells_of(const Pointer& pointer) {
  const std::span<Value> cells = machine_.path.cells;
  const size_t count = pointer.whole->slots();
  return {pointer.whole,
          pointer.first_cell + count <= cells.size() ? cells.subspan(pointer.first_cell, count) : cells.first(0)};
}

std::span<const Value> Memory::cells_behind(Value pointer) {
  const Pointer* found = find(pointer);
  return found && found->space == Space::Own ? cells_of(*found).slots : std::span<Value>();
}

void Memory::step(Pointer& pointer, Value index, int64_t stride) {
  if (index.is_constant() && pointer.offset.is_constant()) {
    pointer.offset.base = wrapping_sum(pointer.offset.base, wrapping_product(index.base, stride));
    return;
  }
  if (index.form != Value::Form::Number || values_.both(index.unknown, machine_.path.lanes) != LaneSet::None ||
      (index.pattern && pointer.space != Space::Workgroup)) {
    pointer.offset = unknown_value;
    return;
  }
  index.unknown = LaneSet::None;
  Arithmetic& arithmetic = machine_.arithmetic;
  pointer.offset = arithmetic.binary(Op::IAdd, pointer.offset,
                                     arithmetic.binary(Op::IMul, index, {stride}, address_width), address_width);
}

void Memory::check_range(Pointer& pointer, Operand index, Value number) {
  const std::optional<int64_t> length = pointer.part->length;
  if (!length || pointer.stray || !machine_.run.has_lanes() || !machine_.knows(number)) return;
  const std::optional<Values::Range> range = values_.range(number);
  if (range && range->least >= 0 && range->most < *length) return;
  const LaneBits& active = values_.bits(machine_.path.lanes);
  const int64_t* differences = values_.differences(number);
  const auto strays = [&](Lane lane) {
    return static_cast<uint64_t>(wrapping_sum(number.base, differences[lane])) >= static_cast<uint64_t>(*length) &&
           active[lane];
  };
  // Mostly a branch has kept those lanes away.
  values_.spend_on_lanes();
  Lane first = 0;
  while (first < values_.lanes() && !strays(first)) ++first;
  if (first < values_.lanes()) pointer.stray = strays_.add({index, number, pointer.part, values_.lanes_where(strays)});
}

void Memory::enter(Pointer& pointer, Operand index) {
  const Value number = machine_.scalar(index.id());
  const Shape& composite = *pointer.part;
  if (composite.has_elements()) {
    check_range(pointer, index, number);
    pointer.part = composite.element;
    step(pointer, number, pointer.part->size);
  } else if (const auto member =
                 number.is_constant() ? composite.part(static_cast<uint64_t>(number.base)) : std::nullopt) {
    // Only some members of a buffer may be read-only.
    const divergence::Globals::Memory* known = pointer.space == Space::Buffer && &composite == pointer.whole
                                                   ? machine_.program.globals.find(pointer.variable)
                                                   : nullptr;
    if (known && number.base < std::ssize(known->members))
      pointer.space = space_of(known->members[static_cast<size_t>(number.base)]);
    pointer.part = member->shape;
    step(pointer, {member->offset}, 1);
  } else {
    pointer.offset = unknown_value;
  }
  if (pointer.offset.is_whole() && !pointer.offset.symbol) pointer.around = {pointer.offset, pointer.part->size};
}

void Memory::derive(Inst chain, Output result) {
  const Value base = machine_.scalar(AccessChain{chain}.base().id());
  if (!find(base)) {
    const auto is_uniform = [&](Id id) { return machine_.input(id).is_uniform(); };
    return machine_.fill(result.slots, std::ranges::all_of(chain.operand_ids(), is_uniform));
  }
  Pointer pointer = *find(base);
  const bool has_element = chain.op() == Op::PtrAccessChain || chain.op() == Op::InBoundsPtrAccessChain;
  if (const Value element = has_element ? machine_.scalar(chain.id(2)) : Value{0}; element != Value{0}) {
    step(pointer, element, pointer.part->size);
    // An unknown element may lie beyond what the base points to.
    constexpr int64_t everywhere = int64_t{1} << 56;
    pointer.around = pointer.offset.is_whole() && !pointer.offset.symbol ? Stretch{pointer.offset, pointer.part->size}
                                                                         : Stretch{{0}, everywhere};
  }
  for (const Operand index : operands_from(chain, has_element ? 3 : 2)) enter(pointer, index);
  constexpr size_t steps_a_pointer = 3;
  values_.spend(steps_a_pointer + chain.operand_count());
  pointers_.push_back(pointer);
  result.slots[0] = {.base = std::ssize(pointers_) - 1, .form = Value::Form::Pointer};
}

LaneSet Memory::lanes_in_range(const Pointer& pointer, Inst access) {
  const Path& path = machine_.path;
  if (!pointer.stray) return path.lanes;
  const Stray& stray = strays_[pointer.stray];
  const LaneSet outside = values_.both(path.lanes, stray.lanes);
  if (outside == LaneSet::None) return path.lanes;
  // An unknown condition may be what keeps the index in range, and a loop's test most likely is. But one that all lanes
  // share cannot keep out only some.
  const bool is_for_all = outside == path.lanes;
  const bool holds = !path.guard || (!is_for_all && !machine_.guards.varies(path.guard));
  if (machine_.summarized_loops == 0 && (holds || !machine_.guards.keeps_looping(path.guard))) {
    std::vector<Overrun>& overruns = machine_.run.overruns;
    const Lane lane = values_.first_of(outside);
    const auto assumptions = static_cast<Assumptions>(machine_.run.assumptions & assumes::sizes);
    const Overrun overrun{stray.index,
                          access,
                          stray.composite->id,
                          *stray.composite->length,
                          lane,
                          values_.at(stray.number, lane),
                          static_cast<Lane>(values_.bits(outside).count() - 1),
                          is_for_all && !stray.number.pattern,
                          holds && assumptions == 0,
                          assumptions};
    const Inst chain = stray.index.inst;
    const auto [entry, is_new] =
        overruns_.try_emplace(chain.code().words + chain.word_of(stray.index.position), overruns.size());
    if (is_new) overruns.push_back(overrun);
    if (overrun.is_certain && !overruns[entry->second].is_certain) overruns[entry->second] = overrun;
  }
  return values_.without(path.lanes, outside);
}

void Memory::note_access(const Pointer& pointer, Operand operand, AccessKind kind, Value stored) {
  const LaneSet lanes = lanes_in_range(pointer, operand.inst);
  if (pointer.space != Space::Workgroup || lanes == LaneSet::None || !machine_.run.has_lanes()) return;
  machine_.note_meeting(operand.inst);
  Event& event = machine_.add_event(Event::Kind::Access);
  event.lanes = lanes;
  event.variable = pointer.variable;
  event.shape = pointer.whole;
  event.pointer = operand;
  event.access = kind;
  event.exact = {pointer.offset, pointer.part->size};
  event.around = pointer.around;
  event.stored = stored;
}

void Memory::load(Operand operand, Output result) {
  const Input address = machine_.input(operand.id());
  const Pointer* pointer = find(address[0]);
  if (!pointer) {
    const bool is_steady =
        address[0].is_whole() && address.is_uniform() &&
        is_one_of(address.shape->storage, spv::StorageClass::PhysicalStorageBuffer, spv::StorageClass::CrossWorkgroup);
    if (is_steady) machine_.run.assumptions |= assumes::steady_buffers;
    return machine_.fill(result.slots, is_steady);
  }
  if (pointer->stray || pointer->space == Space::Workgroup) note_access(*pointer, operand, AccessKind::Read);
  machine_.run.assumptions |= pointer->assumptions;
  const Value offset = pointer->offset;
  if (pointer->space == Space::Own) {
    const Output cells = cells_of(*pointer);
    if (offset.is_constant())
      return machine_.read_part({cells.shape, cells.slots}, {pointer->part, offset.base}, result.slots);
    return machine_.fill(result.slots, offset.is_uniform() && cells.is_uniform());
  }
  if (!offset.is_uniform() || pointer->space == Space::Varying) return machine_.fill(result.slots, false);
  if (pointer->space == Space::Buffer) machine_.run.assumptions |= assumes::steady_buffers;
  if (pointer->space != Space::ReadOnly || !result.shape->is_split()) return machine_.fill(result.slots, true);
  for (Value place = offset; Value & slot : result.slots) {
    slot = values_.numbered(Values::operation(static_cast<uint32_t>(Op::Load), pointer->variable.value), place, {},
                            [&] { return values_.fresh(); });
    place.base = wrapping_sum(place.base, 1);
  }
}

void Memory::store(Operand operand, Input stored) {
  const Input address = machine_.input(operand.id());
  const Pointer* pointer = find(address[0]);
  if (!pointer) return spoil(address);
  Value whole = stored[0];
  if (pointer->space == Space::Workgroup) machine_.copy(stored.slots, {&whole, 1});
  note_access(*pointer, operand, AccessKind::Write, whole);
  if (pointer->space != Space::Own) return;
  const Output cells = cells_of(*pointer);
  if (pointer->offset.is_constant())
    return machine_.write_part(cells, {pointer->part, pointer->offset.base}, stored.slots);
  values_.spend(cells.slots.size());
  machine_.fill(cells.slots, pointer->offset.is_uniform() && cells.is_uniform() && stored.is_uniform());
}

void Memory::copy(Inst inst) {
  const Shape* held = machine_.input(inst.id(1)).shape->element;
  if (!held) return spoil(machine_.input(inst.id(0)));
  std::vector<Value> moved(held->slots());
  load({inst, 1}, {held, moved});
  store({inst, 0}, {held, moved});
}

void Memory::access_atomically(Operand operand) {
  const Input address = machine_.input(operand.id());
  const Pointer* pointer = find(address[0]);
  if (!pointer || pointer->space == Space::Own) return spoil(address);
  note_access(*pointer, operand, kind_of_atomic(operand.inst.op()));
}

void Memory::spoil(Input address) {
  using Class = spv::StorageClass;
  const Pointer* pointer = find(address[0]);
  if (pointer ? pointer->space == Space::Workgroup
              : is_one_of(address.shape->storage, Class::Workgroup, Class::Generic))
    machine_.add_event(Event::Kind::UnknownWrite).variable = pointer ? pointer->variable : Id();
  if (pointer ? pointer->space == Space::Own
              : is_one_of(address.shape->storage, Class::Function, Class::Private, Class::Generic)) {
    const std::span<Value> cells = pointer ? cells_of(*pointer).slots : std::span(machine_.path.cells);
    values_.spend(cells.size());
    machine_.fill(cells, false);
  }
}

}  // namespace spvflow::lockstep
