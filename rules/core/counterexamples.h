#pragma once

#include "rules/core/context.h"

namespace spvflow {

// Adds to an error of dominance a path that avoids the definition, for as long as the search stays cheap.
class Counterexamples {
 public:
  explicit Counterexamples(const Context& context) : context_(context), budget_(16 * context.function.size() + 4096) {}

  void explain(Finding& finding, BlockId use, BlockId definition);

 private:
  const Context& context_;
  size_t budget_;  // in blocks looked at
};

}  // namespace spvflow
