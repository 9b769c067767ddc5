#pragma once

#include "analysis/flow/id_map.h"
#include "rules/core/module_context.h"

namespace spvflow {

// The first instruction of the function that `wanted` accepts, or else its header.
template <class Wanted>
Inst find_in_function(const Module& module, Id function, Wanted wanted) {
  const Definition& definition = module.definition(function);
  for (const Inst inst : definition.section().code)
    if (wanted(inst)) return inst;
  return definition.inst();
}

// Places findings in the functions that shaders reach. There may be one in each function of a long chain, or many in
// one long function, so what it looks up is kept.
class CallChains {
 public:
  explicit CallChains(const DeclarationsContext& context) : context_(context) {}

  // Where the function first names the id.
  Span first_use(Id function, Id used);
  // Notes the entry point, and the first calls that lead from it to the function.
  void note(Finding& finding, const Shader& shader, Id function);

 private:
  struct Step {
    Id function;
    size_t caller = 0;  // an earlier step; for the first, itself
    size_t depth = 0;
    size_t last_noted = 0;  // the last step on the way here that gets a note
  };

  // Walks the shader's calls breadth first, and only as far as it must. Null if they do not lead to the function.
  const Step* step_to(const Shader& shader, Id function);

  const DeclarationsContext& context_;
  std::map<Id, IdMap<Span>> first_uses_;  // by function
  const Shader* walked_ = nullptr;
  std::vector<Step> steps_;
  size_t steps_followed_ = 0;
  IdMap<size_t> step_of_;
};

}  // namespace spvflow
