#pragma once

#include "analysis/flow/lockstep/values.h"
#include "analysis/grammar/built_in/built_in.h"

namespace spvflow::lockstep {

// What the patterns of a run stand for.
enum class Patterns : uint8_t {
  Lanes,
  // The workgroup's size is not known, so there is a lane for the origin and one for a step along each axis. Only sums
  // and multiples of ids then have a meaning.
  Slopes,
};

// Integer and logical operations on values. A sum with a symbol is taken not to overflow.
class Arithmetic {
 public:
  // A bool is computed as an integer of this width, in which 1 is positive.
  static constexpr uint32_t bool_width = 8;

  Arithmetic(Values& values, Patterns patterns) : values_(values), patterns_(patterns) {}

  // Whether `binary` computes it.
  static bool knows(Op op);

  // `width` is that of `a`. An opcode with one operand ignores `b`.
  Value binary(Op op, Value a, Value b, uint32_t width);
  Value select(Value condition, Value if_true, Value if_false);
  // By OpUConvert or OpSConvert.
  Value convert(Op op, Value value, uint32_t from_width, uint32_t to_width);

 private:
  Value numeric(Op op, Value a, Value b, uint32_t width);
  Value by_lanes(Op op, Value a, Value b, uint32_t width);
  Value symbolic(Op op, Value a, Value b, uint32_t width);
  Value symbolic_sum(Op op, Value a, Value b, uint32_t width);
  Value symbolic_product(Value a, int64_t factor, uint32_t width);
  // A quotient or remainder by a factor of the symbol. None for anything else.
  std::optional<Value> aligned_division(Op op, Value a, int64_t by, uint32_t width);
  Value symbol_for(Op op, Value a, Value b, uint32_t width, uint64_t factor = 1);
  bool is_natural(Value value) const;

  Values& values_;
  Patterns patterns_;
};

}  // namespace spvflow::lockstep
