// What may be done with a pointer, other than going through it.

#include "rules/types/shared.h"

namespace spvflow {

namespace {

// The capabilities for variable pointers are for these two storage classes alone.
bool may_vary(const Facts& facts, spv::StorageClass storage) {
  return (storage == spv::StorageClass::StorageBuffer && facts.variable_pointers) ||
         (storage == spv::StorageClass::Workgroup && facts.declares(spv::Capability::VariablePointers));
}

// False for the storage classes of extensions, which may allow anything.
bool is_surely_logical(const Typing& typing, const Value& given) {
  return typing.facts.logical_addressing && typing.facts.is_whole() && given.type.op() == Op::TypePointer &&
         given.type.storage_class() <= spv::StorageClass::StorageBuffer;
}

void check_pointer_comparison(Typing& typing) {
  const auto [left, right] = typing.arguments<2>();
  typing.need(typing.result, {typing.op == Op::PtrDiff ? scalar::integers : scalar::bools, 1});
  if (!typing.need(left, Op::TypePointer, "a pointer") || !typing.need(right, Op::TypePointer, "a pointer")) return;
  typing.need_type(right, left.id, "the type of", left.operand.id());
  check_varying_pointer(typing, left);
}

void check_address_conversion(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  const Value& pointer = typing.op == Op::ConvertUToPtr ? typing.result : source;
  const Value& address = typing.op == Op::ConvertUToPtr ? source : typing.result;
  if (!typing.facts.shader || !typing.need(pointer, Op::TypePointer, "a pointer")) return;
  typing.need(address, {scalar::integers, 1, static_cast<uint8_t>(typing.target.is_vulkan() ? 64 : 0)});
  if (pointer.type.storage_class() != spv::StorageClass::PhysicalStorageBuffer && typing.facts.is_whole() &&
      !typing.facts.declares(spv::Capability::Addresses))
    typing.want(pointer, "a pointer to PhysicalStorageBuffer");
}

void check_selected_pointer(Typing& typing) { check_varying_pointer(typing, typing.arguments<2>()[1]); }

}  // namespace

void check_varying_pointer(Typing& typing, const Value& pointer) {
  if (!is_surely_logical(typing, pointer) || may_vary(typing.facts, pointer.type.storage_class())) return;
  typing.refuse(
      rule::bad_pointer_use, pointer.operand,
      "{} takes only pointers to StorageBuffer or Workgroup, with a capability for variable pointers; {} points to {}",
      typing.operation(), typing.name(pointer.operand), pointer.type.storage_class_name());
}

void check_pointer_argument(Typing& typing, const Value& argument) {
  using enum spv::StorageClass;
  if (!is_surely_logical(typing, argument)) return;
  const spv::StorageClass storage = argument.type.storage_class();
  if (may_vary(typing.facts, storage) || storage == UniformConstant) return;
  const Op source = typing.model.definition(argument.operand.id()).op();
  if (storage != Function && storage != Private && storage != Workgroup && storage != AtomicCounter) {
    typing.refuse(rule::bad_pointer_use, argument.operand, "{} points to {}, so it cannot be passed to a function{}",
                  typing.name(argument.operand), argument.type.storage_class_name(),
                  storage == StorageBuffer ? " without the capability VariablePointersStorageBuffer" : "");
  } else if (source == Op::AccessChain || source == Op::InBoundsAccessChain) {
    typing.fail({rule::bad_pointer_use, argument.operand,
                 fmt::format("only a whole variable or a parameter can be passed by pointer, but {} is an {}",
                             typing.name(argument.operand), name_of(source))});
  }
}

extern const Topic pointers_topic{.types = {{{Op::PtrEqual, Op::PtrNotEqual, Op::PtrDiff}, check_pointer_comparison},
                                            {{Op::Select}, check_selected_pointer},
                                            {{Op::ConvertUToPtr, Op::ConvertPtrToU}, check_address_conversion}}};

}  // namespace spvflow
