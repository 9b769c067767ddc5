#include "analysis/base/enum_set.h"
#include "analysis/ir/float_format.h"
#include "rules/core/type_words.h"
#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode unfit_part{rule::bad_type_declaration, "unfit-part"};
const DiagnosticCode number_width{rule::bad_type_declaration, "width"};
const DiagnosticCode encoding_width{rule::bad_type_declaration, "encoding-width"};
const DiagnosticCode integer_signedness{rule::bad_type_declaration, "signedness"};
const DiagnosticCode vector_length{rule::bad_type_declaration, "vector-length", "VUID-StandaloneSpirv-None-12295"};
const DiagnosticCode matrix_column_count{rule::bad_type_declaration, "columns"};
const DiagnosticCode empty_array{rule::bad_type_declaration, "array-length"};
const DiagnosticCode opaque_member{rule::bad_type_declaration, "opaque-member", "VUID-StandaloneSpirv-None-04667"};
const DiagnosticCode sampled_image_member{rule::bad_type_declaration, "sampled-image-member",
                                          "VUID-StandaloneSpirv-DescriptorHeapEXT-11482"};
const DiagnosticCode block_in_block{rule::bad_type_declaration, "block-in-block"};
const DiagnosticCode component_needs_capability{rule::bad_type_declaration, "matrix-component"};
const DiagnosticCode cooperative_scope{rule::bad_type_declaration, "matrix-scope", "VUID-StandaloneSpirv-Scope-12243"};
const DiagnosticCode forward_storage_differs{rule::bad_storage_class, "forward-pointer"};
const DiagnosticCode forward_storage_in_vulkan{rule::bad_storage_class, "forward-pointer-in-vulkan",
                                               "VUID-StandaloneSpirv-OpTypeForwardPointer-04711"};

void refuse_part(Typing& typing, Operand part, std::string_view demand) {
  typing.refuse(unfit_part, part, "{}, but {} is given {}", demand, typing.subject(),
                type_in_words(typing.model, part.id()));
}

void check_float_type(Typing& typing) {
  const uint32_t width = typing.operand(0).number().value_or(0);
  if (const std::optional<NumberType> number = typing.model.type(typing.inst.result()).number();
      number && number->encoding && !enumerant_name(*number->encoding).empty() && !float_format(*number))
    typing.refuse(encoding_width, typing.operand(0), "{} has {} bits, which no float with the encoding {} has",
                  typing.subject(), width, enumerant_name(*number->encoding));
  if (width == 16 || width == 32 || width == 64 || typing.operand(1)) return;
  typing.refuse(number_width, typing.operand(0), "{} has {} bits; without an encoding a float has 16, 32 or 64",
                typing.subject(), width);
}

void check_integer_type(Typing& typing) {
  const Facts& facts = typing.facts;
  const uint32_t width = typing.operand(0).number().value_or(0);
  const Operand signedness = typing.operand(1);
  const bool is_extended = !facts.is_whole() || facts.declares(spv::Capability::ArbitraryPrecisionIntegersINTEL) ||
                           (width == 4 && facts.declares(spv::Capability::Int4TypeINTEL));
  if (width == 0 || (!is_one_of(width, 8U, 16U, 32U, 64U) && !is_extended))
    typing.refuse(number_width, typing.operand(0), "{} has {} bits; without an extension a number has 8, 16, 32 or 64",
                  typing.subject(), width);
  // spirv-val looks at the signedness of no other width.
  if (width != 32) return;
  if (signedness.number() > 1U) typing.refuse(integer_signedness, signedness, "signedness is 0 or 1");
  if (signedness.number() == 1U && typing.facts.declares(spv::Capability::Kernel))
    typing.refuse(integer_signedness, signedness, "with the Kernel capability, integer types have signedness 0");
}

void check_vector_type(Typing& typing) {
  const TypeShape component = typing.named_type(typing.operand(0));
  const uint32_t count = typing.operand(1).number().value_or(0);
  if (component.id && component.component != component.id &&
      (!component.type.is_pointer() ||
       (typing.facts.is_whole() && !typing.facts.declares(spv::Capability::MaskedGatherScatterINTEL))))
    refuse_part(typing, typing.operand(0), "a vector is made of scalars");
  if (is_one_of(count, 2U, 3U, 4U, 8U, 16U) ||
      (count > 0 && (!typing.facts.is_whole() || typing.facts.declares(spv::Capability::LongVectorEXT))))
    return;
  typing.refuse(vector_length, typing.operand(1), "a vector has 2, 3, 4, 8 or 16 components, not {}{}", count,
                count > 0 ? "; other lengths need the capability LongVectorEXT" : "");
}

