// Takes lanes through branches, loops and calls. A branch on a known condition parts them. One on an unknown condition
// sends them both ways, each under a guard, and what the two paths disagree on is forgotten where they meet.

#include "analysis/flow/lockstep/executor.h"

#include <map>

#include "analysis/base/cancellation.h"
#include "analysis/flow/lockstep/loop_skipper.h"
#include "analysis/flow/lockstep/observations.h"
#include "analysis/flow/lockstep/operations.h"
#include "analysis/flow/lockstep/widening.h"

namespace spvflow::lockstep {
namespace {

// Enough for the loops that only compute a size, such as the next power of two.
constexpr uint32_t most_idle_rounds = 16;
constexpr uint32_t deepest_call = 32;

// The paths of one call that wait at each stop, and its loops.
struct Waiting {
  std::vector<std::optional<Path>> paths;
  std::vector<LoopState> loops;
};

class Executor {
 public:
  Executor(const Program& program, Run& run, Purpose purpose, size_t most_steps)
      : run_(run),
        values_(run.values),
        purpose_(purpose),
        most_steps_(most_steps),
        machine_(program, run),
        memory_(machine_),
        skipper_(machine_, memory_),
        path_(machine_.path) {}

  void run() {
    if (const Schedule* schedule = schedule_for(run_.launch.function)) {
      Frame frame = open(*schedule, 0);
      machine_.frame = &frame;
      for (const auto& [inst, slot] : schedule->parameters) {
        const Output parameter = machine_.output(slot);
        machine_.fill(parameter.slots, true);
        if (slot.shape->op == Op::TypePointer) parameter.slots[0] = memory_.argument(inst.result(), *slot.shape);
        // Only the kernel's caller knows what is there.
        if (slot.shape->storage == spv::StorageClass::Workgroup)
          machine_.add_event(Event::Kind::UnknownWrite).variable = inst.result();
      }
      sweep(frame);
      machine_.frame = nullptr;
    }
    if (purpose_ != Purpose::Findings || !run_.has_lanes() || run_.extent == Extent::Damaged) return;
    const size_t limit = values_.steps() + most_steps_;
    if (!find_races(machine_.events, machine_.meetings, machine_.guards, limit, run_) ||
        !find_unset_touches(machine_.events, machine_.guards, limit, run_))
      run_.extent = Extent::TooLong;
  }

 private:
  bool has_stopped() {
    if (run_.came_to_end() && (values_.steps() > most_steps_ || is_cancelled())) run_.extent = Extent::TooLong;
    return !run_.came_to_end();
  }

  // Null for a function without a body, or if the run has to stop.
  const Schedule* schedule_for(Id function) {
    const auto [entry, is_new] = schedules_.try_emplace(function);
    if (!is_new) return entry->second ? &*entry->second : nullptr;
    const Module& module = machine_.program.module;
    if (!run_.functions.emplace_back(called_now(module, function)).serial) {
      run_.extent = Extent::Damaged;
      return nullptr;
    }
    const Section& section = module.definition(function).section();
    if (std::ranges::all_of(section.chunks, std::logical_not(), &Chunk::labels)) return nullptr;
    // A function that is too long to run is not even read.
    values_.spend(2 * section.instruction_count());
    if (has_stopped()) return nullptr;
    std::variant<Schedule, Obstacle> made = schedule_of(module, section, machine_.program.shapes);
    if (const Obstacle* obstacle = std::get_if<Obstacle>(&made)) {
      run_.extent = *obstacle == Obstacle::Irreducible ? Extent::Irreducible : Extent::Damaged;
      return nullptr;
    }
    return &entry->second.emplace(std::move(std::get<Schedule>(made)));
  }

  Frame open(const Schedule& schedule, uint32_t depth) {
    values_.spend((schedule.registers + schedule.cells + schedule.stops.size()) / cells_a_step);
    Frame frame{schedule, path_.cells.size(), depth, machine_.loops, std::vector(schedule.registers, unknown_value)};
    path_.cells.resize(path_.cells.size() + schedule.cells, undefined_value);
    return frame;
  }

