// Follows which scalars of each Workgroup variable may have been written, to find the reads of the others.

#include <map>

#include "analysis/flow/lockstep/events.h"

namespace spvflow::lockstep {
namespace {

// More scalars than any device has Workgroup memory for. In a larger variable, any write counts for all of it.
constexpr int64_t most_marked = int64_t{1} << 16;

class UnsetFinder {
 public:
  UnsetFinder(const Guards& guards, Run& run) : guards_(guards), run_(run), values_(run.values) {}

  bool search(std::span<const Event> events, size_t most_steps) {
    // A read that races with a write has its finding.
    for (const Race& race : run_.races)
      if (race.doubt == Race::Doubt::None) variables_[race.place.variable].is_settled = true;
    for (const Event& event : events)
      if (event.kind == Event::Kind::UnknownWrite || event.kind == Event::Kind::Gap ||
          (event.kind == Event::Kind::Access && !reads(event.access)))
        variables_[event.variable].is_ever_written = true;
    for (const Event& event : events) {
      if (values_.steps() > most_steps) return false;
      if (event.kind == Event::Kind::Gap || (event.kind == Event::Kind::UnknownWrite && !event.variable)) break;
      if (event.kind == Event::Kind::UnknownWrite) variables_[event.variable].is_settled = true;
      if (event.kind != Event::Kind::Access) continue;
      if (Variable& variable = variables_[event.variable]; !variable.is_settled)
        reads(event.access) ? check(event, variable) : mark(event, variable);
    }
    return true;
  }

 private:
  struct Variable {
    std::vector<uint8_t> written;  // empty until the first write
    int64_t count = 0;
    bool is_ever_written = false;
    bool is_settled = false;  // all of it may be written, or it has its finding
  };

  // Calls `visit` with each lane and the scalars that it may touch. Lanes in a row that touch the same come only once.
  template <class Visit>
  void for_each_stretch(const Event& event, Visit visit) {
    const LaneBits& lanes = values_.bits(event.lanes);
    const int64_t* differences = values_.differences(event.around.offset);
    const int64_t size = event.shape->size;
    int64_t last = -1;
    values_.spend_on_lanes();
    for (Lane lane = 0; lane < values_.lanes(); ++lane) {
      if (event.lanes != LaneSet::All && !lanes[lane]) continue;
      const int64_t start = std::clamp<int64_t>(wrapping_sum(event.around.offset.base, differences[lane]), 0, size);
      if (start == last) continue;
      last = start;
      const int64_t stop = std::min(start + event.around.size, size);
      constexpr int64_t scalars_a_step = 16;
      values_.spend(static_cast<size_t>(std::min(stop - start, most_marked) / scalars_a_step));
      visit(lane, start, stop);
    }
  }

  void mark(const Event& event, Variable& variable) {
    const int64_t size = event.shape->size;
    if (size <= most_marked) {
      variable.written.resize(static_cast<size_t>(size));
      uint8_t* marks = variable.written.data();
      for_each_stretch(event, [&](Lane /*lane*/, int64_t start, int64_t stop) {
        for (uint8_t *scalar = marks + start, *last = marks + stop; scalar != last; ++scalar) {
          variable.count += 1 - *scalar;
          *scalar = 1;
        }
      });
    }
    variable.is_settled = size > most_marked || variable.count == size;
  }

  // A quick test that nearly every read passes: the first scalar of each lane is written, even of those that do not
  // run.
  bool starts_in_written(const Event& event, const Variable& variable) {
    const std::optional<Values::Range> range = values_.range(event.around.offset);
    if (!range || range->least < 0 || range->most >= std::ssize(variable.written)) return false;
    const uint8_t* marks = variable.written.data() + event.around.offset.base;
    const int64_t* difference = values_.differences(event.around.offset);
    const int64_t* const end = difference + (event.around.offset.pattern ? values_.lanes() : 1);
    values_.spend_on_lanes();
    while (difference != end && marks[*difference] != 0) ++difference;
    return difference == end;
  }

  void check(const Event& event, Variable& variable) {
    if (event.is_summary || starts_in_written(event, variable)) return;
    std::optional<std::pair<Lane, int64_t>> first;
    bool is_for_all = true;
    for_each_stretch(event, [&](Lane lane, int64_t start, int64_t stop) {
      const auto marks = variable.written.begin();
      const bool is_unset =
          start < stop && (variable.written.empty() || std::find(marks + start, marks + stop, 1) == marks + stop);
      if (is_unset && !first) first = {lane, start};
      is_for_all = is_for_all && is_unset;
    });
    const bool is_never_written = !variable.is_ever_written && !variables_[Id()].is_ever_written && run_.came_to_end();
    // An unknown condition may well be what keeps lanes from the part that is not written.
    const bool is_unguarded = guards_.all_beyond(event.guard, {}, {}, [](const Decision& decision) {
      return decision.choice == Choice::Uniform && decision.round == Decision::Round::First;
    });
    if (!first || (!is_unguarded && !variable.written.empty())) return;
    const auto assumptions = static_cast<Assumptions>(is_never_written ? 0 : event.assumptions & assumes::sizes);
    run_.unset_reads.push_back({{event.pointer, event.access, first->first},
                                {event.variable, event.shape,
                                 event.is_placed() ? std::optional(first->second) : std::nullopt, event.exact.size},
                                is_for_all,
                                is_never_written || (is_unguarded && assumptions == 0),
                                assumptions});
    variable.is_settled = true;
  }

  const Guards& guards_;
  Run& run_;
  Values& values_;
  std::map<Id, Variable> variables_;  // none stands for a variable that is not known
};

}  // namespace

bool find_unset_touches(std::span<const Event> events, const Guards& guards, size_t most_steps, Run& run) {
  return UnsetFinder(guards, run).search(events, most_steps);
}

}  // namespace spvflow::lockstep
