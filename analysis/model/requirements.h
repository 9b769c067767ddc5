#pragma once

#include <functional>

#include "analysis/model/model.h"

namespace spvflow {

// What an opcode, an enumerant or a width asks of its module.
struct Requirement {
  Span span;
  std::string_view what;
  // Any one of its capabilities will do, and any one of its extensions in place of its version.
  Availability availability;
  std::optional<uint32_t> declared_capability;  // where it is an OpCapability's operand
  bool goes_beyond_its_type = false;            // whose own requirement it then covers
};

// In text order. What has been visited may be left out when it comes again.
void for_each_requirement(const Portion& portion, const Model& model,
                          const std::function<void(const Requirement&)>& visit);

// The versions that have it without an extension, and those that no longer have it at all.
Versions versions_with(const Availability& availability);
Versions versions_past(const Availability& availability);

}  // namespace spvflow
