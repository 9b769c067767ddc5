#include <bit>

#include "analysis/base/spelling.h"
#include "rules/core/left_unchecked.h"
#include "rules/core/type_words.h"
#include "rules/types/shared.h"

namespace spvflow {
namespace {

void check_variable(Typing& typing) {
  const Variable variable{typing.inst};
  const Value& pointer = typing.result;
  const Operand storage = variable.storage_class();
  if (pointer.modelled && !pointer.type.is_pointer()) {
    typing.want(pointer, "a pointer");
    typing.suggest_result(fmt::format("OpTypePointer {} {}", text_of(storage), typing.model.name(pointer.id)));
  }
  if (!pointer.type.is_pointer()) return;
  const bool is_local = names(storage, spv::StorageClass::Function);
  const bool in_function = typing.inst.section().is_function();
  // Outside functions, a local variable of a local type is a misplaced instruction.
  if (!names(storage, pointer.type.storage_class()))
    typing.fail({rule::bad_storage_class,
                 storage,
                 fmt::format("{} is declared in {}, but its type {} points to {}", typing.subject(), text_of(storage),
                             typing.model.name(pointer.id), pointer.type.storage_class_name()),
                 {pointer.id}});
  if (in_function && !is_local)
    typing.refuse(rule::bad_storage_class, storage,
                  "a variable in a function has the storage class Function; one in {} belongs above the first function",
                  text_of(storage));
  if (names(storage, spv::StorageClass::Generic) || names(storage, spv::StorageClass::PhysicalStorageBuffer))
    typing.refuse(rule::bad_storage_class, storage, "{} is a storage class of pointers, and of no variable",
                  text_of(storage));
  if (typing.op != Op::Variable || pointer.type.op() != Op::TypePointer) return;
  if (const Type held = pointer.type.inner();
      is_logical_pointer(typing.model, held) && held.storage_class() != spv::StorageClass::PhysicalStorageBuffer)
    typing.want(pointer, "no room for a pointer under Logical addressing, without variable pointers");
  if (pointer.type.inner().without_arrays().is_bool() &&
      (names(storage, spv::StorageClass::Input) || names(storage, spv::StorageClass::Output)) &&
      typing.facts.is_whole() && !typing.model.has_decoration(typing.inst.result(), spv::Decoration::BuiltIn))
    typing.refuse(rule::bad_storage_class, storage, "only a built-in is a bool in {}; pass an integer{}",
                  text_of(storage), typing.target.is_vulkan() ? " (VUID-StandaloneSpirv-Input-07290)" : "");
  const Operand initializer = variable.initializer();
  if (!initializer) return;
  typing.need_type(typing.value(initializer), pointer.type.inner_id(), "the pointee of", pointer.id);
  if (const Defined value = typing.model.definition(initializer.id());
      value.sound() && (value.is_local() || value.op() == Op::Undef) && !value.is(trait::constant))
    typing.refuse(rule::wrong_kind_of_id, initializer,
                  "a variable starts as a constant or a global variable, but {} is an {}", typing.name(initializer),
                  name_of(value));
}

// False unless it is known to be a pointer with a pointee.
bool need_pointer(Typing& typing, const Value& pointer) { return typing.need(pointer, Op::TypePointer, "a pointer"); }

void check_memory_access(Typing& typing, const Value& pointer, Operand access) {
  const auto has = [&](spv::MemoryAccessMask bit) {
    return (access.number().value_or(0) & static_cast<uint32_t>(bit)) != 0;
  };
  if (has(spv::MemoryAccessMask::Aligned)) {
    const Operand bytes{access.inst, access.position + 1};
    if (!std::has_single_bit(bytes.number().value_or(1)))
      typing.refuse(rule::bad_memory_operand, bytes, "an alignment is a power of two, and {} is not", text_of(bytes));
    if (const uint32_t least = typing.shape(pointer.type.inner_id()).width / 8;
        pointer.type.storage_class() == spv::StorageClass::PhysicalStorageBuffer &&
        bytes.number().value_or(least) < least)
      typing.refuse(rule::bad_memory_operand, bytes,
                    "{} points to scalars of {} bytes, so it is aligned to at least that", typing.name(pointer.operand),
                    least);
  } else if (pointer.type.storage_class() == spv::StorageClass::PhysicalStorageBuffer) {
    typing.refuse(rule::bad_memory_operand, pointer.operand,
                  "{} points to PhysicalStorageBuffer, so the access needs the operand Aligned",
                  typing.name(pointer.operand));
  }
  if (!access) return;
  if ((has(spv::MemoryAccessMask::MakePointerAvailable) || has(spv::MemoryAccessMask::MakePointerVisible)) &&
      !has(spv::MemoryAccessMask::NonPrivatePointer))
    typing.refuse(rule::bad_memory_operand, access,
                  "making a pointer available or visible also needs NonPrivatePointer");
  if (has(typing.op == Op::Load ? spv::MemoryAccessMask::MakePointerAvailable
                                : spv::MemoryAccessMask::MakePointerVisible))
    typing.refuse(rule::bad_memory_operand, access, "a load makes a pointer visible, and a store makes it available");
  if (has(spv::MemoryAccessMask::MakePointerAvailable) || has(spv::MemoryAccessMask::MakePointerVisible))
    check_memory_scope(typing, {access.inst, access.position + (has(spv::MemoryAccessMask::Aligned) ? 2 : 1)});
}

constexpr int most_access_chains_followed = 256;

// Empty if there are too many on the way.
std::optional<Id> start_of_chain(const Model& model, Id pointer) {
  for (int length = 0; length <= most_access_chains_followed; ++length) {
    const Defined link = model.definition(pointer);
    if (!link.sound() || !link.is_here() || (link.op() != Op::AccessChain && link.op() != Op::InBoundsAccessChain))
      return pointer;
    pointer = AccessChain{link.inst()}.base().id();
  }
  return std::nullopt;
}

bool ends_in_runtime_array(const Model& model, Type type) {
  if (type.op() == Op::TypeStruct && type.member_count() > 0)
    type = model.type(type.member_id(type.member_count() - 1));
  return type.op() == Op::TypeRuntimeArray;
}

void check_load(Typing& typing) {
  const auto [pointer] = typing.arguments<1>();
  if (!need_pointer(typing, pointer)) return;
  typing.need_type(typing.result, pointer.type.inner_id(), "the pointee of", pointer.operand.id());
  if (typing.result.count == 0 && ends_in_runtime_array(typing.model, pointer.type.inner()))
    typing.want(pointer, "a pointer to something of a fixed size");
  check_memory_access(typing, pointer, typing.operand(1));
}

void check_store(Typing& typing) {
  const auto [pointer, object] = typing.arguments<2>();
  if (!need_pointer(typing, pointer)) return;
  check_writable(typing, pointer);
  typing.need_type(object, pointer.type.inner_id(), "the pointee of", pointer.operand.id());
  if (typing.target.is_vulkan() && object.type.is_image_or_sampler() && !typing.facts.bindless_textures &&
      typing.facts.is_whole())
    typing.refuse(rule::bad_image_use, object.operand,
                  "Vulkan cannot store an image or a sampler, such as {} (VUID-StandaloneSpirv-OpTypeImage-06924)",
                  typing.name(object.operand));
  check_memory_access(typing, pointer, typing.operand(2));
}

void check_memory_copy(Typing& typing) {
  const auto [target, source] = typing.arguments<2>();
  if (need_pointer(typing, target) && need_pointer(typing, source) && target.type.inner() && source.type.inner() &&
      target.type.inner_id() != source.type.inner_id())
    typing.want(source, "a pointer to " + type_in_words(typing.model, target.type.inner_id()), target.operand.id());
}

// The type that one index leads to; none if it is not known.
TypeShape part_at(Typing& typing, const Value& base, const TypeShape& composite, Operand operand) {
  const Value index = typing.value(operand);
  if (!composite.modelled || !typing.need(index, {scalar::integers, 1})) return {};
  const Parts parts(typing, composite);
  const bool is_struct = composite.type.op() == Op::TypeStruct;
  if (const Constant constant = typing.model.constant(operand.id());
      typing.facts.logical_addressing && constant.is_negative())
    typing.refuse(rule::index_out_of_range, operand, "{} is negative, which no index may be", typing.name(operand));
  if (parts.exist && !is_struct) return typing.shape(parts.at(0));
  const std::optional<uint64_t> member = typing.model.constant(operand.id()).bits();
  if (is_struct && member && member < parts.count) return typing.shape(parts.at(*member));
  // A constant whose value is unknown has a fault of its own.
  if (is_struct && !member && typing.model.definition(operand.id()).op() == Op::Constant) return {};
  std::string error = "has no parts";
  if (is_struct) error = member ? fmt::format("has no member {}", *member) : "takes only an OpConstant as its index";
  typing.fail({rule::index_out_of_range,
               operand,
               fmt::format("{} leads into {}, which {}", typing.name(operand),
                           type_in_words(typing.model, composite.id), error),
               {base.operand.id(), composite.id}});
  return {};
}

void check_access_chain(Typing& typing) {
  const auto [base] = typing.arguments<1>();
  if (!need_pointer(typing, base)) return;
  const bool has_element = typing.op == Op::PtrAccessChain || typing.op == Op::InBoundsPtrAccessChain;
  if (has_element) check_varying_pointer(typing, base);
  TypeShape reached = typing.shape(base.type.inner_id());
  for (const Operand index : typing.operands_after(has_element ? 2 : 1))
    reached = part_at(typing, base, reached, index);
  const Value& result = typing.result;
  if (!reached.id || !result.modelled) return;
  if (result.type.is_pointer() && result.type.storage_class() == base.type.storage_class() &&
      (result.type.inner_id() == reached.id || !result.type.inner()))
    return;
  typing.want(
      result,
      fmt::format("a {} pointer to {} here", base.type.storage_class_name(), type_in_words(typing.model, reached.id)),
      base.operand.id());
  typing.suggest_result(
      fmt::format("OpTypePointer {} {}", base.type.storage_class_name(), typing.model.name(reached.id)));
}

void check_array_length(Typing& typing) {
  const auto [pointer] = typing.arguments<1>();
  if (typing.need(typing.result, {scalar::unsigned_integers, 1}) && typing.result.width < 32)
    typing.want(typing.result, "an unsigned integer of 32 or 64 bits");

  if (!need_pointer(typing, pointer)) return;
  const TypeShape block = typing.shape(pointer.type.inner_id());
  if (!block.modelled) return;
  const size_t count = block.type.op() == Op::TypeStruct ? block.type.member_count() : 0;
  const Type last = count > 0 ? typing.model.type(block.type.member_id(count - 1)) : Type();
  if (count == 0 || (last && last.op() != Op::TypeRuntimeArray))
    typing.want(pointer, "a pointer to a struct that ends in a runtime array");
  if (typing.operand(1).number() != count - 1)
    typing.refuse(rule::index_out_of_range, typing.operand(1), "the runtime array of {} is its last member, {}",
                  typing.model.name(block.id), count - 1);
}

}  // namespace

void check_writable(Typing& typing, const Value& pointer) {
  using enum spv::StorageClass;
  const spv::StorageClass storage = pointer.type.storage_class();
  if (storage == UniformConstant || storage == Input || storage == PushConstant)
    typing.refuse(rule::bad_storage_class, pointer.operand, "{} points to {}, which is read-only",
                  typing.name(pointer.operand), pointer.type.storage_class_name());
  if (storage != Uniform || !typing.target.is_vulkan()) return;
  const std::optional<Id> start = start_of_chain(typing.model, pointer.operand.id());
  if (!start) {
    typing.refuse(rule::left_unchecked, pointer.operand,
                  "whether {} may be written is not checked: it comes through more than {} access chains",
                  typing.name(pointer.operand), most_access_chains_followed);
    return;
  }
  const Id variable = *start;
  if (const Type held = typing.model.type_of(variable).inner().without_arrays();
      typing.model.definition(variable).op() == Op::Variable &&
      typing.model.has_decoration(held.id(), spv::Decoration::Block))
    typing.fail(
        {rule::bad_storage_class,
         pointer.operand,
         fmt::format(
             "{} is a uniform block, which is read-only; a storage buffer can be written (VUID-StandaloneSpirv-Uniform-06925)",
             typing.model.name(variable)),
         {variable}});
}

extern const Topic memory_access_topic{
    .types = {{{Op::Variable, Op::UntypedVariableKHR}, check_variable},
              {{Op::Load}, check_load},
              {{Op::Store}, check_store},
              {{Op::CopyMemory}, check_memory_copy},
              {{Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain},
               check_access_chain},
              {{Op::ArrayLength}, check_array_length}}};

}  // namespace spvflow
