#include "analysis/flow/divergence/memory_facts.h"

namespace spvflow::divergence {

void MemoryFacts::roll_back(size_t checkpoint) {
  for (; undo_.size() > checkpoint; undo_.pop_back()) contents_[undo_.back().first] = undo_.back().second;
}

const TrackedVariable* MemoryFacts::tracked(const Address* address) const {
  const TrackedVariable* variable = address && address->variable ? &storage_.variables()[address->variable] : nullptr;
  return variable && !variable->escapes ? variable : nullptr;
}

Type MemoryFacts::member_type(Type composite, uint32_t index) const {
  return composite.op() == Op::TypeStruct ? model_.type(composite.member_id(index)) : composite.inner();
}

Value MemoryFacts::read(Inst inst, Id pointer) {
  const Address* address = storage_.address(pointer);
  const FactId where = values_.fact_of(pointer);
  const TrackedVariable* variable = tracked(address);
  if (!variable) {
    Value value = read_untracked(inst, pointer, where);
    // Each member of a struct that is read from a place that differs does differ, and not just some member.
    if (const Type held = where ? values_.type_of(pointer).inner() : Type();
        held.op() == Op::TypeStruct && tracked_members(held) > 1 && value.members.empty())
      value.members.assign(tracked_members(held), value.whole);
    return value;
  }
  const CellRange cells_at = storage_.cells_at(*address);
  const bool is_one_of_many =
      !cells_at.is_exact && is_aggregate(variable->held) &&
      (!variable->is_split() || cells_at.cells > 1 || is_aggregate(member_type(variable->held, *address->member)));
  FactList members;
  for (uint32_t i = 0; i < cells_at.cells; ++i) {
    const FactId held = content(cells_at.cell(i));
    members.push_back(
        values_.add({FactKind::Read, inst, variable->id}, {is_one_of_many ? values_.weakened(held) : held, where}));
    if (cells_at.is_exact) values_.coordinates.copied(held, members.back());
  }
  Value value = values_.joined(std::move(members));
  if (!cells_at.is_exact) value.members.clear();
  return value;
}

Value MemoryFacts::read_untracked(Inst inst, Id pointer, FactId where) {
  const Address* address = storage_.address(pointer);
  const auto from = [&](Source source) {
    const bool changes = source.reason == Reason::SharedMemory || source.reason == Reason::NotFollowed;
    const LoopId loop = changes && source.differs != differs::never ? values_.loop() : LoopId();
    return values_.add({FactKind::Read, inst, address ? address->root : pointer, loop, source}, {where});
  };
  if (is_after_barrier && inst.op() == Op::Load && points_into_workgroup(values_.type_of(pointer)) &&
      !(address && model_.has_decoration(address->root, spv::Decoration::Volatile)))
    return {values_.add({FactKind::Read, inst, address ? address->root : pointer}, {where, values_.changing()})};
  const Globals::Memory* memory = address ? globals_.find(address->root) : nullptr;
  if (!memory) {
    const Type type = values_.type_of(pointer);
    return {from(type.is_pointer() ? globals_.any_in(type.storage_class()) : Source{differs::for_all_we_know})};
  }
  const auto from_member = [&](size_t member) {
    const FactId fact = from(memory->members[member]);
    if (member < memory->coordinates.size()) values_.coordinates.set(fact, memory->coordinates[member]);
    return fact;
  };
  if (address->member && *address->member < memory->members.size()) return {from_member(*address->member)};
  Value value{from(memory->whole)};
  if (memory->coordinates.size() == 1) values_.coordinates.set(value.whole, memory->coordinates[0]);
  if (address->depth == 0 && memory->members.size() <= most_tracked_members)
    for (size_t i = 0; i < memory->members.size(); ++i) value.members.push_back(from_member(i));
  return value;
}

void MemoryFacts::write(Inst inst, Id pointer, const Value& value) {
  const Address* address = storage_.address(pointer);
  const TrackedVariable* variable = tracked(address);
  if (!variable) return;
  const CellRange cells_at = storage_.cells_at(*address);
  const FactId where = cells_at.is_exact ? FactId() : values_.fact_of(pointer);
  const bool is_one_of_many = !cells_at.is_exact && cells_at.cells > 1 && variable->held.is_array();
  const FactList stored = cells_at.is_exact
                              ? values_.spread(value, cells_at.cells, variable->held)
                              : FactList(cells_at.cells, is_one_of_many ? values_.weakened(value.whole) : value.whole);
  for (uint32_t i = 0; i < cells_at.cells; ++i) {
    const FactId written = values_.add({FactKind::Write, inst, variable->id}, {stored[i], where});
    set(cells_at.cell(i), cells_at.is_exact ? values_.coordinates.copied(stored[i], written)
                                            : values_.add({}, {written, content(cells_at.cell(i))}));
  }
}

}  // namespace spvflow::divergence
