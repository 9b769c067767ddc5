#pragma once

#include "rules/core/code.h"

// The rules that the type checks of every family report.
namespace spvflow {

namespace rule {
extern const Rule wrong_kind_of_id;
extern const Rule type_mismatch;
extern const Rule operand_count_mismatch;
extern const Rule index_out_of_range;
extern const Rule bad_storage_class;
extern const Rule bad_memory_operand;
extern const Rule bad_pointer_use;
extern const Rule bad_image_use;
extern const Rule bad_type_declaration;
}  // namespace rule

// What Typing reports unless a check gives a code of its own.
namespace code {
extern const DiagnosticCode not_a_value;
extern const DiagnosticCode function_type_as_data;
extern const DiagnosticCode not_a_type;
extern const DiagnosticCode wrong_form;
extern const DiagnosticCode other_type;
}  // namespace code

}  // namespace spvflow
