#pragma once

#include "rules/core/rule.h"

// The rules that look beyond one module: at a device, or at the other stages of a pipeline.
namespace spvflow::rule {

extern const Rule unsupported_by_device;
extern const Rule stage_mismatch;
extern const Rule unread_output;

}  // namespace spvflow::rule
