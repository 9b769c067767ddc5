#pragma once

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

// Where the function first names the id.
Span first_use(const Module& module, Id function, Id used);

// Notes the calls that lead from the shader's entry point to the function, and the entry point.
void note_call_chain(const DeclarationsContext& context, Finding& finding, const Shader& shader, Id function);

}  // namespace spvflow
