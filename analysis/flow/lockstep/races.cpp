// Compares the accesses to each Workgroup variable between two barriers, pair by pair.

#include <map>
#include <set>

#include "analysis/flow/lockstep/events.h"

namespace spvflow::lockstep {
namespace {

// Vulkan allows subgroups of one, but no device in use has them below this.
constexpr Lane smallest_subgroup = 4;

struct Collision {
  Lane first;
  Lane second;
  int64_t offset;
};

// Finds two lanes whose stretches overlap.
class Collisions {
 public:
  struct Side {
    Stretch stretch;
    LaneSet lanes;
  };

  explicit Collisions(Values& values) : values_(values) {}

  // Two of the `ordered` lanes do not count if they lie in one subgroup of this size.
  std::optional<Collision> between(const Side& a, const Side& b, LaneSet ordered, Lane subgroup_size) {
    const std::optional<Values::Range> left = values_.range(a.stretch.offset);
    const std::optional<Values::Range> right = values_.range(b.stretch.offset);
    if (!left || !right || left->most + a.stretch.size <= right->least || right->most + b.stretch.size <= left->least)
      return std::nullopt;
    const int64_t distance = b.stretch.offset.base - a.stretch.offset.base;
    const auto [entry, is_new] =
        searched_.try_emplace({a.stretch.offset.pattern, a.lanes, a.stretch.size, b.stretch.offset.pattern, b.lanes,
                               b.stretch.size, distance, ordered, subgroup_size});
    if (is_new) entry->second = search(a, b, distance, ordered, subgroup_size);
    std::optional<Collision> found = entry->second;
    if (found) found->offset += a.stretch.offset.base;
    return found;
  }

 private:
  // Each lane's difference from the base, in ascending order.
  using Footprint = std::vector<std::pair<int64_t, Lane>>;

  const Footprint& footprint_of(const Side& side) {
    const auto [entry, is_new] = footprints_.try_emplace({side.stretch.offset.pattern, side.lanes});
    Footprint& footprint = entry->second;
    if (!is_new) return footprint;
    values_.spend_on_lanes();
    const LaneBits& lanes = values_.bits(side.lanes);
    const int64_t* differences = values_.differences(side.stretch.offset);
    footprint.reserve(lanes.count());
    for (Lane lane = 0; lane < values_.lanes(); ++lane)
      if (lanes[lane]) footprint.emplace_back(differences[lane], lane);
    if (!std::ranges::is_sorted(footprint)) {
      values_.spend(footprint.size());
      std::ranges::sort(footprint);
    }
    return footprint;
  }

  std::optional<Collision> search(const Side& a, const Side& b, int64_t distance, LaneSet ordered, Lane subgroup_size) {
    const Footprint& left = footprint_of(a);
    const LaneBits& is_ordered = values_.bits(ordered);
    values_.spend_on_lanes();
    auto first = left.begin();
    for (const auto& [difference, lane] : footprint_of(b)) {
      const int64_t start = difference + distance;
      while (first != left.end() && first->first + a.stretch.size <= start) ++first;
      for (auto other = first; other != left.end() && other->first < start + b.stretch.size; ++other) {
        if (other->second == lane) continue;
        if (!is_ordered[lane] || !is_ordered[other->second] || lane / subgroup_size != other->second / subgroup_size)
          return Collision{other->second, lane, std::max(start, other->first)};
        values_.spend(1);
      }
    }
    return std::nullopt;
  }

  Values& values_;
  std::map<std::pair<PatternId, LaneSet>, Footprint> footprints_;
  std::map<std::tuple<PatternId, LaneSet, int64_t, PatternId, LaneSet, int64_t, int64_t, LaneSet, Lane>,
           std::optional<Collision>>
      searched_;
};

class RaceFinder {
 public:
  RaceFinder(std::span<const Event> events, std::span<const Meeting> meetings, const Guards& guards, Run& run)
      : events_(events),
        meetings_(meetings),
        guards_(guards),
        run_(run),
        values_(run.values),
        collisions_(run.values) {}

  bool search(size_t most_steps) {
    for (size_t i = 0; i < events_.size() && values_.steps() <= most_steps; ++i) visit(i);
    for (const auto& [variable, race] : doubtful_)
      if (!racing_.contains(variable)) run_.races.push_back(race);
    return values_.steps() <= most_steps;
  }

 private:
  // An access that no barrier has surely followed yet.
  struct Open {
    size_t event;
    GuardId guard;
    std::vector<GuardId> barriers;    // the guards of those that may have
    LaneSet ordered = LaneSet::None;  // the lanes that have passed a subgroup barrier since
  };
  struct OpenAccesses {
    std::vector<Open> reads;
    std::vector<Open> writes;
  };

