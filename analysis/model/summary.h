#pragma once

#include "analysis/model/model.h"

namespace spvflow {

// What whole-module facts need to know of one section. It holds values and no handles, so that the facts are built
// again only when an edit changes a summary.
struct Summary {
  Id function;  // none for a section outside functions
  // In a function, those that it calls or enqueues; outside, entry points, exports and the like.
  std::vector<Id> functions_named;

  auto operator<=>(const Summary&) const = default;
};

Summary summarize(const Section& section, const Model& model);

}  // namespace spvflow
