#pragma once

#include <cstdint>

namespace spvflow {

// SPIR-V 1.x, as its x.
using MinorVersion = uint32_t;
inline constexpr MinorVersion newest_version = 6;

// A set of versions, a bit for each.
using Versions = uint8_t;
inline constexpr Versions every_version = (1U << (newest_version + 1)) - 1;

constexpr Versions before_version(MinorVersion version) {
  return version > newest_version ? every_version : static_cast<Versions>((1U << version) - 1);
}
constexpr Versions from_version(MinorVersion version) { return every_version ^ before_version(version); }

}  // namespace spvflow
