#include "rules/core/type_rules.h"

namespace spvflow {

const Rule rule::wrong_kind_of_id{"wrong-kind-of-id", Severity::Error,
                                  "A type, label or function used as a value, or the other way round.",
                                  "A result type is a type, an operand is a value, and only a function is called.", R"(
%entry = OpLabel
         OpStore %out %int
         OpReturn)"};

const Rule rule::type_mismatch{
    "type-mismatch", Severity::Error, "A result or an operand of a type that its instruction does not take.",
    "SPIR-V converts nothing by itself. A wrong result type is reported where it is defined, and not again where it is used.",
    R"(
%entry = OpLabel
  %sum = OpFAdd %int %n %one
         OpStore %out %sum
         OpReturn)"};

const Rule rule::operand_count_mismatch{
    "operand-count-mismatch", Severity::Error, "A call or a composite with too few or too many operands.",
    "A call has an argument for each parameter, and a composite a constituent for each part.", R"(
  %main = OpFunction %void None %fn
 %entry = OpLabel
  %done = OpFunctionCall %void %helper %one
          OpReturn
          OpFunctionEnd
%helper = OpFunction %void None %fn
 %start = OpLabel
          OpReturn
          OpFunctionEnd)"};

const Rule rule::index_out_of_range{
    "index-out-of-range", Severity::Error, "An index that leads to no part of its composite.",
    "A literal index stays within its composite, and a struct's member is chosen by a constant.", R"(
  %pair = OpTypeVector %int 2
  %ones = OpConstantComposite %pair %one %one
  %main = OpFunction %void None %fn
 %entry = OpLabel
 %third = OpCompositeExtract %int %ones 2
          OpReturn
          OpFunctionEnd)"};

const Rule rule::bad_storage_class{
    "bad-storage-class", Severity::Error, "A variable in the wrong storage class, or a store to read-only memory.",
    "A variable names the storage class that its type points to, which inside a function is Function.", R"(
%entry = OpLabel
 %temp = OpVariable %local Private
         OpReturn)"};

const Rule rule::bad_memory_operand{
    "bad-memory-operand", Severity::Error, "A scope, memory semantics or memory access that is not allowed.",
    "In a shader, scopes and semantics are plain constants. An alignment is a power of two.", R"(
%entry = OpLabel
         OpMemoryBarrier %n %zero
         OpReturn)"};

const Rule rule::bad_image_use{"bad-image-use", Severity::Error,
                               "An image instruction that does not suit its image, or its image operands.",
                               "A storage image is read and written, and a sampled one is fetched from or sampled.", R"(
  %line = OpTypeImage %int 2D 0 0 0 2 R32i
  %pair = OpTypeVector %int 2
  %quad = OpTypeVector %int 4
 %image = OpUndef %line
 %place = OpConstantComposite %pair %one %one
  %main = OpFunction %void None %fn
 %entry = OpLabel
 %texel = OpImageFetch %quad %image %place
          OpReturn
          OpFunctionEnd)"};

const Rule rule::bad_type_declaration{
    "bad-type-declaration", Severity::Error, "A type that cannot exist.",
    "Vectors hold a few scalars, matrices a few vectors of floats, and arrays at least one element.", R"(
 %none = OpTypeArray %int %zero
 %main = OpFunction %void None %fn
%entry = OpLabel
         OpReturn
         OpFunctionEnd)"};

const Rule rule::bad_pointer_use{
    "bad-pointer-use", Severity::Error, "A pointer that is passed, chosen or compared where that is not allowed.",
    "Under Logical addressing, a compiler has to know which variable each pointer leads to. A part of a variable is passed "
    "by copying it to a variable of its own, and back.",
    R"(
%entry = OpLabel
%either = OpSelect %private %cond %out %out
         OpReturn)"};

const DiagnosticCode code::function_type_as_data{rule::wrong_kind_of_id, "function-type-as-result"};
const DiagnosticCode code::not_a_value{rule::wrong_kind_of_id, "not-a-value"};
const DiagnosticCode code::not_a_type{rule::wrong_kind_of_id, "not-a-type"};
const DiagnosticCode code::wrong_form{rule::type_mismatch, "wrong-form"};
const DiagnosticCode code::other_type{rule::type_mismatch, "other-type"};

}  // namespace spvflow
