// Loads, stores and copies.

#include "rules/core/left_unchecked.h"
#include "rules/core/logical_pointers.h"
#include "rules/core/memory_access.h"
#include "rules/core/storage_only.h"
#include "rules/core/type_words.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode write_to_read_only{rule::bad_storage_class, "read-only"};
const DiagnosticCode write_to_uniform_block{rule::bad_storage_class, "uniform-block",
                                            "VUID-StandaloneSpirv-Uniform-06925"};
const DiagnosticCode access_through_undefined{rule::bad_pointer_use, "undefined-pointer"};
const DiagnosticCode load_of_runtime_array{rule::type_mismatch, "runtime-array-loaded"};
const DiagnosticCode store_of_similar_struct{rule::type_mismatch, "similar-struct-stored"};
const DiagnosticCode store_of_descriptor{rule::bad_image_use, "stored", "VUID-StandaloneSpirv-OpTypeImage-06924"};
const DiagnosticCode small_numbers_moved_whole{rule::type_mismatch, "small-numbers-moved-whole"};
const DiagnosticCode copy_without_type{rule::type_mismatch, "copy-without-type"};
const DiagnosticCode copy_of_nothing{rule::bad_memory_operand, "size-not-positive"};
const DiagnosticCode copy_of_odd_size{rule::bad_memory_operand, "size-not-whole-words"};
const DiagnosticCode predicated_volatile{rule::bad_memory_operand, "predicated-volatile"};

// False unless it is known to be a pointer.
[[gnu::always_inline]] inline bool need_pointer_to_memory(Typing& typing, const Value& pointer) {
  if (!need_any_pointer(typing, pointer)) return false;
  if (!typing.facts.logical_addressing) return true;
  const Defined source = typing.model.definition(pointer.operand.id());
  // A logical pointer from one of these has an error where it is made.
  const bool is_made_address = pointer.type.storage_class() == spv::StorageClass::PhysicalStorageBuffer &&
                               is_one_of(source.op(), Op::Load, Op::FunctionCall) &&
                               !typing.facts.declares(spv::Capability::VariablePointersStorageBuffer) &&
                               !relaxes_pointers(typing.target.options);
  if (source.op() == Op::Undef || is_made_address)
    typing.refuse(access_through_undefined, pointer.operand,
                  "{} is an {}, but under Logical addressing a pointer must lead to a variable",
                  typing.name(pointer.operand), name_of(source));
  return true;
}

// An untyped pointer takes any type.
void need_pointee_type(Typing& typing, const Value& given, const Value& pointer) {
  if (pointer.type.op() == Op::TypePointer)
    typing.need_type(given, pointer.type.inner_id(), "the pointee of", pointer.operand.id());
}

void check_small_numbers_moved(Typing& typing, Operand at, Type moved) {
  if (!moved.holds(holding::int8 | holding::int16 | holding::float16)) return;
  if (const Type number = moved.find(storage_only_numbers(typing.facts)))
    typing.refuse(small_numbers_moved_whole, at,
                  "{} cannot move {} as a whole without the capability {}; load and store its numbers",
                  typing.operation(), type_in_words(typing.model, moved.id()),
                  enumerant_name(capability_to_compute(number)));
}

bool is_struct_or_array(Type type) { return type.op() == Op::TypeStruct || type.is_array(); }

void check_load(Typing& typing) {
  const auto [pointer] = typing.arguments<1>();
  if (!need_pointer_to_memory(typing, pointer)) return;
  const Value& result = typing.result;
  need_pointee_type(typing, result, pointer);
  if (is_struct_or_array(result.type)) {
    if (result.type.holds(holding::runtime_array) && !typing.target.options.before_hlsl_legalization)
      typing.want(pointer, "a pointer to something of a fixed size", {}, load_of_runtime_array);
    check_small_numbers_moved(typing, result.operand, result.type);
  }
  if (result.type.is_pointer()) check_varying_pointer(typing, result);
  if (const Operand access = typing.operand(1); access.number() > 0U || is_physical_pointer(pointer))
    check_memory_operands(typing, access, {}, pointer, result.type);
}

