#pragma once

#include <list>

#include "analysis/syntax/assembler.h"
#include "rules/core/finding.h"

namespace spvflow {

// The assembler's refusals of a document's text, as diagnostics of the rules that report the same faults.
class Refusals {
 public:
  Refusals(const Document& document, std::span<const Refusal> refusals);

  std::vector<Diagnostic> diagnostics;

 private:
  std::list<Finding> findings_;
};

}  // namespace spvflow
