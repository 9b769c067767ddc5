#include "analysis/flow/divergence/coordinates.h"

namespace spvflow::divergence {

const Coordinate* Coordinates::find(FactId fact) const {
  if (!fact || known_.empty()) return nullptr;
  const auto found = known_.find(fact.value);
  return found == known_.end() ? nullptr : &found->second;
}

FactId Coordinates::copied(FactId original, FactId copy) {
  if (const Coordinate* coordinate = find(original)) set(copy, *coordinate);
  return copy;
}

bool Coordinates::cancels(Op op, FactId left, FactId right, std::optional<uint64_t> number) const {
  constexpr uint64_t id_bits = 32;
  const Coordinate* id = find(left);
  if (!id) return false;
  if (const Coordinate* other = find(right)) return op == Op::ISub && other->axis == id->axis;
  if (!number || id->period == 0) return false;
  if (op == Op::ShiftRightLogical || op == Op::ShiftRightArithmetic)
    return *number < id_bits && (uint64_t{1} << *number) % id->period == 0;
  return (op == Op::UDiv || op == Op::SDiv) && *number > 0 && *number <= INT32_MAX && *number % id->period == 0;
}

}  // namespace spvflow::divergence
