#pragma once

#include "analysis/vulkan/device.h"
#include "analysis/vulkan/reflection.h"

// What a module needs of a Vulkan device.
namespace spvflow::vulkan {

struct Need {
  enum class Kind : uint8_t { Version, Capability, Extension, Feature, Limit };

  Kind kind;
  Token place;       // its `inst` is none for the version that the module states
  std::string what;  // "the capability Int8", "a workgroup of 256 invocations"
  // A device must have one of these. There are none for a capability or extension that the registry does not list.
  std::vector<Alternative> any_of;
  std::string_view vuid;
  std::string_view proviso;  // what the amount rests on, if the module alone does not fix it

  Span span(const Module& module) const;
};

// Something whose needs cannot be worked out.
struct Gap {
  Token place;
  std::string what;
};

struct Needs {
  // None follows from another. A feature is named once, where it is first needed; a limit wherever it is.
  std::vector<Need> all;
  std::vector<Gap> gaps;
};

// A few amounts depend on how the device rounds them, or on what it reserves.
Needs needs_of(const Reflection& reflection, const TargetOptions& asked, const Device& device);

// The lowest version of Vulkan in which a device, with extensions, can meet them all.
Version lowest_version(std::span<const Need> needs);

}  // namespace spvflow::vulkan