  void visit(size_t index) {
    const Event& event = events_[index];
    switch (event.kind) {
      case Event::Kind::Access:
        if (!event.is_summary) add_access(index);
        return;
      case Event::Kind::Barrier: return close(index, event.guard);
      case Event::Kind::Arrive: arrived_ = index; return;
      case Event::Kind::Wait: return close(arrived_, event.guard);
      case Event::Kind::Gap: return open_.clear();
      case Event::Kind::MemoryBarrier: memory_barrier_ = index; return;
      case Event::Kind::SubgroupBarrier:
        return keep_open([&](Open& open) {
          open.ordered = values_.either(open.ordered, event.lanes);
          return true;
        });
      case Event::Kind::UnknownWrite: return;
    }
  }

  template <class Test>
  void keep_open(Test test) {
    for (auto next = open_.begin(); next != open_.end();) {
      auto& [reads, writes] = next->second;
      for (std::vector<Open>* accesses : {&reads, &writes}) {
        values_.spend(accesses->size());
        std::vector<Open> kept;
        for (Open& open : *accesses)
          if (test(open)) kept.push_back(std::move(open));
        *accesses = std::move(kept);
      }
      next = reads.empty() && writes.empty() ? open_.erase(next) : std::next(next);
    }
  }

  // A barrier that only some lanes reach is a fault of its own, and a loop is taken to run at least once.
  static bool is_taken_for_granted(const Decision& decision) {
    return decision.choice == Choice::Varying || decision.round == Decision::Round::First;
  }

  // A barrier under this guard follows the events before `stop`.
  void close(size_t stop, GuardId barrier) {
    keep_open([&](Open& open) {
      if (open.event >= stop || guards_.exclude(open.guard, barrier)) return true;
      GuardId guard = barrier;
      // Barriers on both sides of a branch are as good as one before it.
      for (size_t i = open.barriers.size(); i-- > 0;)
        if (const std::optional<GuardId> before = guards_.before_both(open.barriers[i], guard)) guard = *before;
      if (guards_.all_beyond(guard, open.guard, {}, is_taken_for_granted)) return false;
      if (open.barriers.empty() || open.barriers.back() != guard) open.barriers.push_back(guard);
      return true;
    });
  }

  void add_access(size_t index) {
    const Event& event = events_[index];
    Open own{index, event.guard};
    OpenAccesses& accesses = open_[event.variable];
    std::vector<Open>& alike = writes(event.access) ? accesses.writes : accesses.reads;
    absorb_repeat(own, alike);
    std::optional<Race> race = race_between(own, own);
    for (const std::vector<Open>* earlier : {&accesses.writes, &accesses.reads})
      for (size_t i = earlier->size();
           i-- > 0 && !is_certain(race) && (earlier == &accesses.writes || writes(event.access));)
        if (const std::optional<Race> found = race_between((*earlier)[i], own); found && (!race || is_certain(found)))
          race = found;
    if (race && !is_certain(race)) doubtful_.try_emplace(event.variable, *race);
    if (is_certain(race)) {
      racing_.insert(event.variable);
      if (reported_.insert(event.pointer.inst.words().data()).second) run_.races.push_back(*race);
      // One missing barrier is one race, so go on as if it were there.
      if (race->first.pointer != race->second.pointer) open_.clear();
      return;
    }
    alike.push_back(std::move(own));
  }

  static bool is_certain(const std::optional<Race>& race) { return race && race->doubt == Race::Doubt::None; }

  // Drops a recent access that the new one stands for: the same in an earlier round, or on the other side of a branch.
  void absorb_repeat(Open& own, std::vector<Open>& alike) {
    constexpr size_t most_compared = 8;
    const Event& event = events_[own.event];
    for (size_t back = 1; back <= std::min(most_compared, alike.size()); ++back) {
      const auto other = alike.end() - static_cast<ptrdiff_t>(back);
      const Event& earlier = events_[other->event];
      if (earlier.exact != event.exact || earlier.around != event.around || earlier.lanes != event.lanes ||
          earlier.access != event.access)
        continue;
      const std::optional<GuardId> before = other->barriers.empty() && other->ordered == LaneSet::None
                                                ? guards_.before_both(other->guard, own.guard)
                                                : std::nullopt;
      if (!before && (other->guard != own.guard || earlier.stored != event.stored)) continue;
      own.guard = before.value_or(own.guard);
      alike.erase(other);
      back = 0;
    }
  }

  // A loop that lanes leave together is taken to run for any number of rounds.
  static bool is_round(const Decision& decision) { return decision.round != Decision::Round::None; }
  static bool is_not_later_round(const Decision& decision) { return decision.round != Decision::Round::Later; }

  bool write_the_same(const Event& a, const Event& b, const Collision& collision) const {
    if (a.access != AccessKind::Write || b.access != AccessKind::Write) return false;
    if (a.stored.is_whole() && b.stored.is_whole())
      return a.stored.symbol == b.stored.symbol &&
             values_.at(a.stored, collision.first) == values_.at(b.stored, collision.second);
    // A whole subgroup often stores the result of its reduction, which the run does not compute.
    return &a == &b && (a.assumptions & assumes::subgroup_size) &&
           collision.first / assumed_subgroup_size == collision.second / assumed_subgroup_size;
  }

