#pragma once

#include "rules/core/code.h"

// The rule that every family reports for what a stage does not have.
namespace spvflow::rule {

extern const Rule wrong_stage;

}  // namespace spvflow::rule
