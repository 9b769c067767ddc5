#pragma once

#include <algorithm>

#include "analysis/base/enum_set.h"
#include "analysis/model/section.h"
#include "analysis/model/target.h"
#include "analysis/source/origin.h"

namespace spvflow {

using Capabilities = EnumSet<spv::Capability, 8192>;
using Extensions = EnumSet<Extension, 512>;

// The capability, and all that declaring it also declares. It is the first of them.
std::vector<spv::Capability> implied_by(spv::Capability capability, const Grammar& grammar);

// What a module declares about itself. Every check may depend on it.
struct Facts {
  bool has_code = false;  // else it is only a title, a log or comments
  bool shader = false;
  bool logical_addressing = false;
  uint32_t pointer_width = 0;  // under Physical32 or Physical64
  bool variable_pointers = false;
  bool bindless_textures = false;
  bool has_entry_point = false;
  bool settings_in_doubt = false;  // capabilities may hide in raw words, or in what could not be read
  bool is_binary = false;          // so its version is its header's, whatever the environment
  Fidelity fidelity = Fidelity::Exact;
  std::optional<MinorVersion> version;
  const Environment* environment = nullptr;  // what the file around the module names
  bool environment_is_binding = false;       // else the user's own choice wins
  std::vector<Id> reconverging_entry_points;
  Capabilities capabilities;  // those declared, and those that they imply
  Extensions extensions;
  bool has_unknown_extension = false;
  bool vulkan_memory_model = false;
  bool has_long_composites = false;  // further instructions may continue a struct or a composite
  bool has_settings = false;
  bool has_narrow_integers = false;  // it declares a type of fewer than 32 bits
  bool has_narrow_floats = false;

  bool declares(spv::Capability capability) const { return capabilities.contains(capability); }
  bool extends(Extension extension) const { return extensions.contains(extension); }
  // Whether the module is written out whole, so that what it lacks is an error.
  bool is_whole() const { return fidelity == Fidelity::Exact && has_settings && !settings_in_doubt; }

  bool operator==(const Facts&) const = default;
};

// Capabilities and the like stand before the first function, so one section holds them all.
Facts read_facts(const Section& first_section, const Origin& origin);

// The value of a header comment such as `; Bound: 42`, which stands above the module's first instruction.
std::optional<Span> header_field(const Section& first_section, std::string_view label);
// That of `; Version:`, if it states this version.
std::optional<Span> version_comment(const Section& first_section, MinorVersion version);

}  // namespace spvflow
