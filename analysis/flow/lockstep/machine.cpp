#include "analysis/flow/lockstep/machine.h"

namespace spvflow::lockstep {
namespace {

// Empty unless it is all there. An invalid module may give any offset.
template <class Scalar>
std::span<Scalar> slots_of(View<Scalar> whole, Shape::Member part) {
  if (part.offset < 0 || part.offset + part.shape->size > std::ssize(whole.slots)) return {};
  return whole.slots.subspan(static_cast<size_t>(part.offset), static_cast<size_t>(part.shape->size));
}

}  // namespace

Machine::Machine(const Program& of, Run& made)
    : program(of),
      run(made),
      values(made.values),
      arithmetic(values, made.has_lanes() ? Patterns::Lanes : Patterns::Slopes),
      guards(values) {}

Input Machine::global(Id id, uint32_t depth) {  // NOLINT(misc-no-recursion): see `deepest`
  constexpr uint32_t deepest = 32;
  if (const Global* known = id ? globals_.find(id) : nullptr) return {known->shape, known->slots};
  const Inst inst = id && depth < deepest ? program.declaration_of(id) : Inst();
  if (!inst) return {&program.shapes.of({}), {&unknown_value, 1}};
  const Shape& shape = program.shapes.of(inst.type());
  std::vector<Value> slots(shape.slots(), unknown_value);
  evaluate(inst, {&shape, slots}, depth + 1);
  values.spend(slots.size());
  globals_.set(id, {&shape, std::move(slots)});
  return {&shape, globals_.find(id)->slots};
}

void Machine::evaluate(Inst constant, Output result, uint32_t depth) {  // NOLINT(misc-no-recursion)
  const Shape& shape = *result.shape;
  if (constant.op() == Op::Undef) {
    std::ranges::fill(result.slots, undefined_value);
    return;
  }
  if (shape.op == Op::TypePointer || constant.is(trait::variable)) return;
  if (shape.is_split() && constant.op() == Op::ConstantNull) {
    std::ranges::fill(result.slots, Value{0});
    return;
  }
  fill(result.slots, true);
  if (shape.is_split() && is_one_of(constant.op(), Op::ConstantComposite, Op::SpecConstantComposite)) {
    for (const Operand member : operands_from(constant, 1))
      if (const std::optional<Shape::Member> part = shape.part(member.position - 1))
        write_part(result, *part, global(member.id(), depth).slots);
  }
  if (shape.width == 0 || shape.size != 1) return;
  if (const std::optional<uint64_t> bits = program.model.constant(constant.result()).bits()) {
    result.slots[0] = {sign_extended(static_cast<int64_t>(*bits), shape.width)};
  } else if (constant.op() == Op::SpecConstantOp) {
    result.slots[0] = evaluate_operation(constant, shape.width, depth);
  } else {
    const std::optional<uint32_t> spec_id = program.model.decoration_value(constant.result(), spv::Decoration::SpecId);
    for (const Launch::Specialization& chosen : run.launch.specializations)
      if (chosen.spec_id == spec_id) result.slots[0] = {sign_extended(chosen.value, shape.width)};
  }
}

Value Machine::evaluate_operation(Inst constant, uint32_t width, uint32_t depth) {  // NOLINT(misc-no-recursion)
  const Op op = Operand{constant, 1}.as<Op>().value_or(Op::Nop);
  const Input first = global(constant.id(2), depth);
  Value value = unknown_value;
  if (op == Op::CompositeExtract && first.shape->width != 0) {
    value = first[constant.number(3).value_or(0)];
  } else if (op == Op::Select) {
    value = arithmetic.select(first[0], global(constant.id(3), depth)[0], global(constant.id(4), depth)[0]);
  } else if (first.shape->width != 0 && is_one_of(op, Op::UConvert, Op::SConvert)) {
    value = arithmetic.convert(op, first[0], first.shape->width, width);
  } else if (first.shape->width != 0 && Arithmetic::knows(op)) {
    value = arithmetic.binary(op, first[0], constant.id(3) ? global(constant.id(3), depth)[0] : Value{0},
                              first.shape->width);
  }
  return value.is_whole() ? value : values.fresh();
}

void Machine::read_part(Input whole, Shape::Member part, std::span<Value> to) {
  if (whole.shape->is_split()) return copy(slots_of(whole, part), to);
  part.shape == whole.shape ? copy(whole.slots, to) : fill(to, whole.is_uniform());
}

void Machine::write_part(Output whole, Shape::Member part, std::span<const Value> from) {
  if (whole.shape->is_split()) return copy(from, slots_of(whole, part));
  if (part.shape == whole.shape) return copy(from, whole.slots);
  fill(whole.slots, whole.is_uniform() && std::ranges::all_of(from, &Value::is_uniform));
}

void Machine::note_meeting(Inst before) {
  if (!is_together() || events.empty()) return;
  // Of the points between two events, only the last of those in the fewest loops is needed.
  const Meeting meeting{before, block, loops, events.size()};
  if (meetings.empty() || meetings.back().events != events.size()) {
    meetings.push_back(meeting);
  } else if (loops <= meetings.back().loops) {
    meetings.back() = meeting;
  }
}

Event& Machine::add_event(Event::Kind kind) {
  constexpr size_t steps_an_event = 4;
  values.spend(steps_an_event);
  return events.emplace_back(Event{kind, path.lanes, path.guard, summarized_loops > 0, run.assumptions});
}

}  // namespace spvflow::lockstep
