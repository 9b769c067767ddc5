#pragma once

#include "analysis/model/model.h"

namespace spvflow {

// What whole-module facts need to know of one section. It holds values and no handles, so that the facts are built
// again only when an edit changes a summary.
struct Summary {
  Id function;  // none for a section outside functions
  // In a function, those that it calls or enqueues; outside, entry points, exports and the like.
  std::vector<Id> functions_named;
  std::vector<Id> callees;            // in text order
  std::vector<Id> globals;            // the variables outside functions that it uses, sorted
  bool reads_mesh_output = false;     // it loads from Output, in a module with mesh shaders
  std::vector<Id> physical_pointers;  // the pointer types to PhysicalStorageBuffer of which it has values, sorted
  bool has_workgroup_barrier = false;
  std::vector<Op> limited_opcodes;  // those that only some stages may run, sorted

  auto operator<=>(const Summary&) const = default;
};

bool loads_output(const Model& model, Inst inst);
// A barrier of which a scope is the workgroup.
bool is_workgroup_barrier(const Model& model, Inst inst);
Summary summarize(const Portion& portion, const Model& model);
inline Summary summarize(const Section& section, const Model& model) { return summarize(Portion::of(section), model); }
// Of a function, from those of its portions in text order.
Summary joined(std::span<const Summary* const> parts);

}  // namespace spvflow
