#pragma once

#include "rules/core/rule.h"

// The rules that several files of this family report.
namespace spvflow::rule {

extern const Rule bad_execution_mode;
extern const Rule interface_mismatch;
extern const Rule vulkan_built_in;

}  // namespace spvflow::rule