void check_vector_id_type(Typing& typing) {
  const TypeShape component = typing.named_type(typing.operand(0));
  const bool takes_bools = typing.facts.declares(spv::Capability::LongVectorEXT) || !typing.facts.is_whole();
  if (component.id && (component.component != component.id || (component.type.is_bool() && !takes_bools)))
    refuse_part(typing, typing.operand(0),
                takes_bools ? "a vector is made of scalars" : "a cooperative vector is made of numbers");
  if (need_constant(typing, typing.operand(1), one_32_bit_integer) == 0U)
    typing.refuse(empty_array, typing.operand(1), "a vector has at least one component, but {} is 0",
                  typing.name(typing.operand(1)));
}

void check_cooperative_matrix_type(Typing& typing) {
  const TypeShape component = typing.named_type(typing.operand(0));
  if (component.id && !component.type.number())
    refuse_part(typing, typing.operand(0), "a cooperative matrix is made of numbers");
  if (const std::optional<spv::FPEncoding> encoding = encoding_in(component.type);
      encoding == spv::FPEncoding::BFloat16KHR || is_float8(encoding))
    if (const spv::Capability needed = is_float8(encoding) ? spv::Capability::Float8CooperativeMatrixEXT
                                                           : spv::Capability::BFloat16CooperativeMatrixKHR;
        typing.facts.is_whole() && !typing.facts.declares(needed))
      typing.refuse(component_needs_capability, typing.operand(0), "a cooperative matrix of {} needs the capability {}",
                    typing.name(typing.operand(0)), enumerant_name(needed));
  for (const Operand size : typing.operands_after(1)) need_constant(typing, size, one_integer);
  if (const FixedSize number = typing.model.constant(typing.operand(1).id()).bits();
      number && !is_one_of(static_cast<spv::Scope>(*number), spv::Scope::Workgroup, spv::Scope::Subgroup))
    typing.refuse(cooperative_scope, typing.operand(1),
                  "the scope of a cooperative matrix is Workgroup (2) or Subgroup (3), but {} is {}",
                  typing.name(typing.operand(1)), *number);
}

void check_matrix_type(Typing& typing) {
  if (const TypeShape column = typing.named_type(typing.operand(0));
      column.id && (column.type.op() != Op::TypeVector || (column.scalar != 0 && column.scalar != scalar::floats)))
    refuse_part(typing, typing.operand(0), "a matrix is made of vectors of floats");
  if (const uint32_t count = typing.operand(1).number().value_or(0); count < 2 || count > 4)
    typing.refuse(matrix_column_count, typing.operand(1), "a matrix has 2, 3 or 4 columns, not {}", count);
}

void check_array_type(Typing& typing) {
  if (is_one_of(typing.named_type(typing.operand(0)).type.op(), Op::TypeVoid, Op::TypeFunction))
    refuse_part(typing, typing.operand(0), "an array holds values");
  if (typing.op == Op::TypeRuntimeArray) return;
  const Operand length = typing.operand(1);
  const Defined definition = typing.model.definition(length.id());
  if (definition.is(trait::vendor_tagged) && !definition.is(trait::constant | trait::type)) return;
  // A forward pointer may be named early, so no other rule objects.
  if (definition.op() == Op::TypePointer)
    typing.refuse(code::not_a_value, length, "an array's length is a constant, but {} is a type", typing.name(length));
  if (need_constant(typing, length, one_integer) == 0U || typing.model.constant(length.id()).is_negative())
    typing.refuse(empty_array, length, "an array has at least one element, but {} is not positive",
                  typing.name(length));
}

// spirv-val takes any value for the type of a payload.
void check_payload_array_type(Typing& typing) {
  const Operand payload = typing.operand(0);
  const Defined definition = typing.model.definition(payload.id());
  if (definition.op() == Op::TypeFunction) refuse_part(typing, payload, "an array holds values");
  if (!definition.is(trait::has_type)) typing.named_type(payload);
}

bool allows_opaque_members(const Typing& typing) {
  return !typing.target.is_vulkan() || typing.target.options.before_hlsl_legalization || !typing.facts.is_whole() ||
         typing.facts.bindless_textures;
}

