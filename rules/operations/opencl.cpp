// What the signatures of OpenCL.std cannot say.

#include <spirv/unified1/OpenCL.std.h>

#include "rules/operations/shared.h"

namespace spvflow {
namespace {

// Calls `visit` with each untyped pointer, and the pattern of the pointer that it stands for.
template <class Visit>
void for_each_untyped_pointer(Typing& typing, Visit visit) {
  const Signature* signature = signature_of(typing.entry());
  if (!signature || !typing.facts.declares(spv::Capability::UntypedPointersKHR)) return;
  for (uint32_t i = 0; i < typing.argument_count(); ++i)
    if (const TypePattern* pattern = signature->parameter(i); pattern && pattern->form != TypePattern::Form::Any)
      if (const Value given = typing.value(typing.operand(i)); given.type.op() == Op::TypeUntypedPointerKHR)
        visit(given, *pattern);
}

void check_untyped_storage(Typing& typing) {
  for_each_untyped_pointer(typing, [&](const Value& given, const TypePattern& pattern) {
    const bool is_pointer =
        pattern.form == TypePattern::Form::Declared && static_cast<Op>(pattern.number) == Op::TypePointer;
    if (!is_pointer || std::ranges::count(pattern.parts()[0].parts(), static_cast<uint32_t>(given.type.storage_class()),
                                          &TypePattern::number) == 0)
      typing.want(given, in_words(pattern));
  });
}

const DiagnosticCode offset_without_addresses{rule::bad_pointer_use, "offset-without-physical-addressing"};
const DiagnosticCode size_of_other_width{rule::type_mismatch, "not-size-t"};

void check_element_offset(Typing& typing, uint32_t argument) {
  if (typing.facts.pointer_width == 0 && typing.facts.is_whole())
    typing.refuse(offset_without_addresses, Extended{typing.inst}.instruction(),
                  "{} steps a pointer, so it needs the addressing model Physical32 or Physical64", typing.operation());
  check_size_operand(typing, typing.operand(argument));
}

const DiagnosticCode other_load_length{rule::type_mismatch, "vload-length"};

void check_vector_load(Typing& typing) {
  check_element_offset(typing, 0);
  const Operand length = typing.operand(2);
  if (typing.result.count > 1 && length.number() && length.number() != typing.result.count)
    typing.refuse(other_load_length, length, "{} loads {} components, but {}", typing.operation(), text_of(length),
                  typing.describe(typing.result));
}

void check_upsample(Typing& typing) {
  const auto [high] = typing.arguments<1>();
  if (high.width != 0 && typing.result.width != 0 && typing.result.width != 2 * high.width)
    typing.want(typing.result, fmt::format("integers twice as wide as {}", typing.name(high.operand)),
                high.operand.id());
}

const DiagnosticCode format_storage{rule::bad_storage_class, "printf-format"};

void check_printf(Typing& typing) {
  using enum spv::StorageClass;
  typing.need(typing.result, {scalar::integers, 1, 32});
  const auto [format] = typing.arguments<1>();
  if (!format.id) return;
  const Type held = format.type.inner();
  const Type character = held.op() == Op::TypeArray ? held.inner() : held;
  if (!format.type.is_pointer() || (character && (!character.is_integer() || character.info().width != 8))) {
    typing.want(format, "a pointer to an 8-bit integer, or to an array of them,");
    return;
  }
  const spv::StorageClass storage = format.type.storage_class();
  const bool is_relaxed = typing.facts.extends(Extension::SPV_EXT_relaxed_printf_string_address_space);
  const bool may_be_relaxed = is_one_of(storage, CrossWorkgroup, Workgroup, Function, Generic);
  if (storage != UniformConstant && (!may_be_relaxed || (!is_relaxed && typing.facts.is_whole())))
    typing.refuse(format_storage, format.operand, "the format of printf is in UniformConstant, but {} points to {}{}",
                  typing.name(format.operand), format.type.storage_class_name(),
                  may_be_relaxed ? "; SPV_EXT_relaxed_printf_string_address_space allows that" : "");
}

void check_opencl_instruction(Typing& typing) {
  if (typing.inst.set().name != SetName::OpenCl) return;
  const std::optional<uint32_t> number = Extended{typing.inst}.instruction().number();
  if (!number) return;
  check_untyped_storage(typing);
  switch (*number) {
    case OpenCLLIB::Vloadn: refuse_untyped_pointers(typing); [[fallthrough]];
    case OpenCLLIB::Vload_halfn:
    case OpenCLLIB::Vloada_halfn: return check_vector_load(typing);
    case OpenCLLIB::Vload_half: return check_element_offset(typing, 0);
    case OpenCLLIB::Prefetch:
    case OpenCLLIB::Vstoren: refuse_untyped_pointers(typing); [[fallthrough]];
    case OpenCLLIB::Vstore_half:
    case OpenCLLIB::Vstore_half_r:
    case OpenCLLIB::Vstore_halfn:
    case OpenCLLIB::Vstore_halfn_r:
    case OpenCLLIB::Vstorea_halfn:
    case OpenCLLIB::Vstorea_halfn_r: return check_element_offset(typing, 1);
    case OpenCLLIB::U_Upsample:
    case OpenCLLIB::S_Upsample: return check_upsample(typing);
    case OpenCLLIB::Printf: return check_printf(typing);
    default: return;
  }
}

}  // namespace

void refuse_untyped_pointers(Typing& typing) {
  for_each_untyped_pointer(
      typing, [&](const Value& given, const TypePattern& /*pattern*/) { typing.want(given, "a typed pointer"); });
}

void check_size_operand(Typing& typing, Operand size) {
  const uint32_t width = typing.facts.pointer_width;
  if (const Value given = typing.value(size); width != 0 && given.modelled && given.width != width)
    typing.want(given, fmt::format("a {0}-bit integer, the size_t of Physical{0},", width), {}, size_of_other_width);
}

extern const Topic opencl_instructions_topic{.types = {{{Op::ExtInst}, check_opencl_instruction}}};

}  // namespace spvflow