// Whether --relax-struct-store lets one stand for the other.
bool are_similar_structs(const Model& model, Type left, Type right) {
  const auto has_same_offsets = [&](Type one, Type other) {
    return std::ranges::all_of(model.decorations(one.id()), [&](const Decoration& decoration) {
      return decoration.kind != spv::Decoration::Offset ||
             model.decoration_value(other.id(), decoration.kind, decoration.member)
                     .value_or(decoration.value.value_or(0)) == decoration.value;
    });
  };
  std::set<std::pair<Id, Id>> seen;
  for (std::vector<std::pair<Type, Type>> waiting{{left, right}}; !waiting.empty();) {
    const auto [one, other] = waiting.back();
    waiting.pop_back();
    if (one.op() != Op::TypeStruct || other.op() != Op::TypeStruct || one.member_count() != other.member_count() ||
        !has_same_offsets(one, other))
      return false;
    for (size_t i = 0; i < one.member_count(); ++i)
      if (one.member_id(i) != other.member_id(i) && seen.emplace(one.member_id(i), other.member_id(i)).second)
        waiting.emplace_back(model.type(one.member_id(i)), model.type(other.member_id(i)));
  }
  return true;
}

// Compilers declare a struct once for buffers, and again for variables.
std::string layout_difference(const Model& model, Type one, Type other) {
  if (static_cast<bool>(one.info().laid_out) == static_cast<bool>(other.info().laid_out)) return "";
  return fmt::format(", of which only {} is laid out with offsets",
                     model.name((one.info().laid_out ? one : other).id()));
}

void check_stored_type(Typing& typing, const Value& pointer, const Value& object) {
  if (pointer.type.op() != Op::TypePointer || object.id == pointer.type.inner_id()) return;
  if (const Type pointee = pointer.type.inner(); are_similar_structs(typing.model, pointee, object.type)) {
    if (typing.target.options.relax_struct_store) return;
    if (pointee.has_same_parts_as(object.type))
      typing.fail(
          {store_of_similar_struct,
           object.operand,
           fmt::format("{} points to {}, but {} is {}, another struct with the same members{}; convert it "
                       "with OpCopyLogical, or pass --relax-struct-store",
                       typing.name(pointer.operand), typing.model.name(pointee.id()), typing.name(object.operand),
                       typing.model.name(object.id), layout_difference(typing.model, pointee, object.type)),
           {object.id, pointee.id()},
           every_version,
           "",
           pointee.id()});
  }
  need_pointee_type(typing, object, pointer);
}

void check_stored_descriptor(Typing& typing, const Value& object) {
  if (typing.target.is_vulkan() && typing.facts.is_whole() && !typing.target.options.before_hlsl_legalization)
    typing.refuse(store_of_descriptor, object.operand,
                  "Vulkan cannot store an image, a sampler or an acceleration structure, such as {}, except with "
                  "--before-hlsl-legalization",
                  typing.name(object.operand));
}

void check_store(Typing& typing) {
  const auto [pointer, object] = typing.arguments<2>();
  if (!need_pointer_to_memory(typing, pointer)) return;
  check_writable(typing, pointer);
  check_stored_type(typing, pointer, object);
  if (object.type.is_void()) typing.want(object, "a value");
  if (object.type.holds(holding::descriptor)) check_stored_descriptor(typing, object);
  if (is_struct_or_array(object.type)) check_small_numbers_moved(typing, object.operand, object.type);
  if (const Operand access = typing.operand(2); access.number() > 0U || is_physical_pointer(pointer))
    check_memory_operands(typing, access, pointer, {}, object.type);
}

Type pointee_of(const Value& pointer) { return pointer.type.op() == Op::TypePointer ? pointer.type.inner() : Type(); }

