#pragma once

#include "analysis/blame/blame.h"
#include "analysis/flow/function.h"
#include "rules/core/code.h"

// Under which rule, where and in what words a fault of structure is reported.
namespace spvflow {

struct Statement {
  Identity identity;
  Span span;
  std::string message;
};

// A violation as it stands, at the place where it shows.
Statement state_violation(const Function& function, const Violation& violation);
// The error at the operand that the best repair changes.
Statement state_cause(const Function& function, const Diagnosis& diagnosis);

Statement state_irreducible(const Function& function, Edge closing, std::span<const Edge> entries);

}  // namespace spvflow