  // None if they cannot both run with no barrier between.
  std::optional<Race::Doubt> doubt_of_order(const Open& first, const Open& second) const {
    if (guards_.exclude(first.guard, second.guard)) return std::nullopt;

    bool is_sure = !guards_.varies(first.guard) && !guards_.varies(second.guard) &&
                   (guards_.all_beyond(first.guard, second.guard, {}, is_round) ||
                    guards_.all_beyond(second.guard, first.guard, {}, is_round));
    for (const GuardId barrier : first.barriers) {
      if (guards_.exclude(barrier, second.guard)) continue;
      if (guards_.all_beyond(barrier, first.guard, second.guard, is_taken_for_granted)) return std::nullopt;
      // It is skipped if it lies in a further round of a loop.
      is_sure = is_sure && !guards_.all_beyond(barrier, first.guard, second.guard, is_not_later_round);
    }
    return is_sure ? Race::Doubt::None : Race::Doubt::Condition;
  }

  // The last of the meetings between two events that lie in the fewest loops, so that a barrier there runs least often.
  Inst place_between(size_t first, size_t second) const {
    const Meeting* best = nullptr;
    for (auto meeting = std::ranges::upper_bound(meetings_, first, {}, &Meeting::events);
         meeting != meetings_.end() && meeting->events <= second; ++meeting) {
      values_.spend(1);
      if ((!best || meeting->loops <= best->loops) && run_.arrivals_at(meeting->block)->is_together) best = &*meeting;
    }
    return best && run_.came_to_end() ? best->before : Inst();
  }

  std::optional<Race> race_between(const Open& first, const Open& second) {
    const Event& a = events_[first.event];
    const Event& b = events_[second.event];
    values_.spend(1);
    if ((!writes(a.access) && !writes(b.access)) || (is_atomic(a.access) && is_atomic(b.access))) return std::nullopt;
    const bool is_exact =
        a.exact.offset.is_whole() && b.exact.offset.is_whole() && a.exact.offset.symbol == b.exact.offset.symbol;
    const Collisions::Side left{is_exact ? a.exact : a.around, a.lanes};
    const Collisions::Side right{is_exact ? b.exact : b.around, b.lanes};
    std::optional<Collision> collision = collisions_.between(left, right, first.ordered, assumed_subgroup_size);
    // Code that asks for the size of its subgroups is taken to suit any.
    const bool needs_small_subgroups =
        !collision && first.ordered != LaneSet::None && is_exact && !(b.assumptions & assumes::subgroup_size);
    if (needs_small_subgroups) collision = collisions_.between(left, right, first.ordered, smallest_subgroup);
    std::optional<Race::Doubt> doubt = collision ? doubt_of_order(first, second) : std::nullopt;
    if (!doubt) return std::nullopt;
    if (write_the_same(a, b, *collision)) doubt = Race::Doubt::SameValue;
    // The condition may be one that picks this code only for larger subgroups.
    if (doubt == Race::Doubt::None && first.ordered != LaneSet::None &&
        !guards_.all_beyond(second.guard, {}, {}, is_round))
      doubt = Race::Doubt::Condition;
    if (needs_small_subgroups) doubt = Race::Doubt::SmallSubgroups;
    if (!is_exact) doubt = Race::Doubt::Index;

    Race race{{a.pointer, a.access, collision->first},
              {b.pointer, b.access, collision->second},
              {b.variable, b.shape, is_exact && b.is_placed() ? std::optional(collision->offset) : std::nullopt,
               std::min(a.exact.size, b.exact.size)},
              *doubt,
              static_cast<Assumptions>(b.assumptions & assumes::sizes)};
    race.needs_next_round = !guards_.all_beyond(second.guard, {}, {}, is_not_later_round);
    race.crosses_subgroup_barrier = first.ordered != LaneSet::None;
    race.crosses_memory_barrier = memory_barrier_ > first.event;
    if (race.doubt == Race::Doubt::None || !doubtful_.contains(b.variable))
      race.barrier_place = place_between(first.event, second.event);
    return race;
  }

  std::span<const Event> events_;
  std::span<const Meeting> meetings_;
  const Guards& guards_;
  Run& run_;
  Values& values_;
  Collisions collisions_;
  std::map<Id, OpenAccesses> open_;
  size_t arrived_ = 0;
  size_t memory_barrier_ = 0;
  std::set<const uint32_t*> reported_;  // the later instruction of each certain race, by its words
  std::set<Id> racing_;
  std::map<Id, Race> doubtful_;  // the first of each variable
};

}  // namespace

bool find_races(std::span<const Event> events, std::span<const Meeting> meetings, const Guards& guards,
                size_t most_steps, Run& run) {
  return RaceFinder(events, meetings, guards, run).search(most_steps);
}

}  // namespace spvflow::lockstep
