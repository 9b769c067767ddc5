#include "analysis/flow/lockstep/values.h"

#include <algorithm>

namespace spvflow::lockstep {
namespace {

uint64_t mixed(uint64_t hash, uint64_t more) {
  constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  hash = (hash ^ more) * golden_ratio;
  return hash ^ hash >> 32;
}

}  // namespace

Values::Values(Lane lanes) : lanes_(lanes), zeros_(lanes), scratch_(lanes) {
  intern({});
  intern(~LaneBits() >> (most_lanes - lanes));
}

size_t Values::HashComputation::operator()(const Computation& computation) const {
  uint64_t hash = computation.operation;
  for (const Value& value : {computation.a, computation.b})
    hash =
        mixed(mixed(hash, static_cast<uint64_t>(value.base)), uint64_t{value.pattern.value} << 32 | value.symbol.value);
  return static_cast<size_t>(hash);
}

LaneSet Values::intern(const LaneBits& set) {
  ++steps_;
  const auto [entry, is_new] = set_numbers_.try_emplace(set, static_cast<LaneSet>(sets_.size()));
  if (is_new) sets_.push_back(set);
  return entry->second;
}

Lane Values::first_of(LaneSet set) const {
  Lane lane = 0;
  while (lane + 1 < lanes_ && !bits(set)[lane]) ++lane;
  return lane;
}

LaneSet Values::both(LaneSet a, LaneSet b) {
  if (a == b || a == LaneSet::None || b == LaneSet::All) return a;
  return b == LaneSet::None || a == LaneSet::All ? b : intern(bits(a) & bits(b));
}

LaneSet Values::either(LaneSet a, LaneSet b) {
  if (a == b || a == LaneSet::All || b == LaneSet::None) return a;
  return b == LaneSet::All || a == LaneSet::None ? b : intern(bits(a) | bits(b));
}

LaneSet Values::without(LaneSet a, LaneSet b) {
  if (a == b || b == LaneSet::All) return LaneSet::None;
  return a == LaneSet::None || b == LaneSet::None ? a : intern(bits(a) & ~bits(b));
}

Value Values::intern_scratch() {
  spend_on_lanes();
  const int64_t base = scratch_[0];
  Range range{0, 0};
  // The sum of all partial sums tells orders apart, and needs no multiplication.
  uint64_t sum = 0;
  uint64_t sums = 0;
  for (int64_t& number : scratch_) {
    number = wrapping_difference(number, base);
    range = {std::min(range.least, number), std::max(range.most, number)};
    sums += sum += static_cast<uint64_t>(number);
  }
  if (range.least == range.most) return {base};
  const uint64_t hash =
      mixed(mixed(mixed(sum, sums), static_cast<uint64_t>(range.most)), static_cast<uint64_t>(scratch_[1]));
  for (auto [same, last] = patterns_by_hash_.equal_range(hash); same != last; ++same, ++steps_)
    if (patterns_[same->second].differences == scratch_) return {base, same->second};
  const PatternId pattern(patterns_.size());
  patterns_.push_back({scratch_, range});
  patterns_by_hash_.emplace(hash, pattern);
  return {base, pattern};
}

std::optional<Values::Range> Values::range(Value value) const {
  constexpr int64_t limit = int64_t{1} << 60;
  const Range own = value.pattern ? patterns_[value.pattern].range : Range{0, 0};
  if (std::min(own.least, value.base) < -limit || std::max(own.most, value.base) > limit) return std::nullopt;
  return Range{value.base + own.least, value.base + own.most};
}

LaneSet Values::lanes_with(Value condition, bool side) {
  if (condition.form != Value::Form::Number || condition.symbol) return LaneSet::None;
  LaneSet unlike_first = LaneSet::None;
  if (condition.pattern) {
    Pattern& pattern = patterns_[condition.pattern];
    if (!pattern.unlike_first)
      pattern.unlike_first = lanes_where([&](Lane lane) { return pattern.differences[lane] != 0; });
    unlike_first = *pattern.unlike_first;
  }
  return without((condition.base != 0) == side ? without(LaneSet::All, unlike_first) : unlike_first, condition.unknown);
}

Value Values::unknown_in(LaneSet lanes, Value value) {
  value.unknown = either(value.unknown, lanes);
  return value.unknown == LaneSet::All ? unknown_value : value;
}

Value Values::blend(LaneSet lanes, Value a, Value b) {
  if (a == b || lanes == LaneSet::All || b == undefined_value) return lanes == LaneSet::None ? b : a;
  if (lanes == LaneSet::None || a == undefined_value) return b;
  if (a.form != Value::Form::Number || b.form != Value::Form::Number) return unknown_value;
  // Only one symbol can be kept.
  if (a == unknown_value || (b != unknown_value && a.symbol != b.symbol && !b.symbol)) return unknown_in(lanes, b);
  if (b == unknown_value || a.symbol != b.symbol) return unknown_in(without(LaneSet::All, lanes), a);
  return numbered(operation(blending, static_cast<uint32_t>(lanes)), a, b, [&] {
    const LaneBits& chosen = bits(lanes);
    Value blended = by_lane([&](Lane lane) { return at(chosen[lane] ? a : b, lane); });
    blended.symbol = a.symbol;
    return unknown_in(either(both(a.unknown, lanes), without(b.unknown, lanes)), blended);
  });
}

Value Values::join(Value a, Value b, Choice choice) {
  if (a == b || b == undefined_value) return a;
  if (a == undefined_value) return b;
  if (a.form != Value::Form::Number || b.form != Value::Form::Number) return unknown_value;
  if (choice == Choice::Uniform && a.is_whole() && b.is_whole() && a.pattern == b.pattern)
    return {a.base, a.pattern, fresh().symbol};
  if (a == unknown_value || b == unknown_value || a.symbol != b.symbol ||
      (!a.pattern && !b.pattern && a.base != b.base))
    return unknown_value;
  return numbered(operation(joining, 0), a, b, [&] {
    return unknown_in(either(b.unknown, lanes_where([&](Lane lane) { return at(a, lane) != at(b, lane); })), a);
  });
}

}  // namespace spvflow::lockstep
