#pragma once

#include <algorithm>
#include <cstdint>

namespace spvflow::vulkan {

// From the firmest to the weakest.
enum class Certainty : uint8_t {
  Fixed,
  Default,  // it rests on a specialization constant, and is worked out with that one's default
  Unknown,  // it is at least this
};

// A size or a count. Sums and products stop far above any limit, and are as certain as their weakest part.
struct Amount {
  static constexpr uint64_t most = uint64_t{1} << 48;

  uint64_t value = 0;
  Certainty certainty = Certainty::Fixed;

  Amount operator+(Amount other) const {
    return {std::min(most, std::min(most, value) + std::min(most, other.value)), std::max(certainty, other.certainty)};
  }
  Amount operator*(Amount other) const {
    return {other.value != 0 && value > most / other.value ? most : value * other.value,
            std::max(certainty, other.certainty)};
  }
  Amount or_greater(Amount other) const { return {std::max(value, other.value), std::max(certainty, other.certainty)}; }
  // The next multiple of `step`.
  Amount rounded_up(uint64_t step) const {
    step = std::clamp<uint64_t>(step, 1, most);
    return {(std::min(most, value) + step - 1) / step * step, certainty};
  }
};

}  // namespace spvflow::vulkan
