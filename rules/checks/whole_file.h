#pragma once

#include "analysis/module/document.h"
#include "rules/finding.h"

// Findings that no one section can make.
namespace spvflow {

std::optional<Finding> check_whole_file(const Document& document);
Finding unused_function_finding(Inst function);

}  // namespace spvflow
