// Aligned, NonPrivatePointer and the like, on a load, a store or a copy.

#include <bit>

#include "rules/core/memory_access.h"
#include "rules/core/scopes.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode alignment_not_power{rule::bad_memory_operand, "alignment-not-power-of-two"};
const DiagnosticCode alignment_too_small{rule::bad_memory_operand, "alignment-too-small",
                                         "VUID-StandaloneSpirv-PhysicalStorageBuffer64-06314"};
const DiagnosticCode alignment_missing{rule::bad_memory_operand, "alignment-missing",
                                       "VUID-StandaloneSpirv-PhysicalStorageBuffer64-04708"};
const DiagnosticCode access_stays_private{rule::bad_memory_operand, "needs-non-private"};
const DiagnosticCode access_to_private_memory{rule::bad_memory_operand, "private-memory"};
const DiagnosticCode access_in_wrong_direction{rule::bad_memory_operand, "wrong-direction"};
const DiagnosticCode second_access_too_new{rule::bad_memory_operand, "second-operand"};

using AccessMask = spv::MemoryAccessMask;

void check_access_alignment(Typing& typing, Operand access, const Value& pointer, Type accessed) {
  if (!access.has(AccessMask::Aligned)) {
    if (is_physical_pointer(pointer))
      typing.refuse(alignment_missing, access ? access : pointer.operand,
                    "{} points to PhysicalStorageBuffer, so the access needs the operand Aligned",
                    typing.name(pointer.operand));
    return;
  }
  const Operand bytes{access.inst, access.position + 1};
  if (!std::has_single_bit(bytes.number().value_or(1)))
    typing.refuse(alignment_not_power, bytes, "an alignment is a power of two, and {} is not", text_of(bytes));
  if (!is_physical_pointer(pointer)) return;
  if (const uint32_t least = accessed.info().widest_scalar; bytes.number().value_or(least) < least)
    typing.refuse(alignment_too_small, bytes, "{} points to scalars of {} bytes, so it is aligned to at least that",
                  typing.name(pointer.operand), least);
}

void check_non_private(Typing& typing, Operand access, const Value& pointer) {
  using enum spv::StorageClass;
  if (pointer.id && is_one_of(pointer.type.storage_class(), UniformConstant, Input, Output, Private, Function,
                              PushConstant, AtomicCounter))
    typing.refuse(access_to_private_memory, access,
                  "NonPrivatePointer is for memory that invocations share, but {} points to {}",
                  typing.name(pointer.operand), pointer.type.storage_class_name());
}

void check_access_mask(Typing& typing, Operand access, bool writes, bool reads) {
  const bool makes_available = access.has(AccessMask::MakePointerAvailable);
  const bool makes_visible = access.has(AccessMask::MakePointerVisible);
  if ((makes_available || makes_visible) && !access.has(AccessMask::NonPrivatePointer))
    typing.refuse(access_stays_private, access, "making a pointer available or visible also needs NonPrivatePointer");
  if ((makes_available && !writes) || (makes_visible && !reads))
    typing.refuse(access_in_wrong_direction, access, "a load makes a pointer visible, and a store makes it available");
  Operand next{access.inst, access.position + (access.has(AccessMask::Aligned) ? 2 : 1)};
  for (const bool has_scope : {makes_available, makes_visible}) {
    if (!has_scope) continue;
    check_memory_scope(typing, next);
    ++next.position;
  }
}

Operand second_access(Operand access) {
  for (const Operand operand : operands_from(access.inst, access.position + 1))
    if (operand.kind() == access.kind()) return operand;
  return {};
}

}  // namespace

void check_memory_operands(Typing& typing, Operand access, const Value& written, const Value& read, Type accessed) {
  constexpr MinorVersion takes_two = 4;
  // spirv-val holds each of a copy's two operands to both pointers.
  const Operand second = access && written.id && read.id ? second_access(access) : Operand();
  for (const Operand mask : {access, second}) {
    for (const Value* pointer : {&written, &read}) {
      if (!pointer->id) continue;
      check_access_alignment(typing, mask, *pointer, accessed);
      if (mask.has(AccessMask::NonPrivatePointer)) check_non_private(typing, mask, *pointer);
    }
    if (mask) check_access_mask(typing, mask, written.id && mask != second, read.id && (!second || mask == second));
    if (!second) return;
  }
  if (typing.target.may_be(before_version(takes_two)))
    typing.fail({second_access_too_new,
                 second,
                 "before SPIR-V 1.4, a copy has one memory operand for both its pointers",
                 {},
                 before_version(takes_two)});
}

}  // namespace spvflow