  // Runs a call to its end. The path is then that of the lanes that returned, and has no lanes if none did.
  void sweep(Frame& frame) {  // NOLINT(misc-no-recursion): see `deepest_call`
    const Schedule& schedule = frame.schedule;
    Waiting waiting{std::vector<std::optional<Path>>(schedule.stops.size()),
                    std::vector<LoopState>(schedule.loops.size())};
    waiting.paths[0] = std::move(path_);
    for (Position at = 0; at < schedule.end() && run_.came_to_end();) {
      const Schedule::Stop& stop = schedule.stops[at];
      const bool has_lanes = take(waiting, at);
      if (!stop.label) {
        at = end_round(waiting, *stop.loop, has_lanes);
        continue;
      }
      const bool is_header = stop.loop && schedule.loops[*stop.loop].header == at;
      if (has_lanes && !has_stopped() && (!is_header || begin_round(waiting, *stop.loop)) && run_block(stop))
        leave(waiting, at);
      ++at;
    }
    if (!take(waiting, schedule.end()) || !run_.came_to_end()) path_.lanes = LaneSet::None;
  }

  bool take(Waiting& waiting, Position at) {
    std::optional<Path>& waiting_here = waiting.paths[at];
    if (!waiting_here) return false;
    path_ = std::move(*waiting_here);
    waiting_here.reset();
    path_.guard = machine_.guards.arrived(path_.guard, machine_.frame->depth, at);
    return true;
  }

  void enter(const Schedule::Stop& stop) {
    const Frame& frame = *machine_.frame;
    machine_.block = stop.label.result();
    machine_.loops = frame.outer_loops + (stop.loop ? frame.schedule.loops[*stop.loop].depth : 0);
  }

  // For the path at a loop's header. False if the whole loop is skipped.
  bool begin_round(Waiting& waiting, uint32_t loop) {
    LoopState& state = waiting.loops[loop];
    const std::optional<Position> exit =
        state.rounds == 0 && purpose_ == Purpose::Findings ? skipper_.skip(loop) : std::nullopt;
    state.guard = path_.guard;
    if (exit) arrive(waiting.paths[*exit]);
    return !exit;
  }

  // False if no lane comes to the terminator.
  bool run_block(const Schedule::Stop& stop) {  // NOLINT(misc-no-recursion)
    enter(stop);
    note_arrival(machine_);
    values_.spend(1 + stop.steps.size());
    for (const Schedule::Step& phi : stop.phis) sample(phi);
    for (const Schedule::Step& step : stop.steps) {
      if (step.inst.op() == Op::FunctionCall) {
        call(step);
        if (path_.lanes == LaneSet::None) return false;
        enter(stop);
      } else {
        execute(machine_, memory_, step.inst,
                step.result.shape ? machine_.output(step.result) : Output{&machine_.program.shapes.of({}), {}});
      }
      sample(step);
    }
    machine_.note_meeting(stop.merge ? stop.merge : stop.terminator);
    return true;
  }

  void call(const Schedule::Step& step) {  // NOLINT(misc-no-recursion)
    const Call made{step.inst};
    Frame& caller = *machine_.frame;
    if (caller.depth == deepest_call) run_.extent = Extent::TooLong;
    const Schedule* schedule = schedule_for(made.callee().id());
    if (has_stopped()) {
      path_.lanes = LaneSet::None;
      return;
    }
    if (!schedule) {
      for (const Operand argument : made.arguments()) memory_.spoil(machine_.input(argument.id()));
      machine_.add_event(Event::Kind::Gap);
      return machine_.fill(machine_.output(step.result).slots, false);
    }
    Frame callee = open(*schedule, caller.depth + 1);
    for (uint32_t i = 0; i < schedule->parameters.size(); ++i) {
      const Input argument = machine_.input(step.inst.id(2 + i));
      machine_.frame = &callee;
      machine_.copy(argument.slots, machine_.output(schedule->parameters[i].result).slots);
      sample(schedule->parameters[i]);
      machine_.frame = &caller;
    }
    machine_.frame = &callee;
    sweep(callee);
    const std::span<Value> returned =
        path_.lanes == LaneSet::None ? std::span<Value>() : machine_.output(schedule->returned).slots;
    machine_.frame = &caller;
    if (path_.lanes == LaneSet::None) return;
    machine_.copy(returned, machine_.output(step.result).slots);
    path_.cells.resize(callee.first_cell);
  }

