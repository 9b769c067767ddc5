#pragma once

#include <cstdint>
#include <optional>
#include <spirv/unified1/spirv.hpp11>

namespace spvflow {

// What an OpTypeInt or an OpTypeFloat says of its values.
struct NumberType {
  enum class Kind : uint8_t { Unsigned, Signed, Float };

  Kind kind = Kind::Unsigned;
  uint32_t width = 32;
  std::optional<spv::FPEncoding> encoding;  // of a float that is not IEEE 754's

  bool operator==(const NumberType&) const = default;
  // How many words a literal of this type takes.
  uint32_t word_count() const { return width > 32 ? 2 : 1; }
};

// The value of a float with these bits. None for a format that is not known.
std::optional<double> float_value(uint64_t bits, const NumberType& type);

}  // namespace spvflow
