#pragma once

#include "analysis/model/document.h"
#include "rules/core/finding.h"

// Findings that no one section can make.
namespace spvflow {

std::optional<Finding> check_whole_file(const Document& document);
Finding unused_function_finding(Inst function);

}  // namespace spvflow