bool is_decorated_as_block(const Model& model, Id type) {
  return model.has_decoration(type, spv::Decoration::Block) || model.has_decoration(type, spv::Decoration::BufferBlock);
}

void check_struct_type(Typing& typing) {
  for (const Operand member : typing.operands_after(0)) {
    const Type type = typing.named_type(member).type;
    if (type.is_void() || type.op() == Op::TypeFunction) refuse_part(typing, member, "a member is a value");
    if (type.holds(holding::block) && is_decorated_as_block(typing.model, typing.inst.result()))
      typing.fail({block_in_block,
                   member,
                   fmt::format("{} is a block, so it cannot hold another, such as {}", typing.subject(),
                               typing.model.name(type.find(holding::block).id())),
                   {type.find(holding::block).id()}});
    if (!type.holds(holding::opaque) || !type.without_arrays().is_image_or_sampler() || allows_opaque_members(typing))
      continue;
    if (!typing.facts.declares(spv::Capability::DescriptorHeapEXT))
      typing.refuse(opaque_member, member,
                    "in Vulkan a struct holds no image or sampler, but {} is given {}; code that is yet to be "
                    "legalized passes with --before-hlsl-legalization",
                    typing.subject(), type_in_words(typing.model, type.id()));
    else if (type.without_arrays().op() == Op::TypeSampledImage)
      typing.refuse(sampled_image_member, member,
                    "a heap holds images and samplers apart, so a struct holds no sampled image, but {} is given {}",
                    typing.subject(), type_in_words(typing.model, type.id()));
  }
}

void check_function_type_parts(Typing& typing) {
  if (typing.named_type(typing.operand(0)).type.op() == Op::TypeFunction)
    refuse_part(typing, typing.operand(0), "a function returns a value or nothing");
  for (const Operand parameter : typing.operands_after(1))
    if (is_one_of(typing.named_type(parameter).type.op(), Op::TypeVoid, Op::TypeFunction))
      refuse_part(typing, parameter, "a parameter is a value");
}

void check_pointer_type(Typing& typing) {
  if (typing.named_type(typing.operand(1)).type.op() == Op::TypeFunction && typing.facts.is_whole() &&
      !typing.facts.declares(spv::Capability::FunctionPointersINTEL))
    refuse_part(typing, typing.operand(1), "no pointer leads to a function");
}

void check_forward_pointer(Typing& typing) {
  const Operand pointer = ForwardPointer{typing.inst}.pointer();
  const TypeShape declared = typing.named_type(pointer);
  if (declared.id && !declared.type.is_pointer()) refuse_part(typing, pointer, "only a pointer type is declared ahead");
  if (declared.type.is_pointer() && !names(typing.operand(1), declared.type.storage_class()))
    typing.fail({forward_storage_differs,
                 typing.operand(1),
                 fmt::format("{} is declared ahead in {}, but points to {}", typing.name(pointer),
                             text_of(typing.operand(1)), declared.type.storage_class_name()),
                 {pointer.id()}});
  if (declared.type.op() != Op::TypePointer) return;
  if (const Type pointee = declared.type.inner(); pointee && pointee.op() != Op::TypeStruct)
    refuse_part(typing, pointer, "only a pointer to a struct is declared ahead");
  if (typing.target.is_vulkan() && !names(typing.operand(1), spv::StorageClass::PhysicalStorageBuffer))
    typing.refuse(forward_storage_in_vulkan, typing.operand(1),
                  "in Vulkan only a pointer to PhysicalStorageBuffer is declared ahead, not one to {}",
                  text_of(typing.operand(1)));
}

}  // namespace

extern const Topic type_declarations_topic{
    .types = {{{Op::TypeInt}, check_integer_type},
              {{Op::TypeFloat}, check_float_type},
              {{Op::TypeVector}, check_vector_type},
              {{Op::TypeVectorIdEXT}, check_vector_id_type},
              {{Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV}, check_cooperative_matrix_type},
              {{Op::TypeMatrix}, check_matrix_type},
              {{Op::TypeArray, Op::TypeRuntimeArray}, check_array_type},
              {{Op::TypeNodePayloadArrayAMDX}, check_payload_array_type},
              {{Op::TypeStruct}, check_struct_type},
              {{Op::TypeFunction}, check_function_type_parts},
              {{Op::TypePointer}, check_pointer_type},
              {{Op::TypeForwardPointer}, check_forward_pointer}}};

}  // namespace spvflow
