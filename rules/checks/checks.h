#pragma once

#include "analysis/syntax/literals.h"
#include "rules/core/context.h"

namespace spvflow {

// Each runs on one section. check_section gives the order.
void check_syntax(Context& context);
void check_outside_text(Context& context);
void check_constant_literals(Context& context);
void check_extended_instructions(Context& context);
void check_structure(Context& context);
void check_block_order(Context& context);
void check_ids(Context& context);
void check_layout(Context& context);
void report_undefined_ids(Context& context);
void check_extra_merges(Context& context);
void check_phis(Context& context);
void check_reconvergence(Context& context);
void check_dead_code(Context& context);
void check_loops(Context& context);

// Each runs on one block.
void check_block_layout(Context& context, BlockId block);
void check_terminator(Context& context, BlockId block);
void check_merge_instruction(Context& context, BlockId id);
void check_spec_only_flow(Context& context, BlockId block);
void check_constant_condition(Context& context, BlockId block);

void check_section(Context& context);

// Reports the operand if it names something other than a label.
void check_label_operand(Context& context, Inst inst, size_t operand);
// Whether values of this type cannot be chosen by a phi or returned.
bool is_forbidden_pointer(const Context& context, Inst type);
// Reports the literal if it does not fit its type.
void check_literal(Context& context, Inst inst, size_t operand, const NumberType& type);
// Ends a dominance error with a path to `use` that avoids `definition`.
void add_avoiding_path(Context& context, Finding& finding, BlockId use, BlockId definition);

}  // namespace spvflow
