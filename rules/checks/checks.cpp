#include "rules/checks/checks.h"

namespace spvflow {

void check_section(Context& context) {
  check_outside_text(context);
  check_syntax(context);
  check_constant_literals(context);
  check_extended_instructions(context);
  check_structure(context);
  check_block_order(context);
  check_ids(context);
  check_layout(context);
  // Lints would only echo a fault in the function's shape.
  const bool lints = context.structure_holds && context.flow.complete() && context.function.size() > 0;
  // One pass for all of these, since a giant function does not fit in the processor's cache.
  for (const BlockId block : context.function.blocks()) {
    if (context.function.is_opaque()) break;
    check_block_layout(context, block);
    check_terminator(context, block);
    check_merge_instruction(context, block);
    if (!lints) continue;
    check_spec_only_flow(context, block);
    check_constant_condition(context, block);
  }
  check_extra_merges(context);
  check_phis(context);
  report_undefined_ids(context);
  check_reconvergence(context);
  if (!lints) return;
  check_dead_code(context);
  check_loops(context);
}

}  // namespace spvflow
