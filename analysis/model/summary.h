#pragma once

#include "analysis/base/small_vector.h"
#include "analysis/model/model.h"

namespace spvflow {

// What a function asks of each entry point that reaches it, such as being a fragment shader.
struct Demand {
  // A check defines one of these for each thing that it demands, and knows its demands by the address.
  struct Kind {
    std::string_view name;
  };

  const Kind* kind;
  Op op;  // of the instruction that makes it
  Id id;  // what it is about, if anything

  auto operator<=>(const Demand&) const = default;
};

// What whole-module facts need to know of one section. It holds values and no handles, so that the facts are built
// again only when an edit changes a summary.
struct Summary {
  using Ids = SmallVector<Id, 4>;

  Id function;  // none for a section outside functions
  // In a function, those that it calls or enqueues; outside, entry points, exports and the like.
  Ids functions_named;
  Ids callees;                  // in text order
  Ids globals;                  // the variables outside functions that it uses, sorted
  std::vector<Demand> demands;  // sorted

  auto operator<=>(const Summary&) const = default;
};

// With no demands: only the rules know those.
Summary summarize(std::span<const InstRange> runs, const Section& section, const Model& model);
inline Summary summarize(const Section& section, const Model& model) {
  return summarize({&section.code, 1}, section, model);
}
// Of a function, from those of its parts in text order.
Summary joined(std::span<const Summary* const> parts);

}  // namespace spvflow
