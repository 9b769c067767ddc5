// What the signatures of GLSL.std.450 and of the derivatives cannot say.

#include "rules/core/type_words.h"
#include "rules/operations/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode narrow_without_extension{rule::type_mismatch, "16-bit-without-amd-extension"};

// Two of AMD's extensions let 16 bits stand where 32 are asked for. `type` is that of `given`, or a part of it.
void check_amd_width(Typing& typing, const Value& given, const TypeShape& type) {
  const bool is_float = type.scalar == scalar::floats;
  const Extension extension = is_float ? Extension::SPV_AMD_gpu_shader_half_float : Extension::SPV_AMD_gpu_shader_int16;
  if (type.width == 16 && typing.facts.is_whole() && !typing.facts.extends(extension))
    typing.refuse(narrow_without_extension, given.operand, "{} takes 16-bit {} only with the extension {}, but {}",
                  typing.operation(), is_float ? "floats" : "integers", typing.model.grammar().name_of(extension),
                  typing.describe(given));
}

void check_derivative_width(Typing& typing) { check_amd_width(typing, typing.result, typing.result); }

void check_square_matrix(Typing& typing) {
  const auto [matrix] = typing.arguments<1>();
  if (const Type column = matrix.type.inner();
      matrix.type.op() == Op::TypeMatrix && column.op() == Op::TypeVector && column.count() != matrix.type.count())
    typing.want(matrix, "a square matrix");
}

// ModfStruct and FrexpStruct give the two parts of a number.
void check_split_number(Typing& typing, bool has_exponent) {
  const auto [number] = typing.arguments<1>();
  const Type parts = typing.result.type;
  if (!number.modelled || !typing.result.modelled || parts.op() != Op::TypeStruct) return;
  const bool is_pair = parts.member_count() == 2;
  const TypeShape second = typing.shape(parts.member_id(1));
  if (is_pair && (!second.modelled || !typing.model.type(parts.member_id(0)))) return;
  const bool is_exponent =
      (second.scalar & scalar::integers) != 0 && is_one_of(second.width, 16U, 32U) && second.count == number.count;
  if (!is_pair || parts.member_id(0) != number.id || !(has_exponent ? is_exponent : second.id == number.id))
    typing.want(typing.result,
                fmt::format("a struct of {} and {}", type_in_words(typing.model, number.id),
                            has_exponent ? "as many 32-bit integers" : "the same again"),
                number.operand.id());
  if (has_exponent) check_amd_width(typing, typing.result, second);
}

void check_exponent_pointer(Typing& typing) {
  refuse_untyped_pointers(typing);
  const Value exponent = typing.value(typing.operand(1));
  if (exponent.type.is_pointer()) check_amd_width(typing, exponent, typing.shape(exponent.type.inner_id()));
}

const DiagnosticCode loaded_interpolant{rule::type_mismatch, "loaded-interpolant"};

void check_interpolant(Typing& typing) {
  check_amd_width(typing, typing.result, typing.result);
  Value interpolant = typing.value(typing.operand(0));
  if (const Defined loaded = typing.model.definition(interpolant.operand.id());
      loaded.op() == Op::Load && interpolant.id && !interpolant.type.is_pointer()) {
    if (!typing.target.options.before_hlsl_legalization)
      typing.refuse(
          loaded_interpolant, interpolant.operand,
          "{} needs the pointer to an input, but {} is the loaded value; --before-hlsl-legalization allows that",
          typing.operation(), typing.name(interpolant.operand));
    if (!loaded.is_here()) return;
    interpolant = {typing.shape(typing.model.type_of(Load{loaded.inst()}.pointer().id()).id()), interpolant.operand};
  }
  if (!interpolant.id) return;
  if (interpolant.type.op() != Op::TypePointer || interpolant.type.storage_class() != spv::StorageClass::Input)
    typing.want(interpolant, "a pointer in Input");
  typing.need_type(typing.result, interpolant.type.inner_id(), "the pointee of", interpolant.operand.id());
}

void check_interpolation_offset(Typing& typing) {
  check_interpolant(typing);
  const Value offset = typing.value(typing.operand(1));
  check_amd_width(typing, offset, offset);
}

const DiagnosticCode reserved_integer_mix{rule::type_mismatch, "reserved-imix"};

void check_glsl_instruction(Typing& typing) {
  const Extended extended{typing.inst};
  switch (extended.as_glsl().value_or(GLSLstd450Bad)) {
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse: return check_square_matrix(typing);
    case GLSLstd450Modf: return refuse_untyped_pointers(typing);
    case GLSLstd450Frexp: return check_exponent_pointer(typing);
    case GLSLstd450ModfStruct: return check_split_number(typing, false);
    case GLSLstd450FrexpStruct: return check_split_number(typing, true);
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample: return check_interpolant(typing);
    case GLSLstd450InterpolateAtOffset: return check_interpolation_offset(typing);
    case GLSLstd450IMix:
      typing.refuse(reserved_integer_mix, extended.instruction(),
                    "IMix is reserved, and is defined for no type; OpSelect chooses between integers");
      return;
    default: return;
  }
}

}  // namespace

extern const Topic glsl_instructions_topic{
    .types = {{{Op::ExtInst}, check_glsl_instruction},
              {{Op::DPdx, Op::DPdy, Op::Fwidth, Op::DPdxFine, Op::DPdyFine, Op::FwidthFine, Op::DPdxCoarse,
                Op::DPdyCoarse, Op::FwidthCoarse},
               check_derivative_width}}};

}  // namespace spvflow
