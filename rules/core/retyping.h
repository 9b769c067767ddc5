#pragma once

#include "rules/core/context.h"

// For errors whose cause is the result type of a value.
namespace spvflow {

// None unless the phi's values, apart from its own result, all have one type.
Id type_of_all_values(const Model& model, Phi phi);

// Offers to give the definition each of the types, in addition to the finding's other fixes.
void offer_retyping(Finding& finding, Id value, std::vector<Id> types);

// Makes this the one error for the value's type, above or below, and offers those types.
void blame_result_type(Finding& finding, Inst definition, std::vector<Id> types);

}  // namespace spvflow
