// A variable's storage class, what it may hold there, and how it starts.

#include "rules/core/storage_only.h"
#include "rules/core/type_words.h"
#include "rules/memory/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode variable_unlike_its_type{rule::bad_storage_class, "unlike-its-type"};
const DiagnosticCode global_in_function{rule::bad_storage_class, "global-in-function"};
const DiagnosticCode class_without_variables{rule::bad_storage_class, "only-for-pointers"};
const DiagnosticCode bool_in_interface{rule::bad_storage_class, "bool-in-interface",
                                       "VUID-StandaloneSpirv-Input-07290"};
const DiagnosticCode bool_in_buffer{rule::bad_storage_class, "bool-in-buffer"};
const DiagnosticCode small_number_stored{rule::bad_storage_class, "small-number"};
const DiagnosticCode tiny_float_stored{rule::bad_storage_class, "tiny-float"};
const DiagnosticCode long_vector_stored{rule::bad_storage_class, "long-vector", "VUID-StandaloneSpirv-Type-12297"};
const DiagnosticCode cooperative_matrix_stored{rule::bad_storage_class, "cooperative-matrix-stored"};
const DiagnosticCode open_vector_laid_out{rule::bad_storage_class, "specialized-vector",
                                          "VUID-StandaloneSpirv-Function-12294"};
const DiagnosticCode fixed_pointer_stored{rule::bad_pointer_use, "held-by-variable"};
const DiagnosticCode pointer_stored_outside{rule::bad_pointer_use, "held-in-shared-memory"};
const DiagnosticCode initializer_not_taken{rule::bad_storage_class, "takes-no-initializer"};
const DiagnosticCode initializer_not_constant{rule::wrong_kind_of_id, "initializer"};
const DiagnosticCode data_type_missing{rule::operand_count_mismatch, "no-data-type"};
const DiagnosticCode data_type_missing_in_vulkan{rule::operand_count_mismatch, "no-data-type-in-vulkan",
                                                 "VUID-StandaloneSpirv-OpUntypedVariableKHR-11167"};
const DiagnosticCode data_type_missing_outside_heap{rule::operand_count_mismatch, "no-data-type-outside-heap",
                                                    "VUID-StandaloneSpirv-OpUntypedVariableKHR-11347"};
const DiagnosticCode untyped_pointer_without_layout{rule::bad_storage_class, "untyped-without-layout",
                                                    "VUID-StandaloneSpirv-OpTypeUntypedPointerKHR-11417"};

Operand storage_operand(const Typing& typing) { return Variable{typing.inst}.storage_class(); }

void check_variable_storage(Typing& typing) {
  using enum spv::StorageClass;
  const Value& pointer = typing.result;
  const Operand storage = storage_operand(typing);
  if (!names(storage, pointer.type.storage_class()))
    typing.fail({variable_unlike_its_type,
                 storage,
                 fmt::format("{} is declared in {}, but its type {} points to {}", typing.subject(), text_of(storage),
                             typing.model.name(pointer.id), pointer.type.storage_class_name()),
                 {pointer.id}});
  // Outside functions, a local variable of a local type is a misplaced instruction.
  if (typing.inst.section().is_function() && !names(storage, Function))
    typing.refuse(global_in_function, storage,
                  "a variable in a function has the storage class Function; one in {} belongs above the first function",
                  text_of(storage));
  if (names(storage, Generic) || names(storage, PhysicalStorageBuffer))
    typing.refuse(class_without_variables, storage, "{} is a storage class of pointers, and of no variable",
                  text_of(storage));
}

void check_data_type(Typing& typing, spv::StorageClass storage) {
  using enum spv::StorageClass;
  if (const Operand data = typing.operand(1)) {
    need_data_type(typing, data);
    return;
  }
  const Operand at = storage_operand(typing);
  if (is_one_of(storage, Function, Private, Workgroup)) {
    typing.refuse(data_type_missing, at, "{} is in {}, so it needs a Data Type after that", typing.subject(),
                  text_of(at));
  } else if (typing.target.is_vulkan() && storage != UniformConstant) {
    typing.refuse(data_type_missing_in_vulkan, at, "{} is in {}, so Vulkan needs a Data Type after that",
                  typing.subject(), text_of(at));
  } else if (typing.target.is_vulkan() && typing.facts.is_whole() && !is_any_heap(typing.model, typing.inst.result())) {
    typing.refuse(data_type_missing_outside_heap, at,
                  "{} needs a Data Type, unless it is the built-in ResourceHeapEXT or SamplerHeapEXT",
                  typing.subject());
  }
}

