#include "analysis/flow/lockstep/arithmetic.h"

#include <bit>
#include <numeric>

#include "analysis/base/enum_set.h"

namespace spvflow::lockstep {
namespace {

int64_t reversed_bits(uint64_t bits, uint32_t width) {
  uint64_t reversed = 0;
  for (uint32_t bit = 0; bit < width; ++bit) reversed = reversed << 1 | (bits >> bit & 1);
  return static_cast<int64_t>(reversed);
}

// Hands `visit` the operation as a function of two numbers, so that a loop over lanes chooses it only once. Where it is
// undefined the function gives some number. False if the opcode is none of these.
template <class Visit>
bool with_operation(Op op, uint32_t width, Visit visit) {
  using N = int64_t;
  const auto bits = [width](N number) { return zero_extended(number, width); };
  const auto divides = [](N by) { return by != 0 && by != -1; };
  const auto count = [](N by) { return by & 63; };
  switch (op) {
    case Op::IAdd: visit([](N a, N b) { return wrapping_sum(a, b); }); break;
    case Op::ISub: visit([](N a, N b) { return wrapping_difference(a, b); }); break;
    case Op::IMul: visit([](N a, N b) { return wrapping_product(a, b); }); break;
    case Op::UDiv: visit([=](N a, N b) { return bits(b) == 0 ? 0 : bits(a) / bits(b); }); break;
    case Op::UMod: visit([=](N a, N b) { return bits(b) == 0 ? 0 : bits(a) % bits(b); }); break;
    case Op::SDiv: visit([=](N a, N b) { return divides(b) ? a / b : wrapping_product(a, b); }); break;
    case Op::SRem: visit([=](N a, N b) { return divides(b) ? a % b : 0; }); break;
    case Op::SMod:
      visit([=](N a, N b) {
        const N rest = divides(b) ? a % b : 0;
        return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
      });
      break;
    case Op::ShiftLeftLogical: visit([=](N a, N b) { return bits(a) << count(b); }); break;
    case Op::ShiftRightLogical: visit([=](N a, N b) { return bits(a) >> count(b); }); break;
    case Op::ShiftRightArithmetic: visit([=](N a, N b) { return a >> count(b); }); break;
    case Op::BitwiseAnd: visit([](N a, N b) { return a & b; }); break;
    case Op::BitwiseOr: visit([](N a, N b) { return a | b; }); break;
    case Op::BitwiseXor: visit([](N a, N b) { return a ^ b; }); break;
    case Op::BitCount: visit([=](N a, N /*ignored*/) { return std::popcount(bits(a)); }); break;
    case Op::BitReverse: visit([=](N a, N /*ignored*/) { return reversed_bits(bits(a), width); }); break;
    case Op::IEqual: visit([](N a, N b) { return a == b; }); break;
    case Op::ULessThan: visit([=](N a, N b) { return bits(a) < bits(b); }); break;
    case Op::SLessThan: visit([](N a, N b) { return a < b; }); break;
    default: return false;
  }
  return true;
}

bool is_defined(Op op, int64_t b, uint32_t width) {
  if (is_one_of(op, Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::SMod)) return b != 0;
  return !is_one_of(op, Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic) || (b >= 0 && b < width);
}

bool is_comparison(Op op) { return is_one_of(op, Op::IEqual, Op::ULessThan, Op::SLessThan); }

bool fits(std::optional<Values::Range> range, uint32_t width) {
  return range && sign_extended(range->least, width) == range->least &&
         sign_extended(range->most, width) == range->most;
}

// An opcode as one that `with_operation` has, so that `a < b` and `!(b <= a)` get one symbol.
struct Canonical {
  Op op;
  bool swaps = false;
  bool negates = false;
};

Canonical canonical(Op op) {
  switch (op) {
    case Op::UGreaterThan: return {Op::ULessThan, true, false};
    case Op::SGreaterThan: return {Op::SLessThan, true, false};
    case Op::UGreaterThanEqual: return {Op::ULessThan, false, true};
    case Op::SGreaterThanEqual: return {Op::SLessThan, false, true};
    case Op::ULessThanEqual: return {Op::ULessThan, true, true};
    case Op::SLessThanEqual: return {Op::SLessThan, true, true};
    case Op::LogicalEqual: return {Op::IEqual};
    case Op::INotEqual:
    case Op::LogicalNotEqual: return {Op::IEqual, false, true};
    default: return {op};
  }
}

}  // namespace

bool Arithmetic::knows(Op op) {
  return is_one_of(op, Op::LogicalAnd, Op::LogicalOr, Op::LogicalNot, Op::Not, Op::SNegate) ||
         with_operation(canonical(op).op, bool_width, [](auto /*operation*/) {});
}

bool Arithmetic::is_natural(Value value) const {
  const std::optional<Values::Range> range = values_.range(value);
  return range && range->least >= 0;
}

Value Arithmetic::binary(Op op, Value a, Value b, uint32_t width) {
  if (a.form != Value::Form::Number || b.form != Value::Form::Number) return unknown_value;
  // Loop counters, which are most of what is known.
  if (is_one_of(op, Op::IAdd, Op::IMul) && a.is_constant() && b.is_constant())
    return {sign_extended((op == Op::IAdd ? wrapping_sum : wrapping_product)(a.base, b.base), width)};
  if (op == Op::LogicalAnd) return select(a, b, {0});
  if (op == Op::LogicalOr) return select(a, {1}, b);
  Canonical form = canonical(op);
  if (op == Op::Not || op == Op::SNegate) {
    b = {op == Op::Not ? -1 : 0};
    form = {Op::ISub, true};
  }
  if (form.swaps) std::swap(a, b);
  const LaneSet unknown = values_.either(a.unknown, b.unknown);
  if (unknown == LaneSet::All) return unknown_value;
  a.unknown = b.unknown = LaneSet::None;
  Value result = a;
  if (op != Op::LogicalNot)
    result = a.symbol || b.symbol ? symbolic(form.op, a, b, width) : numeric(form.op, a, b, width);
  if ((form.negates || op == Op::LogicalNot) && result != unknown_value) {
    const Value flipped = numeric(Op::ISub, {1}, result.without_symbol(), bool_width);
    result.base = flipped.base;
    result.pattern = flipped.pattern;
  }
  return values_.unknown_in(unknown, result);
}

Value Arithmetic::numeric(Op op, Value a, Value b, uint32_t width) {
  if (!a.pattern && !b.pattern) {
    Value result = unknown_value;
    if (is_defined(op, b.base, width))
      with_operation(op, width, [&](auto operation) {
        const auto number = static_cast<int64_t>(operation(a.base, b.base));
        result = {is_comparison(op) ? number : sign_extended(number, width)};
      });
    return result;
  }
  if ((op == Op::IAdd || op == Op::IMul) && !a.pattern) std::swap(a, b);
  if (op == Op::IMul && b == Value{1}) return a;
  if ((op == Op::IAdd || op == Op::ISub) && !b.pattern) {
    const Value moved{(op == Op::IAdd ? wrapping_sum : wrapping_difference)(a.base, b.base), a.pattern};
    if (fits(values_.range(moved), width)) return moved;
  }
  if (patterns_ == Patterns::Slopes) {
    if (is_comparison(op) && a.pattern == b.pattern && is_natural(a) && is_natural(b))
      return {op == Op::IEqual ? a.base == b.base : a.base < b.base};
    const bool is_linear =
        op == Op::IAdd || op == Op::ISub || ((op == Op::IMul || op == Op::ShiftLeftLogical) && !b.pattern);
    if (!is_linear) return unknown_value;
  }
  return values_.numbered(Values::operation(static_cast<uint32_t>(op), width), a, b,
                          [&] { return by_lanes(op, a, b, width); });
}

Value Arithmetic::by_lanes(Op op, Value a, Value b, uint32_t width) {
  if (!b.pattern && !is_defined(op, b.base, width)) return unknown_value;
  const int64_t* left = values_.differences(a);
  const int64_t* right = values_.differences(b);
  const uint32_t result_width = is_comparison(op) ? bool_width : width;
  Value result = unknown_value;
  with_operation(op, width, [&](auto operation) {
    result = values_.by_lane([&](Lane lane) {
      const auto number = operation(wrapping_sum(a.base, left[lane]), wrapping_sum(b.base, right[lane]));
      return sign_extended(static_cast<int64_t>(number), result_width);
    });
  });
  if (!b.pattern || (is_defined(op, 0, width) && is_defined(op, -1, width))) return result;
  return values_.unknown_in(values_.lanes_where([&](Lane lane) { return !is_defined(op, values_.at(b, lane), width); }),
                            result);
}

Value Arithmetic::symbol_for(Op op, Value a, Value b, uint32_t width, uint64_t factor) {
  return values_.numbered(Values::operation(static_cast<uint32_t>(op), width), a, b,
                          [&] { return values_.fresh(factor); });
}

Value Arithmetic::symbolic(Op op, Value a, Value b, uint32_t width) {
  if (op == Op::IAdd || op == Op::ISub) return symbolic_sum(op, a, b, width);
  if ((op == Op::IMul || op == Op::BitwiseAnd) && a.is_constant()) std::swap(a, b);
  if (b.is_constant()) {
    if (!is_defined(op, b.base, width)) return unknown_value;
    if (op == Op::IMul) return symbolic_product(a, b.base, width);
    if (op == Op::ShiftLeftLogical) return symbolic_product(a, static_cast<int64_t>(uint64_t{1} << b.base), width);
    if (const std::optional<Value> divided = aligned_division(op, a, b.base, width)) return *divided;
  }
  const bool are_natural = is_natural(a) && is_natural(b);
  if (a.symbol == b.symbol && (op == Op::IEqual || (is_comparison(op) && are_natural)))
    return numeric(op, a.without_symbol(), b.without_symbol(), width);
  // What two sides of a comparison have in common cancels.
  const bool is_uniform = a.pattern == b.pattern && (!a.pattern || (is_comparison(op) && are_natural));
  return is_uniform ? symbol_for(op, a, b, width) : unknown_value;
}

Value Arithmetic::symbolic_sum(Op op, Value a, Value b, uint32_t width) {
  Value sum = numeric(op, a.without_symbol(), b.without_symbol(), width);
  if (op == Op::IAdd && b.symbol < a.symbol) std::swap(a, b);
  if (!b.symbol) {
    sum.symbol = a.symbol;
  } else if (op == Op::IAdd || a.symbol != b.symbol) {
    const uint64_t factor = std::gcd(a.symbol ? values_.factor_of(a.symbol) : 0, values_.factor_of(b.symbol));
    sum.symbol = symbol_for(op, {.symbol = a.symbol}, {.symbol = b.symbol}, width, factor).symbol;
  }
  return sum;
}

Value Arithmetic::symbolic_product(Value a, int64_t factor, uint32_t width) {
  if (factor == 0 || factor == 1) return factor == 0 ? Value{0} : a;
  uint64_t known = values_.factor_of(a.symbol);
  if (factor > 0 && factor <= INT32_MAX && known <= INT32_MAX) known *= static_cast<uint64_t>(factor);
  Value product = numeric(Op::IMul, a.without_symbol(), {factor}, width);
  product.symbol = symbol_for(Op::IMul, {.symbol = a.symbol}, {factor}, width, known).symbol;
  return product;
}

std::optional<Value> Arithmetic::aligned_division(Op op, Value a, int64_t by, uint32_t width) {
  const bool shifts = op == Op::ShiftRightLogical || op == Op::ShiftRightArithmetic;
  const bool is_rest = is_one_of(op, Op::UMod, Op::SMod, Op::BitwiseAnd);
  if ((!shifts && !is_rest && op != Op::UDiv) || by < 0 || !is_natural(a)) return std::nullopt;
  auto divisor = static_cast<uint64_t>(by);
  if (shifts) divisor = uint64_t{1} << by;
  if (op == Op::BitwiseAnd) divisor = std::bit_ceil(divisor + 1);
  const uint64_t factor = values_.factor_of(a.symbol);
  if (factor % divisor != 0) return std::nullopt;
  Value result = numeric(op, a.without_symbol(), {by}, width);
  if (!is_rest && result != unknown_value)
    result.symbol = symbol_for(op, {.symbol = a.symbol}, {by}, width, factor / divisor).symbol;
  return result;
}

Value Arithmetic::select(Value condition, Value if_true, Value if_false) {
  if (condition.is_constant()) return condition.base != 0 ? if_true : if_false;
  if (condition.is_uniform() && condition.symbol) {
    if (if_true == Value{1} && if_false == Value{0}) return condition;
    return values_.numbered(Values::operation(static_cast<uint32_t>(Op::Select), condition.symbol.value),
                            condition.base == 0 ? if_true : if_false, condition.base == 0 ? if_false : if_true,
                            [&] { return values_.join(if_true, if_false, Choice::Uniform); });
  }
  const LaneSet yes = values_.lanes_with(condition, true);
  const LaneSet sure = values_.either(yes, values_.lanes_with(condition, false));
  const Value chosen = values_.blend(yes, if_true, if_false);
  return sure == LaneSet::All ? chosen : values_.blend(sure, chosen, values_.join(if_true, if_false, Choice::Varying));
}

Value Arithmetic::convert(Op op, Value value, uint32_t from_width, uint32_t to_width) {
  // Kernels narrow their ids to this width, in which they fit.
  constexpr uint32_t id_width = 32;
  const bool keeps_sign = op == Op::SConvert || to_width < from_width;
  if (value.form != Value::Form::Number || value == unknown_value) return unknown_value;
  if (fits(values_.range(value), to_width) && (keeps_sign || is_natural(value)) &&
      (!value.symbol || to_width >= std::min(from_width, id_width)))
    return value;
  return binary(Op::BitwiseAnd, value, {keeps_sign ? -1 : static_cast<int64_t>(zero_extended(-1, from_width))},
                to_width);
}

}  // namespace spvflow::lockstep
