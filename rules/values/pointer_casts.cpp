// Conversions of pointers, to and from integers and the storage class Generic.

#include "analysis/base/enum_set.h"
#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode generic_cast_storage{rule::bad_storage_class, "generic-cast"};

// MaskedGatherScatterINTEL allows vectors on both sides.
void check_pointer_and_integer(Typing& typing) {
  const auto [source] = typing.arguments<1>();
  const bool to_pointer = typing.op == Op::ConvertUToPtr;
  const Value& pointer = to_pointer ? typing.result : source;
  const Value& address = to_pointer ? source : typing.result;
  const Lanes pointers(typing, pointer);
  if (!pointers.element.id) return;
  if (!pointers.element.type.is_pointer()) typing.want(pointer, "a pointer");
  const Scalars integers = to_pointer ? scalar::integers : scalar::unsigned_integers;
  const auto need_as_many = [&] {
    if (need_exactly(typing, address,
                     {integers, pointers.kind == Lanes::Kind::Vector ? TypeForm::any_vector : uint8_t{1}}))
      need_size(typing, address, address.count, pointer, pointers.count, "number of components");
  };
  // With the capability, spirv-val counts the components only where the result is a vector.
  if (source.type.op() != Op::TypeVector || typing.result.type.op() == Op::TypeVector ||
      !typing.facts.declares(spv::Capability::MaskedGatherScatterINTEL))
    return need_as_many();
  if (need_exactly(typing, address, {integers})) typing.tolerate(need_as_many);
}

void check_generic_cast(Typing& typing) {
  using enum spv::StorageClass;
  const auto [source] = typing.arguments<1>();
  const Value& result = typing.result;
  for (const Value* side : {&source, &result})
    if (side->id && !side->type.is_pointer()) typing.want(*side, "a pointer");
  if (!source.type.is_pointer() || !result.type.is_pointer()) return;
  const Value& generic = typing.op == Op::PtrCastToGeneric ? result : source;
  const Value& specific = typing.op == Op::PtrCastToGeneric ? source : result;
  if (generic.type.storage_class() != Generic) typing.want(generic, "a pointer to Generic", {}, generic_cast_storage);
  if (!is_one_of(specific.type.storage_class(), Workgroup, CrossWorkgroup, Function, CodeSectionINTEL))
    typing.want(specific, "a pointer to Workgroup, CrossWorkgroup or Function", {}, generic_cast_storage);
  if (const Operand named = typing.operand(1); named && !names(named, specific.type.storage_class()))
    typing.want(specific, fmt::format("a pointer to the {} that it names", text_of(named)), {}, generic_cast_storage);
  if (source.type.inner() && result.type.inner() && source.type.inner() != result.type.inner())
    typing.want(result, "a pointer to " + typing.model.name(source.type.inner_id()), source.operand.id());
}

}  // namespace

extern const Topic pointer_casts_topic{
    .types = {{{Op::ConvertPtrToU, Op::ConvertUToPtr}, check_pointer_and_integer},
              {{Op::PtrCastToGeneric, Op::GenericCastToPtr, Op::GenericCastToPtrExplicit}, check_generic_cast}}};

}  // namespace spvflow
