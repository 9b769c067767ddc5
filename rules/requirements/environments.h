#pragma once

#include "analysis/model/facts.h"
#include "rules/core/rule.h"

namespace spvflow {

// Whether the target's environment has the capability, in its core or through an extension that may yet be declared.
bool environment_offers(const Target& target, const Facts& facts, const Entry& capability);

namespace rule {
extern const Rule vulkan_unsupported;
}

}  // namespace spvflow
