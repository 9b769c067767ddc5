#pragma once

#include "analysis/model/declarations.h"
#include "analysis/vulkan/amount.h"

namespace spvflow::vulkan {

// The integer and boolean constants of a module, as they are in a pipeline that specializes nothing.
class DefaultValues {
 public:
  DefaultValues(const Model& model, const Section& declarations);

  // The scalars of a constant, or of a small composite. Empty if they are not known.
  std::span<const Amount> scalars(Id constant) const;
  // Of a scalar. One that is not known counts as 1.
  Amount of(Id constant) const;
  // Of an operand that is a literal or a constant.
  Amount of(Operand operand) const;

 private:
  std::vector<Amount> evaluate(Inst inst) const;
  std::optional<uint64_t> compute(Inst operation) const;

  const Model& model_;
  std::unordered_map<uint32_t, std::vector<Amount>> values_;
};

// The value of an integer of this width that has a sign.
inline int64_t sign_extended(uint64_t bits, uint32_t width) {
  const uint32_t unused = 64 - std::clamp(width, 1U, 64U);
  return static_cast<int64_t>(bits << unused) >> unused;
}

}  // namespace spvflow::vulkan