void check_memory_copy(Typing& typing) {
  const auto [target, source] = typing.arguments<2>();
  if (!need_any_pointer(typing, target) || !need_any_pointer(typing, source)) return;
  for (const Value& pointer : {target, source})
    if (pointee_of(pointer).is_void()) typing.want(pointer, "a pointer to something other than void");
  if (target.type.op() != Op::TypePointer && source.type.op() != Op::TypePointer)
    typing.refuse(copy_without_type, source.operand,
                  "{} and {} are both untyped, so nothing says how much to copy; use OpCopyMemorySized",
                  typing.name(target.operand), typing.name(source.operand));
  const Type copied = pointee_of(target) ? pointee_of(target) : pointee_of(source);
  if (pointee_of(source) && pointee_of(source) != copied)
    typing.want(source, "a pointer to " + type_in_words(typing.model, copied.id()), target.operand.id());
  check_small_numbers_moved(typing, target.operand, copied);
  check_memory_operands(typing, typing.operand(2), target, source, copied);
}

// The fewest bytes that a shader can read or write there.
uint32_t smallest_access(const Facts& facts, spv::StorageClass storage) {
  for (const uint32_t width : {8U, 16U})
    if (const auto capability = capability_to_store(storage, width);
        facts.declares(width == 8 ? spv::Capability::Int8 : spv::Capability::Int16) ||
        (capability && facts.declares(*capability)))
      return width / 8;
  return 4;
}

void check_sized_copy(Typing& typing) {
  const auto [target, source, size] = typing.arguments<3>();
  if (!need_any_pointer(typing, target) || !need_any_pointer(typing, source)) return;
  if (!typing.need(size, {scalar::integers, 1})) return;
  const Constant constant = typing.model.constant(size.operand.id());
  if (constant.bits() == 0 || constant.is_negative())
    typing.refuse(copy_of_nothing, size.operand, "a copy's size is positive, and {} is not", typing.name(size.operand));
  if (const std::optional<uint64_t> bytes = constant.bits(); bytes && typing.facts.shader && typing.facts.is_whole()) {
    const uint32_t unit = std::max(smallest_access(typing.facts, target.type.storage_class()),
                                   smallest_access(typing.facts, source.type.storage_class()));
    if (*bytes % unit != 0)
      typing.refuse(copy_of_odd_size, size.operand,
                    "{} is {}, but with the capabilities declared a copy from {} to {} moves a multiple of {} bytes",
                    typing.name(size.operand), *bytes, source.type.storage_class_name(),
                    target.type.storage_class_name(), unit);
  }
  check_memory_operands(typing, typing.operand(3), target, source, {});
}

void check_predicated_access(Typing& typing) {
  const auto [pointer, second, third] = typing.arguments<3>();
  const bool is_load = typing.op == Op::PredicatedLoadINTEL;
  const Value& moved = is_load ? typing.result : second;
  typing.need(moved, {scalar::numbers});
  if (!need_pointer_to_memory(typing, pointer)) return;
  need_pointee_type(typing, moved, pointer);
  typing.need(is_load ? second : third, {scalar::bools, 1});
  if (is_load) typing.need_type(third, moved.id, "its result type");
  const Operand access = typing.operand(3);
  if (access.has(spv::MemoryAccessMask::Volatile))
    typing.refuse(predicated_volatile, access, "{} may not happen at all, so it cannot be Volatile",
                  typing.operation());
  check_memory_operands(typing, access, is_load ? Value() : pointer, is_load ? pointer : Value(), moved.type);
}

}  // namespace

void check_writable(Typing& typing, const Value& pointer) {
  using enum spv::StorageClass;
  const spv::StorageClass storage = pointer.type.storage_class();
  if (is_one_of(storage, UniformConstant, Input, PushConstant, ShaderRecordBufferKHR))
    typing.refuse(write_to_read_only, pointer.operand, "{} points to {}, which is read-only",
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
    typing.fail({write_to_uniform_block,
                 pointer.operand,
                 fmt::format("{} is a uniform block, which is read-only; a storage buffer can be written",
                             typing.model.name(variable)),
                 {variable}});
}

extern const Topic memory_access_topic{
    .types = {{{Op::Load}, check_load},
              {{Op::Store}, check_store},
              {{Op::CopyMemory}, check_memory_copy},
              {{Op::CopyMemorySized}, check_sized_copy},
              {{Op::PredicatedLoadINTEL, Op::PredicatedStoreINTEL}, check_predicated_access}}};

}  // namespace spvflow
