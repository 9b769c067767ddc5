#include "analysis/flow/divergence/operation_facts.h"

#include "analysis/flow/divergence/transfer_functions.h"

namespace spvflow::divergence {

FactList OperationFacts::components_of(Id id) {
  const Type type = values_.type_of(id);
  if (type.op() != Op::TypeVector) return FactList(1, values_.fact_of(id));
  return values_.spread(values_.value_of(id), tracked_members(type), type);
}

void OperationFacts::construct(Inst inst) {
  FactList parts;
  const Type type = model_.type(inst.type());
  for (const Operand part : operands_from(inst, 1))
    parts.append(type.op() == Op::TypeVector ? components_of(part.id()) : FactList(1, values_.fact_of(part.id())));
  Value value = values_.joined(std::move(parts));
  if (value.members.size() > most_tracked_members ||
      (type.op() == Op::TypeVector && type.count() != value.members.size()))
    value.members.clear();
  values_.define_as(inst, std::move(value));
}

void OperationFacts::extract(Inst inst) {
  const Value from = values_.value_of(inst.id(1));
  const uint32_t index = inst.number(2).value_or(UINT32_MAX);
  const bool is_apart = index < from.members.size();
  const FactId part = is_apart ? from.members[index] : from.whole;
  const bool is_one_of_many = is_aggregate(values_.type_of(inst.id(1))) && (!is_apart || inst.operand_count() > 3);
  values_.define_as(inst, {is_one_of_many ? values_.weakened(part) : part});
}

void OperationFacts::insert(Inst inst) {
  const Type type = model_.type(inst.type());
  FactList members = values_.spread(values_.value_of(inst.id(2)), tracked_members(type), type);
  const uint32_t index = inst.number(3).value_or(UINT32_MAX);
  if (members.size() == 1 || index >= members.size()) return compute(inst);
  members[index] = inst.operand_count() == 4 ? values_.fact_of(inst.id(1))
                                             : values_.add({}, {members[index], values_.fact_of(inst.id(1))});
  values_.define_as(inst, values_.joined(std::move(members)));
}

void OperationFacts::shuffle(Inst inst) {
  FactList given = components_of(inst.id(1));
  given.append(components_of(inst.id(2)));
  const auto count = [&](Id id) {
    return values_.type_of(id).op() == Op::TypeVector ? values_.type_of(id).count() : 0;
  };
  if (given.size() != count(inst.id(1)) + count(inst.id(2))) return compute(inst);
  FactList chosen;
  for (const Operand index : operands_from(inst, 3))
    chosen.push_back(index.number() < given.size() ? given[index.number().value_or(0)] : FactId());
  values_.define_as(inst, values_.joined(std::move(chosen)));
}

std::optional<uint64_t> OperationFacts::number_in(Id id, size_t component) const {
  const Constant constant = model_.constant(id);
  if (constant.op() != Op::ConstantComposite) return constant.bits();
  return component < constant.member_count() ? model_.constant(constant.member_id(component)).bits() : std::nullopt;
}

FactId OperationFacts::compute_component(Inst inst, size_t component, std::span<const FactId> causes) {
  const Coordinates& coordinates = values_.coordinates;
  const bool cancels = causes.size() == 2 && coordinates.has(causes[0]) &&
                       coordinates.cancels(inst.op(), causes[0], causes[1], number_in(inst.id(2), component));
  return cancels ? FactId() : values_.add({FactKind::Value, inst}, causes);
}

bool OperationFacts::compute_components(Inst inst) {
  const Type type = model_.type(inst.type());
  const size_t count = type.op() == Op::TypeVector ? tracked_members(type) : 1;
  if (count == 1 && !type.is_integer()) return false;
  // Only a bitcast makes a scalar of a vector.
  if (count == 1 && inst.op() != Op::Bitcast) {
    FactList causes;
    for (const Id id : inst.operand_ids()) causes.push_back(values_.fact_of(id));
    values_.define(inst, {compute_component(inst, 0, causes)});
    return true;
  }
  // Those of each operand in turn, where a scalar stands for every component.
  SmallVector<FactId, 16> operands;
  bool keeps_length = true;  // the first operand has as many components as the result
  for (const Operand operand : operands_from(inst, inst.is(trait::extended) ? Extended::first_argument : 1)) {
    const FactList components = components_of(operand.id());
    if (components.size() != 1 && components.size() != count) return false;
    if (operands.empty()) keeps_length = components.size() == count;
    for (size_t i = 0; i < count; ++i) operands.push_back(components[components.size() == 1 ? 0 : i]);
  }

  FactList results;
  for (size_t i = 0; i < count; ++i) {
    FactList causes;
    for (size_t at = i; at < operands.size(); at += count) causes.push_back(operands[at]);
    results.push_back(compute_component(inst, i, causes));
    if (inst.op() == Op::Bitcast && keeps_length) values_.coordinates.copied(causes[0], results.back());
  }
  values_.define(inst, values_.joined(std::move(results)));
  return true;
}

void OperationFacts::compute(Inst inst) {
  if (is_componentwise(model_, inst) && compute_components(inst)) return;
  const TransferFunction transfer = transfer_function_of(model_, inst);
  if (transfer.moved && !values_.fact_of(transfer.moved)) return values_.define(inst, {});
  FactList operands;
  std::vector<Id> pointers;
  for (const Id id : inst.operand_ids()) {
    const bool is_accessed = inst.op() == Op::ExtInst && values_.type_of(id).is_pointer();
    operands.push_back(is_accessed ? memory_.read(inst, id).whole : values_.fact_of(id));
    if (is_accessed) pointers.push_back(id);
  }
  FactId result = values_.add(
      {FactKind::Value, inst, {}, transfer.is_pure ? LoopId() : values_.loop(), transfer.source, transfer.passes},
      operands);
  if (transfer.lane && result)
    result = values_.add({}, {result, values_.add({FactKind::Value, inst}, {values_.fact_of(transfer.lane)})});
  for (const Id pointer : pointers) memory_.write(inst, pointer, {result});
  // The members of a sum with its carry, and the like, all depend on the operands.
  const Type type = model_.type(inst.type());
  const bool is_pair = type.op() == Op::TypeStruct && type.member_count() == 2 && inst.op() != Op::Select &&
                       inst.op() != Op::CompositeInsert;
  values_.define(inst, {result, FactList(is_pair ? 2 : 0, result)});
}

}  // namespace spvflow::divergence