void check_held_bools(Typing& typing, spv::StorageClass storage, Type held) {
  using enum spv::StorageClass;
  if (!held.holds(holding::a_bool) || !typing.facts.is_whole()) return;
  const Operand at = storage_operand(typing);
  if (is_one_of(storage, Uniform, StorageBuffer, PushConstant, ShaderRecordBufferKHR, AtomicCounter, Image))
    typing.fail({bool_in_buffer,
                 at,
                 fmt::format("{} holds a bool, which has no size and so cannot be in {}; store an integer",
                             typing.subject(), text_of(at)),
                 {held.trace(holding::a_bool).second.id()}});
  if (is_one_of(storage, Input, Output) && !held.holds(holding::built_in) &&
      !typing.model.has_decoration(typing.inst.result(), spv::Decoration::BuiltIn))
    typing.refuse(bool_in_interface, at, "only a built-in is a bool in {}; pass an integer", text_of(at));
}

void check_held_pointers(Typing& typing, spv::StorageClass storage, Type held) {
  using enum spv::StorageClass;
  constexpr Holdings logical = holding::pointer & ~holding::address;
  if (!held.holds(logical) || relaxes_pointers(typing.target.options) || !has_logical_pointers(typing.facts)) return;
  const Holdings varying = (may_vary(typing.facts, StorageBuffer) ? holding::buffer_pointer : 0) |
                           (may_vary(typing.facts, Workgroup) ? holding::workgroup_pointer : 0);
  if (const Type fixed = held.find(logical & ~varying)) {
    typing.refuse(fixed_pointer_stored, typing.result.operand, "{} holds {}, or --relax-logical-pointer",
                  typing.subject(), why_pointer_is_fixed(fixed));
  } else if (!is_one_of(storage, Function, Private)) {
    typing.refuse(pointer_stored_outside, storage_operand(typing),
                  "{} holds a logical pointer, so it belongs in Function or Private", typing.subject());
  }
}

void check_held_small_numbers(Typing& typing, spv::StorageClass storage, Type held) {
  for (const Holdings of_one_width : {holding::int8, holding::int16 | holding::float16}) {
    const Type number =
        held.holds(of_one_width) ? held.find(of_one_width & storage_only_numbers(typing.facts)) : Type();
    if (!number) continue;
    const bool is_buffer_block = storage == spv::StorageClass::Uniform &&
                                 typing.model.has_decoration(held.without_arrays().id(), spv::Decoration::BufferBlock);
    const auto capability =
        capability_to_store(is_buffer_block ? spv::StorageClass::StorageBuffer : storage, number.info().width);
    if (capability && typing.facts.declares(*capability)) continue;
    typing.refuse(small_number_stored, storage_operand(typing), "{} holds {}, which in {} needs the capability {}{}{}",
                  typing.subject(), type_in_words(typing.model, number.id()), text_of(storage_operand(typing)),
                  capability ? enumerant_name(*capability) : "", capability ? " or " : "",
                  enumerant_name(capability_to_compute(number)));
  }
}

void check_held_tiny_floats(Typing& typing, spv::StorageClass storage, Type held) {
  using enum spv::StorageClass;
  if (const Type tiny = held.find(holding::tiny_float);
      tiny && typing.facts.shader && is_one_of(storage, Workgroup, Input, Output))
    typing.refuse(tiny_float_stored, storage_operand(typing), "{} holds {}, which is too narrow to be in {}",
                  typing.subject(), type_in_words(typing.model, tiny.id()), text_of(storage_operand(typing)));
}

void check_held_long_vectors(Typing& typing, spv::StorageClass storage, Type held) {
  using enum spv::StorageClass;
  if (!typing.target.is_vulkan() || !typing.facts.declares(spv::Capability::LongVectorEXT)) return;
  const Model& model = typing.model;
  const Operand at = storage_operand(typing);
  const bool is_laid_out = is_one_of(storage, Uniform, StorageBuffer, PushConstant, ShaderRecordBufferKHR) ||
                           (storage == Workgroup && is_block_struct(model, held));
  if (is_laid_out) {
    if (const Type vector = held.find(holding::specialized_vector))
      typing.refuse(open_vector_laid_out, at, "{} holds {}, whose length can be specialized, so {} cannot lay it out",
                    typing.subject(), model.name(vector.id()), text_of(at));
  } else if (!is_one_of(storage, Function, Private, Workgroup)) {
    if (const Type vector = held.find(holding::long_vector))
      typing.refuse(long_vector_stored, at, "{} holds {}, but a vector in {} has at most 4 components",
                    typing.subject(), model.name(vector.id()), text_of(at));
  }
}

