// Atomics: the memory that they reach, and the types that they work on.

#include "rules/operations/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode storage_without_atomics{rule::bad_storage_class, "no-atomics"};
const DiagnosticCode storage_without_vulkan_atomics{rule::bad_storage_class, "no-atomics-in-vulkan",
                                                    "VUID-StandaloneSpirv-None-04686"};

void check_atomic_storage(Typing& typing, const Value& pointer) {
  using enum spv::StorageClass;
  const spv::StorageClass storage = pointer.type.storage_class();
  const bool in_vulkan =
      is_one_of(storage, Uniform, StorageBuffer, Workgroup, Image, PhysicalStorageBuffer, TaskPayloadWorkgroupEXT);
  const bool in_opencl = is_one_of(storage, Function, Workgroup, CrossWorkgroup, Generic);
  const auto refuse = [&](const DiagnosticCode& code, std::string_view where) {
    typing.refuse(code, pointer.operand, "{} points to {}, which has no atomics{}", typing.name(pointer.operand),
                  pointer.type.storage_class_name(), where);
  };
  if (!in_vulkan && !in_opencl && storage != AtomicCounter) refuse(storage_without_atomics, "");
  if (!in_vulkan && typing.target.is_vulkan()) refuse(storage_without_vulkan_atomics, " in Vulkan");
  if (storage == Function && typing.facts.shader) refuse(storage_without_atomics, " in a shader");
  if (!in_opencl && typing.target.is_opencl()) refuse(storage_without_atomics, " in OpenCL");
}

// What an atomic works on. Some take a vector of 2 or 4 halves too.
TypeForm atomic_form(Op op, const TypeShape& given) {
  const bool computes_floats = is_one_of(op, Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT);
  if ((computes_floats || op == Op::AtomicExchange) && given.scalar == scalar::floats && given.width == 16 &&
      is_one_of(given.count, 2U, 4U))
    return {scalar::floats};
  if (computes_floats) return {scalar::floats, 1};
  return {is_one_of(op, Op::AtomicLoad, Op::AtomicStore, Op::AtomicExchange) ? scalar::numbers : scalar::integers, 1};
}

// The result and the values all have the type that the pointer points to.
void check_atomic_values(Typing& typing, const Value& pointer) {
  const bool compares = is_one_of(typing.op, Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak);
  const auto values = typing.operands_after(compares ? 4 : 3);
  if (pointer.type.op() == Op::TypeUntypedPointerKHR) {
    const Value first = typing.op == Op::AtomicStore ? typing.value(typing.operand(3)) : typing.result;
    typing.need(first, atomic_form(typing.op, first));
    for (const Operand operand : values) typing.need_type(typing.value(operand), first.id, "its result type");
    return;
  }
  const TypeShape held = typing.shape(pointer.type.inner_id());
  if (const TypeForm form = atomic_form(typing.op, held); held.modelled && !form.admits(held))
    typing.want(pointer, "a pointer to " + form.words());
  typing.need_type(typing.result, held.id, "the pointee of", pointer.operand.id());
  for (const Operand operand : values)
    typing.need_type(typing.value(operand), held.id, "the pointee of", pointer.operand.id());
}

void check_atomic(Typing& typing) {
  const auto [pointer] = typing.arguments<1>();
  if (pointer.type.is_pointer()) {
    check_atomic_storage(typing, pointer);
    check_atomic_values(typing, pointer);
  } else if (pointer.id) {
    typing.want(pointer, "a pointer");
  }
  check_scope_and_semantics(typing, typing.operand(1));
}

void check_atomic_flag(Typing& typing) {
  const auto [pointer] = typing.arguments<1>();
  typing.need(typing.result, {scalar::bools, 1});
  const TypeShape held = typing.shape(pointer.type.inner_id());
  if (pointer.id &&
      (pointer.type.op() != Op::TypePointer || (held.id && !TypeForm{scalar::integers, 1, 32}.admits(held))))
    typing.want(pointer, "a pointer to a scalar 32-bit integer");
  if (pointer.type.is_pointer()) check_atomic_storage(typing, pointer);
  check_scope_and_semantics(typing, typing.operand(1));
}

}  // namespace

extern const Topic atomics_topic{
    .types = {{{Op::AtomicLoad, Op::AtomicStore, Op::AtomicExchange, Op::AtomicCompareExchange,
                Op::AtomicCompareExchangeWeak, Op::AtomicIIncrement, Op::AtomicIDecrement, Op::AtomicIAdd,
                Op::AtomicISub, Op::AtomicSMin, Op::AtomicUMin, Op::AtomicSMax, Op::AtomicUMax, Op::AtomicAnd,
                Op::AtomicOr, Op::AtomicXor, Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT},
               check_atomic},
              {{Op::AtomicFlagTestAndSet, Op::AtomicFlagClear}, check_atomic_flag}}};

}  // namespace spvflow
