#pragma once

#include <vector>

#include "rules/core/rule.h"

// The rules that one check reports: which of them a fault falls under depends on where blame finds its cause.
namespace spvflow {
namespace rule {

extern const Rule branch_to_first_block;
extern const Rule shared_merge_block;
extern const Rule bad_loop_merge;
extern const Rule bad_selection_merge;
extern const Rule bad_continue_target;
extern const Rule missing_selection_merge;
extern const Rule back_edge_to_non_loop;
extern const Rule missing_loop_merge;
extern const Rule irreducible_cycle;
extern const Rule missing_back_edge;
extern const Rule multiple_back_edges;
extern const Rule bad_construct_entry;
extern const Rule bad_construct_exit;
extern const Rule bad_fallthrough;
extern const Rule case_out_of_order;
extern const Rule nesting_too_deep;

}  // namespace rule

std::vector<const Rule*> construct_rules();

}  // namespace spvflow
