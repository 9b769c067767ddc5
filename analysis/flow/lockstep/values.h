#pragma once

#include <bitset>
#include <deque>
#include <optional>
#include <unordered_map>

#include "analysis/base/index.h"

// Runs an entry point for all invocations of one workgroup at once. A lane is an invocation, by its local index.
namespace spvflow::lockstep {

using Lane = uint32_t;
// As many as devices allow in a workgroup.
inline constexpr Lane most_lanes = 1024;
using LaneBits = std::bitset<most_lanes>;
// Interned by `Values`, so equal sets have equal numbers.
enum class LaneSet : uint32_t { None, All };  // NOLINT(performance-enum-size): the other sets follow these two

// By how much each lane differs from the first. Interned likewise.
using PatternId = Index<struct PatternTag>;
// A number that is not known, but is the same for all lanes: a push constant, say, or the workgroup's id.
using Symbol = Index<struct SymbolTag>;

// One scalar of every lane. A number is the sum of `base`, `pattern` and `symbol`, so that most arithmetic on it need
// not visit the lanes. An integer is sign-extended. A bool is 0 or 1, and is negated where its symbol holds.
struct Value {
  enum class Form : uint8_t { Number, Undefined, Pointer };

  int64_t base = 0;  // of a pointer, its place among those that `Memory` keeps
  PatternId pattern;
  Symbol symbol;
  LaneSet unknown = LaneSet::None;  // the lanes of which it says nothing
  Form form = Form::Number;

  bool operator==(const Value&) const = default;
  // Whether it is a sum as above in every lane.
  bool is_whole() const { return form == Form::Number && unknown == LaneSet::None; }
  bool is_uniform() const { return form == Form::Undefined || (is_whole() && !pattern); }
  bool is_constant() const { return is_whole() && !pattern && !symbol; }
  Value without_symbol() const { return {base, pattern}; }
};

inline constexpr Value unknown_value{.unknown = LaneSet::All};
inline constexpr Value undefined_value{.form = Value::Form::Undefined};

// Sums and products that wrap, as those of SPIR-V do.
inline int64_t wrapping_sum(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}
inline int64_t wrapping_difference(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
}
inline int64_t wrapping_product(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}
// The low `width` bits of a number, which are 1 to 64, with zeros or with their sign above them.
inline uint64_t zero_extended(int64_t number, uint32_t width) {
  return static_cast<uint64_t>(number) & UINT64_MAX >> (64 - width);
}
inline int64_t sign_extended(int64_t number, uint32_t width) {
  return static_cast<int64_t>(static_cast<uint64_t>(number) << (64 - width)) >> (64 - width);
}

// Whether all lanes make the same choice between two values.
enum class Choice : uint8_t { Uniform, Varying };

// The patterns, symbols and sets of lanes of one run, and the work that it has taken.
class Values {
 public:
  struct Range {
    int64_t least;
    int64_t most;
  };

  explicit Values(Lane lanes);

  Lane lanes() const { return lanes_; }
  // A step is about one instruction on scalars.
  size_t steps() const { return steps_; }
  void spend(size_t steps) { steps_ += steps; }
  void spend_on_lanes() { steps_ += 1 + lanes_ / lanes_a_step; }

  const LaneBits& bits(LaneSet set) const { return sets_[static_cast<size_t>(set)]; }
  // The set must not be empty.
  Lane first_of(LaneSet set) const;
  LaneSet both(LaneSet a, LaneSet b);
  LaneSet either(LaneSet a, LaneSet b);
  LaneSet without(LaneSet a, LaneSet b);
  template <class Test>
  LaneSet lanes_where(Test test) {
    LaneBits chosen;
    for (Lane lane = 0; lane < lanes_; ++lane) chosen[lane] = test(lane);
    spend_on_lanes();
    return intern(chosen);
  }

  // These leave out the value's symbol.
  int64_t at(Value value, Lane lane) const { return wrapping_sum(value.base, differences(value)[lane]); }
  const int64_t* differences(Value value) const {
    return (value.pattern ? patterns_[value.pattern].differences : zeros_).data();
  }
  // None if its numbers are so large that a sum of two might overflow.
  std::optional<Range> range(Value value) const;
  // The lanes in which a bool without a symbol is known to be `side`.
  LaneSet lanes_with(Value condition, bool side);

  template <class OfLane>
  Value by_lane(OfLane of_lane) {
    for (Lane lane = 0; lane < lanes_; ++lane) scratch_[lane] = of_lane(lane);
    return intern_scratch();
  }
  // A new symbol, of which only a factor is known.
  Value fresh(uint64_t factor = 1) { return {.symbol = factors_.add(factor)}; }
  uint64_t factor_of(Symbol symbol) const { return factors_[symbol]; }
  // All that are made from now on are this one or later.
  Symbol next_symbol() const { return Symbol(factors_.size()); }

  Value unknown_in(LaneSet lanes, Value value);
  // `a` in these lanes, and `b` in the others.
  Value blend(LaneSet lanes, Value a, Value b);
  // What is known of a value that may be either.
  Value join(Value a, Value b, Choice choice);

  // Remembers what `make` gives, so that equal computations have equal symbols and visit the lanes only once.
  template <class Make>
  Value numbered(uint64_t operation, Value a, Value b, Make make) {
    const Computation key{operation, a, b};
    if (const auto found = computed_.find(key); found != computed_.end()) return found->second;
    steps_ += steps_to_remember;
    const Value made = make();
    computed_.emplace(key, made);
    return made;
  }
  // An operation for `numbered`. `kind` is an opcode, or one of the numbers above the opcodes that follow.
  static uint64_t operation(uint32_t kind, uint32_t detail) { return uint64_t{kind} << 32 | detail; }
  static constexpr uint32_t blending = 1U << 16;
  static constexpr uint32_t joining = blending + 1;

 private:
  static constexpr Lane lanes_a_step = 8;
  static constexpr size_t steps_to_remember = 3;

  struct Pattern {
    std::vector<int64_t> differences;
    Range range;
    std::optional<LaneSet> unlike_first;
  };
  struct Computation {
    uint64_t operation;
    Value a;
    Value b;

    bool operator==(const Computation&) const = default;
  };
  struct HashComputation {
    size_t operator()(const Computation& computation) const;
  };

  LaneSet intern(const LaneBits& set);
  Value intern_scratch();

  Lane lanes_;
  size_t steps_ = 0;
  std::deque<LaneBits> sets_;
  std::unordered_map<LaneBits, LaneSet> set_numbers_;
  Table<PatternId, Pattern> patterns_;
  std::unordered_multimap<uint64_t, PatternId> patterns_by_hash_;
  Table<Symbol, uint64_t> factors_;
  std::unordered_map<Computation, Value, HashComputation> computed_;
  std::vector<int64_t> zeros_;
  std::vector<int64_t> scratch_;
};

}  // namespace spvflow::lockstep
