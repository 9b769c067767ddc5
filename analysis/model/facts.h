#pragma once

#include "analysis/model/section.h"
#include "analysis/source/source.h"

namespace spvflow {

// SPIR-V 1.x, as its x.
using MinorVersion = uint32_t;

// The version that one of spirv-as's `--target-env` names stands for.
std::optional<MinorVersion> version_of_environment(std::string_view name);
std::vector<std::string_view> environment_names();

// What a module declares about itself. Every check may depend on it.
struct Facts {
  bool has_code = false;  // else it is only a title, a log or comments
  bool shader = false;
  bool logical_addressing = false;
  bool variable_pointers = false;
  bool bindless_textures = false;
  bool has_entry_point = false;
  bool settings_in_doubt = false;  // capabilities may hide in raw words, or in what could not be read
  Fidelity fidelity = Fidelity::Exact;
  std::optional<MinorVersion> version;
  std::vector<Id> reconverging_entry_points;

  bool operator==(const Facts&) const = default;
};

// Capabilities and the like stand before the first function, so one section holds them all.
Facts read_facts(const Section& first_section, Fidelity fidelity);

// The value of a header comment such as `; Bound: 42`, which stands above the module's first instruction.
std::optional<Span> header_field(const Section& first_section, std::string_view label);

}  // namespace spvflow