  void leave(Waiting& waiting, Position from) {
    const Schedule& schedule = machine_.frame->schedule;
    const Schedule::Stop& stop = schedule.stops[from];
    const Terminator terminator{stop.terminator};
    if (terminator.inst.op() == Op::ReturnValue)
      machine_.copy(machine_.input(terminator.subject().id()).slots, machine_.output(schedule.returned).slots);
    if (terminator.is_return()) return arrive(waiting.paths[schedule.end()]);
    if (stop.targets.empty()) return;
    if (terminator.inst.op() == Op::Branch) return follow(waiting, stop, 0);
    const Input subject = machine_.input(terminator.subject().id());
    const Value tested = subject[0];
    if (terminator.inst.op() == Op::BranchConditional) {
      if (!branch_off(waiting, stop, tested, 0, 1)) follow(waiting, stop, 1);
      return;
    }
    const uint32_t width = subject.shape->width;
    for (size_t slot = 1; slot < stop.targets.size(); ++slot) {
      const auto literal = static_cast<int64_t>(terminator.literal(slot).bits().value_or(0));
      const Value matches =
          width == 0 ? unknown_value
                     : machine_.arithmetic.binary(Op::IEqual, tested, {sign_extended(literal, width)}, width);
      if (branch_off(waiting, stop, matches, slot, 0) || has_stopped()) return;
    }
    follow(waiting, stop, 0);
  }

  // Sends the lanes for which the condition may hold to the target in `slot`, and keeps those for which it may not.
  // True if none are kept.
  bool branch_off(Waiting& waiting, const Schedule::Stop& stop, Value condition, size_t slot, size_t other_slot) {
    const bool is_shared = condition.is_whole() && condition.is_uniform() && condition.symbol;
    if (const std::optional<bool> earlier =
            is_shared ? machine_.guards.side_of(path_.guard, condition.symbol) : std::nullopt)
      condition = {*earlier == (condition.base == 0) ? 1 : 0};
    const LaneSet taking = values_.without(path_.lanes, values_.lanes_with(condition, false));
    const LaneSet staying = values_.without(path_.lanes, values_.lanes_with(condition, true));
    if (taking == LaneSet::None) return false;
    if (staying == LaneSet::None) {
      follow(waiting, stop, slot);
      return true;
    }
    values_.spend(1 + path_.cells.size() / cells_a_step);
    Path rest{staying, path_.guard, path_.cells};
    path_.lanes = taking;
    if (values_.both(taking, staying) != LaneSet::None) {
      const Symbol symbol = is_shared ? condition.symbol : values_.fresh().symbol;
      const bool side = !is_shared || condition.base == 0;
      const auto guard = [&](bool own_side, size_t own, size_t other) {
        return machine_.guards.add(rest.guard,
                                   {symbol, own_side, is_shared ? Choice::Uniform : Choice::Varying,
                                    round_begun(waiting, stop, own, other), machine_.frame->depth, stop.rejoin});
      };
      path_.guard = guard(side, slot, other_slot);
      rest.guard = guard(!side, other_slot, slot);
    }
    follow(waiting, stop, slot);
    path_ = std::move(rest);
    return false;
  }

  // What taking one target, and not another, says of the loop around the stop.
  Decision::Round round_begun(const Waiting& waiting, const Schedule::Stop& stop, size_t taken, size_t other) const {
    if (!stop.loop) return Decision::Round::None;
    const Position end = machine_.frame->schedule.loops[*stop.loop].end;
    if (stop.targets[taken].position > end || stop.targets[other].position <= end) return Decision::Round::None;
    return waiting.loops[*stop.loop].rounds == 0 && stop.targets[taken].position != end ? Decision::Round::First
                                                                                        : Decision::Round::Later;
  }

  void follow(Waiting& waiting, const Schedule::Stop& stop, size_t slot) {
    const Schedule& schedule = machine_.frame->schedule;
    const Schedule::Target target = stop.targets[slot];
    set_phis(schedule.stops[target.block], stop, slot);
    for (auto loop = stop.loop; loop && schedule.loops[*loop].end < target.position;
         loop = schedule.loops[*loop].parent)
      leave_loop(machine_, waiting.loops[*loop]);
    arrive(waiting.paths[target.position]);
  }

  // All phis take their values at once, so none may see another's new one.
  void set_phis(const Schedule::Stop& to, const Schedule::Stop& from, size_t slot) {
    if (to.phis.empty()) return;
    const Id condition =
        from.terminator.op() == Op::BranchConditional ? Terminator{from.terminator}.subject().id() : Id();
    incoming_.clear();
    for (const Schedule::Step& phi : to.phis) {
      const size_t first = incoming_.size();
      incoming_.resize(first + phi.result.shape->slots(), unknown_value);
      values_.spend(1 + phi.inst.operand_count() / cells_a_step);
      for (const Phi::Incoming pair : Phi{phi.inst}.incoming()) {
        if (pair.parent.id() != from.label.result()) continue;
        machine_.copy(machine_.input(pair.value.id()).slots, std::span(incoming_).subspan(first));
        // Compilers write `a && b` as a phi of the condition that led to it.
        if (condition && pair.value.id() == condition) incoming_[first] = {slot == 0 ? 1 : 0};
        break;
      }
    }
    for (auto next = incoming_.begin(); const Schedule::Step& phi : to.phis)
      for (Value& cell : machine_.output(phi.result).slots) cell = *next++;
  }

