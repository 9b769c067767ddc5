#pragma once

#include "analysis/flow/lockstep/arithmetic.h"
#include "analysis/flow/lockstep/events.h"
#include "analysis/flow/lockstep/program.h"

namespace spvflow::lockstep {

// Copying or comparing this many cells is one step.
inline constexpr size_t cells_a_step = 8;

// Some lanes on their way through the code, with what their variables and phis hold.
struct Path {
  LaneSet lanes = LaneSet::All;
  GuardId guard;
  std::vector<Value> cells;  // the global variables', and then those of each open call
};

// One open call.
struct Frame {
  const Schedule& schedule;
  size_t first_cell;
  uint32_t depth;
  uint32_t outer_loops;  // of its callers
  std::vector<Value> registers;
};

// The scalars of an operand or a result: as many as its shape has slots.
template <class Scalar>
struct View {
  const Shape* shape;
  std::span<Scalar> slots;

  // A scalar stands for each component of a vector.
  Value operator[](size_t component) const {
    if (slots.size() == 1) return slots[0];
    return component < slots.size() ? slots[component] : unknown_value;
  }
  bool is_uniform() const { return std::ranges::all_of(slots, &Value::is_uniform); }
};
using Input = View<const Value>;
using Output = View<Value>;

// The state of a run, which its control flow, its memory and its operations share.
class Machine {
 public:
  Machine(const Program& of, Run& made);

  const Program& program;
  Run& run;
  Values& values;
  Arithmetic arithmetic;
  Guards guards;

  Path path;  // the one that is running
  Frame* frame = nullptr;
  Id block;
  uint32_t loops = 0;             // around the block, in its function and in the callers
  uint32_t summarized_loops = 0;  // how many of those are past the rounds that are followed one by one
  std::vector<Event> events;
  std::vector<Meeting> meetings;

  bool is_together() const { return path.lanes == LaneSet::All && !guards.varies(path.guard); }
  // Whether the value is a number in each lane of the path, with no symbol.
  bool knows(Value value) {
    return value.form == Value::Form::Number && !value.symbol &&
           values.both(value.unknown, path.lanes) == LaneSet::None;
  }

  Input input(Id id) {
    const Slot* slot = frame && id ? frame->schedule.slots.find(id) : nullptr;
    if (!slot) return global(id, 0);
    const Output found = output(*slot);
    return {found.shape, found.slots};
  }
  Value scalar(Id id) { return input(id)[0]; }
  Output output(const Slot& slot) {
    Value* first = slot.is_carried ? &path.cells[frame->first_cell + slot.first] : &frame->registers[slot.first];
    return {slot.shape, {first, slot.shape->slots()}};
  }
  void define_global(Id id, const Shape& shape, Value value) { globals_.set(id, {&shape, {value}}); }

  // Gives each a symbol of its own, or makes it unknown.
  void fill(std::span<Value> slots, bool is_uniform) {
    for (Value& slot : slots) slot = is_uniform ? values.fresh() : unknown_value;
  }
  // Between two views of one thing, of which either may be split.
  void copy(std::span<const Value> from, std::span<Value> to) {
    if (from.size() != to.size()) return fill(to, !from.empty() && std::ranges::all_of(from, &Value::is_uniform));
    for (size_t i = 0; i < to.size(); ++i) to[i] = from[i];
  }
  // A part of a value or a variable, which may or may not be split.
  void read_part(Input whole, Shape::Member part, std::span<Value> to);
  void write_part(Output whole, Shape::Member part, std::span<const Value> from);

  Event& add_event(Event::Kind kind);
  // Notes the point before the instruction, if all lanes are together.
  void note_meeting(Inst before);

 private:
  struct Global {
    const Shape* shape;
    std::vector<Value> slots;
  };

  // A constant, worked out when it is first used. `depth` counts the constants that wait for it.
  Input global(Id id, uint32_t depth);
  void evaluate(Inst constant, Output result, uint32_t depth);
  Value evaluate_operation(Inst constant, uint32_t width, uint32_t depth);

  IdMap<Global> globals_;
};

}  // namespace spvflow::lockstep
