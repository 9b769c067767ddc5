#pragma once

#include "rules/core/module_context.h"

// What the lints share that analyse a whole module, and so start only where a summary shows a need.
namespace spvflow {

// Whether a function has what a lint is about.
using Concern = bool (*)(const Module&, const Summary&);

bool any_function(const ModuleContext& context, Concern concern);
bool uses_workgroup_memory(const Module& module, const Summary& summary);

// Reports the functions that the divergence analysis gave up on.
void report_untraced_functions(const ModuleContext& context, const Divergence& divergence);

}  // namespace spvflow