  void arrive(std::optional<Path>& earlier) {
    if (!earlier) {
      earlier = std::move(path_);
      return;
    }
    const auto [guard, choice] = machine_.guards.merge(
        earlier->guard, path_.guard, earlier->lanes == path_.lanes ? Choice::Uniform : Choice::Varying);
    const LaneSet common = values_.both(earlier->lanes, path_.lanes);
    values_.spend(1 + path_.cells.size() / cells_a_step);
    for (size_t i = 0; i < path_.cells.size(); ++i) {
      const Value old = earlier->cells[i];
      const Value own = path_.cells[i];
      if (old == own) continue;
      values_.spend(1);
      Value& merged = earlier->cells[i];
      if (earlier->lanes != path_.lanes) merged = values_.blend(path_.lanes, own, old);
      if (common == LaneSet::None) continue;
      const Value either = values_.join(old, own, choice);
      merged = earlier->lanes == path_.lanes ? either : values_.blend(common, either, merged);
    }
    earlier->lanes = values_.either(earlier->lanes, path_.lanes);
    earlier->guard = guard;
  }

  // Gives the stop to go on at: the loop's header if the path goes round again.
  Position end_round(Waiting& waiting, uint32_t number, bool has_lanes) {
    const Schedule& schedule = machine_.frame->schedule;
    const Schedule::Loop& loop = schedule.loops[number];
    LoopState& state = waiting.loops[number];
    values_.spend((loop.end - loop.header) / cells_a_step);
    if (!has_lanes || (state.at_header && !widen(machine_, state))) {
      if (state.first_widened) --machine_.summarized_loops;
      state = {};
      return loop.end + 1;
    }
    ++state.rounds;
    // Past half the steps, the rest are kept for the code after the loops.
    const bool is_cut = !state.may_have_ended && !loop.is_idle && !state.at_header && values_.steps() > most_steps_ / 2;
    if (is_cut && run_.extent == Extent::Whole) {
      run_.extent = Extent::LoopsCut;
      run_.cut_loop = schedule.stops[loop.header].label;
    }
    if (is_cut || state.at_header || state.may_have_ended || (loop.is_idle && state.rounds >= most_idle_rounds)) {
      state.is_cut = state.is_cut || is_cut;
      values_.spend(path_.cells.size() / cells_a_step);
      state.at_header = path_;
    }
    waiting.paths[loop.header] = std::move(path_);
    return loop.header;
  }

  void sample(const Schedule::Step& step) {
    if (purpose_ == Purpose::Samples) note_sample(machine_, step);
  }

  Run& run_;
  Values& values_;
  Purpose purpose_;
  size_t most_steps_;
  Machine machine_;
  Memory memory_;
  LoopSkipper skipper_;
  Path& path_;
  std::map<Id, std::optional<Schedule>> schedules_;
  std::vector<Value> incoming_;
};

}  // namespace

Run::Called called_now(const Module& module, Id function) {
  if (!function || module.definition(function).op != Op::Function || !module.definition(function).reliable())
    return {function};
  const Section& section = module.definition(function).section();
  return {function, section.serial, section.stamps_issued};
}

Run run_workgroup(const Program& program, const Launch& launch, Purpose purpose, size_t most_steps) {
  // See Patterns::Slopes.
  constexpr Lane origin_and_axes = 4;
  const uint32_t lanes = launch.known == Launch::Size::Unknown ? origin_and_axes : launch.invocations();
  Run run{launch, Values(std::min(lanes, most_lanes))};
  if (launch.known == Launch::Size::Default) run.assumptions = assumes::default_size;
  if (lanes > most_lanes) {
    run.extent = Extent::TooManyLanes;
  } else if (program.variables.size() > most_steps) {
    run.extent = Extent::TooLong;
  } else {
    Executor(program, run, purpose, most_steps).run();
  }
  return run;
}

}  // namespace spvflow::lockstep
