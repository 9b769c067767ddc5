// What may be done with a pointer, other than going through it.

#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode fixed_pointer_varies{rule::bad_pointer_use, "cannot-vary"};
const DiagnosticCode fixed_pointer_in_phi{rule::bad_pointer_use, "cannot-vary-in-phi"};
const DiagnosticCode fixed_pointer_compared{rule::bad_pointer_use, "cannot-be-compared"};
const DiagnosticCode physical_pointer_compared{rule::bad_pointer_use, "address-compared"};
const DiagnosticCode pointer_used_as_data{rule::bad_pointer_use, "used-as-data"};
const DiagnosticCode address_under_logical{rule::bad_pointer_use, "address-under-logical"};
const DiagnosticCode address_too_narrow{rule::type_mismatch, "narrow-address",
                                        "VUID-StandaloneSpirv-PhysicalStorageBuffer64-04710"};

bool is_fixed_pointer(const Facts& facts, Type type) {
  return has_no_address(facts, type) && !may_vary(facts, type.storage_class());
}

void check_pointer_comparison(Typing& typing) {
  const auto [left, right] = typing.arguments<2>();
  typing.need(typing.result, {typing.op == Op::PtrDiff ? scalar::integers : scalar::bools, 1});
  if (!need_any_pointer(typing, left) || !need_any_pointer(typing, right)) return;
  if (typing.op == Op::PtrDiff || (left.type.op() == Op::TypePointer && right.type.op() == Op::TypePointer))
    typing.need_type(right, left.id, "the type of", left.operand.id());
  if (right.type.storage_class() != left.type.storage_class())
    typing.want(right, fmt::format("a pointer to {}", left.type.storage_class_name()), left.operand.id());
  if (is_fixed_pointer(typing.facts, left.type) &&
      (typing.facts.logical_addressing || !relaxes_pointers(typing.target.options)))
    typing.refuse(fixed_pointer_compared, left.operand, "{} compares {}, {}", typing.operation(),
                  typing.name(left.operand), why_pointer_is_fixed(left.type));
  if (left.type.storage_class() == spv::StorageClass::PhysicalStorageBuffer)
    typing.refuse(physical_pointer_compared, left.operand,
                  "{} points to PhysicalStorageBuffer; convert both pointers to integers, and compare those",
                  typing.name(left.operand));
}

void check_address_conversion(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  const Value& pointer = typing.op == Op::ConvertUToPtr ? typing.result : source;
  const Value& address = typing.op == Op::ConvertUToPtr ? source : typing.result;
  if (typing.facts.logical_addressing && typing.facts.is_whole() && typing.facts.declares(spv::Capability::Addresses))
    typing.refuse(address_under_logical, {}, "{} needs a physical addressing model, not Logical", typing.operation());
  if (!typing.facts.shader || !pointer.type.is_pointer()) return;
  if (typing.target.is_vulkan()) typing.need(address, {scalar::integers, 1, 64}, address_too_narrow);
  if (pointer.type.storage_class() != spv::StorageClass::PhysicalStorageBuffer && typing.facts.is_whole() &&
      !typing.facts.declares(spv::Capability::Addresses))
    typing.want(pointer, "a pointer to PhysicalStorageBuffer");
  if (typing.facts.logical_addressing && typing.facts.is_whole() &&
      typing.facts.declares(spv::Capability::PhysicalStorageBufferAddresses))
    typing.refuse(address_under_logical, {}, "{} needs the addressing model PhysicalStorageBuffer64, not Logical",
                  typing.operation());
}

void check_pointer_result(Typing& typing) {
  if (!typing.result.type.is_pointer()) return;
  // Without variable pointers, each OpReturnValue is the error.
  if (typing.op == Op::Function && is_logical_pointer(typing.model, typing.result.type)) return;
  check_varying_pointer(typing, typing.result);
}

void check_pointer_as_data(Typing& typing) {
  if (!typing.result.type.holds(holding::pointer) && typing.op != Op::Bitcast) return;
  if (relaxes_pointers(typing.target.options)) return;
  const auto check = [&](Operand operand, Type type, std::string_view verb) {
    if (has_no_address(typing.facts, type))
      typing.refuse(pointer_used_as_data, operand,
                    "{} cannot {} a pointer to {}, which has no address, except with --relax-logical-pointer",
                    typing.operation(), verb, type.storage_class_name());
  };
  for (const Operand operand : typing.operands_after(0)) check(operand, typing.model.type_of(operand.id()), "take");
  check(typing.result.operand, typing.result.type, "give");
}

// The rule of phis has those of a module with no variable pointers at all.
void check_pointer_phi(const Context& context, Inst phi) {
  const Type type = context.model.type(phi.type());
  if (is_fixed_pointer(context.facts, type) && !is_logical_pointer(context.model, type) &&
      !relaxes_pointers(context.target.options))
    context
        .report(fixed_pointer_in_phi, result_type_of(phi), "{} chooses {}, or --relax-logical-pointer",
                context.name(phi.result()), why_pointer_is_fixed(type))
        .poisons(phi.result());
}

}  // namespace

std::string why_pointer_is_fixed(Type pointer) {
  std::string_view need = "to be in StorageBuffer or Workgroup";
  if (pointer.storage_class() == spv::StorageClass::StorageBuffer)
    need = "the capability VariablePointersStorageBuffer";
  if (pointer.storage_class() == spv::StorageClass::Workgroup) need = "the capability VariablePointers";
  return fmt::format("a pointer to {}; for that it needs {}", pointer.storage_class_name(), need);
}

void check_varying_pointer(Typing& typing, const Value& pointer) {
  if (!is_fixed_pointer(typing.facts, pointer.type)) return;
  // The option does not stand in for the capability here.
  const bool may_relax = typing.facts.variable_pointers || !typing.facts.logical_addressing || typing.op != Op::Select;
  if (may_relax && relaxes_pointers(typing.target.options)) return;
  typing.refuse(fixed_pointer_varies, pointer.operand, "{} {} {}{}", typing.operation(),
                typing.is_result(pointer.operand) ? "gives" : "takes", why_pointer_is_fixed(pointer.type),
                may_relax ? ", or --relax-logical-pointer" : "");
}

extern const Topic pointers_topic{.types = {{{Op::PtrEqual, Op::PtrNotEqual, Op::PtrDiff}, check_pointer_comparison},
                                            {{Op::ConvertUToPtr, Op::ConvertPtrToU}, check_address_conversion},
                                            {{Op::Select, Op::ConstantNull, Op::Function}, check_pointer_result},
                                            {{Op::CompositeConstruct, Op::CompositeExtract, Op::CompositeInsert,
                                              Op::ConstantComposite, Op::SpecConstantComposite, Op::Bitcast},
                                             check_pointer_as_data}},
                                  .instruction = {on({Op::Phi}, check_pointer_phi)}};

}  // namespace spvflow
