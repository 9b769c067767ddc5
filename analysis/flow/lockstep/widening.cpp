#include "analysis/flow/lockstep/widening.h"

namespace spvflow::lockstep {

bool widen(Machine& machine, LoopState& state) {
  Path& path = machine.path;
  Values& values = machine.values;
  const Path& before = *state.at_header;
  const bool is_first = !state.first_widened;
  if (is_first) {
    state.first_widened = values.next_symbol();
    ++machine.summarized_loops;
    if (state.is_cut) machine.add_event(Event::Kind::Gap);
  }
  bool has_changed = is_first || before.lanes != path.lanes ||
                     machine.guards.varies(before.guard) != machine.guards.varies(path.guard);
  values.spend(path.cells.size() / cells_a_step);
  for (size_t i = 0; i < path.cells.size(); ++i) {
    const Value old = before.cells[i];
    Value& cell = path.cells[i];
    if (old == cell) continue;
    const bool keeps_pattern =
        cell.is_whole() && (old == undefined_value || (old.is_whole() && old.pattern == cell.pattern));
    const bool was_widened = old.symbol && old.symbol >= state.first_widened;
    if (old == unknown_value || (was_widened && (keeps_pattern || cell == undefined_value))) {
      // A guard may hold what the last round decided on its symbol.
      cell = was_widened ? Value{old.base, old.pattern, values.fresh().symbol} : old;
      continue;
    }
    cell = keeps_pattern ? Value{cell.base, cell.pattern, values.fresh().symbol} : unknown_value;
    has_changed = true;
  }
  return has_changed;
}

void leave_loop(Machine& machine, LoopState& state) {
  Path& path = machine.path;
  Values& values = machine.values;
  values.spend(1);
  if (path.guard != state.guard) state.may_have_ended = true;
  if (!state.first_widened || machine.is_together()) return;
  // Lanes may leave in different rounds, so they no longer share what changes.
  values.spend(path.cells.size() / cells_a_step);
  for (Value& cell : path.cells)
    if (cell.symbol && cell.symbol >= state.first_widened) cell = unknown_value;
}

}  // namespace spvflow::lockstep