void check_held_cooperative_matrices(Typing& typing, spv::StorageClass storage, Type held) {
  if (const Type matrix = held.find(holding::cooperative_matrix);
      matrix && !is_one_of(storage, spv::StorageClass::Function, spv::StorageClass::Private))
    typing.refuse(cooperative_matrix_stored, storage_operand(typing),
                  "{} holds the cooperative matrix {}, so it belongs in Function or Private", typing.subject(),
                  typing.model.name(matrix.id()));
}

void check_initializer(Typing& typing, spv::StorageClass storage, Type held) {
  using enum spv::StorageClass;
  const Operand initializer = Variable{typing.inst}.initializer();
  if (!initializer) return;
  if (typing.op == Op::Variable)
    typing.need_type(typing.value(initializer), held.id(), "the pointee of", typing.result.id);
  else
    typing.need_type(typing.value(initializer), held.id(), "its Data Type");
  if (const Defined value = typing.model.definition(initializer.id());
      value.sound() && !value.is(trait::constant) && (value.is_local() || !value.is(trait::variable)))
    typing.refuse(initializer_not_constant, initializer,
                  "a variable starts as a constant or a global variable, but {} is an {}", typing.name(initializer),
                  name_of(value));
  // Vulkan has a wider rule of its own.
  if (!typing.target.is_vulkan() && is_one_of(storage, Input, TaskPayloadWorkgroupEXT))
    typing.refuse(initializer_not_taken, initializer, "a variable in {} takes no initializer",
                  text_of(storage_operand(typing)));
}

void check_variable(Typing& typing) {
  const Value& pointer = typing.result;
  const bool is_typed = typing.op == Op::Variable;
  if (!pointer.id) return;
  if (pointer.type.op() != (is_typed ? Op::TypePointer : Op::TypeUntypedPointerKHR)) {
    const std::string_view storage = text_of(storage_operand(typing));
    typing.want(pointer, !is_typed                   ? "an untyped pointer"
                         : pointer.type.is_pointer() ? "a typed pointer"
                                                     : "a pointer");
    if (!is_typed) typing.suggest_result(fmt::format("OpTypeUntypedPointerKHR {}", storage));
    if (is_typed && !pointer.type.is_pointer())
      typing.suggest_result(fmt::format("OpTypePointer {} {}", storage, typing.model.name(pointer.id)));
    return;
  }
  check_variable_storage(typing);
  const spv::StorageClass storage = pointer.type.storage_class();
  if (!is_typed) check_data_type(typing, storage);
  const Type held = is_typed ? pointer.type.inner() : typing.model.type(typing.operand(1).id());
  check_held_bools(typing, storage, held);
  check_held_pointers(typing, storage, held);
  check_held_small_numbers(typing, storage, held);
  check_held_tiny_floats(typing, storage, held);
  check_held_long_vectors(typing, storage, held);
  check_held_cooperative_matrices(typing, storage, held);
  check_initializer(typing, storage, held);
}

void check_untyped_pointer_type(Typing& typing) {
  using enum spv::StorageClass;
  const Operand at = typing.operand(0);
  const std::optional<spv::StorageClass> storage = at.as<spv::StorageClass>();
  if (!typing.target.is_vulkan() || !typing.facts.is_whole() ||
      is_one_of(storage, StorageBuffer, PhysicalStorageBuffer, Uniform, PushConstant, Image))
    return;
  const spv::Capability needed =
      storage == Workgroup ? spv::Capability::WorkgroupMemoryExplicitLayoutKHR : spv::Capability::DescriptorHeapEXT;
  const bool may_be_laid_out = is_one_of(storage, Workgroup, UniformConstant);
  if (may_be_laid_out && typing.facts.declares(needed)) return;
  typing.refuse(untyped_pointer_without_layout, at,
                "in Vulkan an untyped pointer needs an explicit layout, which {} lacks{}{}", text_of(at),
                may_be_laid_out ? " without the capability " : "", may_be_laid_out ? enumerant_name(needed) : "");
}

}  // namespace

extern const Topic variables_topic{.types = {{{Op::Variable, Op::UntypedVariableKHR}, check_variable},
                                             {{Op::TypeUntypedPointerKHR}, check_untyped_pointer_type}}};

}  // namespace spvflow
