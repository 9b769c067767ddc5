#include "rules/core/type_words.h"
#include "rules/types/shared.h"

namespace spvflow {
namespace {

void refuse_part(Typing& typing, Operand part, std::string_view demand) {
  typing.refuse(rule::bad_type_declaration, part, "{}, but {} is given {}", demand, typing.subject(),
                type_in_words(typing.model, part.id()));
}

void check_number_type(Typing& typing) {
  const uint32_t width = typing.operand(0).number().value_or(0);
  const Operand signedness = typing.operand(1);
  const bool is_usual = width == 16 || width == 32 || width == 64 || (width == 8 && typing.op == Op::TypeInt);
  const bool is_extended = typing.facts.has_extension || !typing.facts.is_whole();
  if (width == 0 || (!is_usual && !is_extended))
    typing.refuse(rule::bad_type_declaration, typing.operand(0),
                  "{} has {} bits; without an extension a number has {}16, 32 or 64", typing.subject(), width,
                  typing.op == Op::TypeInt ? "8, " : "");
  // spirv-val looks at the signedness of no other width.
  if (typing.op != Op::TypeInt || width != 32) return;
  if (signedness.number() > 1U) typing.refuse(rule::bad_type_declaration, signedness, "signedness is 0 or 1");
  if (signedness.number() == 1U && typing.facts.declares(spv::Capability::Kernel))
    typing.refuse(rule::bad_type_declaration, signedness,
                  "with the Kernel capability, integer types have signedness 0");
}

void check_vector_type(Typing& typing) {
  const TypeShape component = typing.named_type(typing.operand(0));
  const uint32_t count = typing.operand(1).number().value_or(0);
  if (component.modelled && component.count != 1 &&
      (!component.type.is_pointer() ||
       (typing.facts.is_whole() && !typing.facts.declares(spv::Capability::MaskedGatherScatterINTEL))))
    refuse_part(typing, typing.operand(0), "a vector is made of scalars");
  if ((count < 2 || count > 4) && count != 8 && count != 16 && typing.facts.is_whole() &&
      !typing.facts.declares(spv::Capability::LongVectorEXT) && !typing.facts.declares(spv::Capability::VectorAnyINTEL))
    typing.refuse(rule::bad_type_declaration, typing.operand(1), "a vector has 2, 3, 4, 8 or 16 components, not {}{}",
                  count, typing.target.is_vulkan() ? " (VUID-StandaloneSpirv-None-12295)" : "");
}

void check_matrix_type(Typing& typing) {
  if (const TypeShape column = typing.named_type(typing.operand(0));
      column.modelled && !TypeForm{scalar::floats, TypeForm::any_vector}.admits(column))
    refuse_part(typing, typing.operand(0), "a matrix is made of vectors of floats");
  if (const uint32_t count = typing.operand(1).number().value_or(0); count < 2 || count > 4)
    typing.refuse(rule::bad_type_declaration, typing.operand(1), "a matrix has 2, 3 or 4 columns, not {}", count);
}

void check_array_type(Typing& typing) {
  if (typing.named_type(typing.operand(0)).type.is_void())
    refuse_part(typing, typing.operand(0), "an array holds values");
  if (typing.op == Op::TypeRuntimeArray) return;
  const Value length = typing.value(typing.operand(1));
  if (!typing.need(length, {scalar::integers, 1})) return;
  const Defined definition = typing.model.definition(length.operand.id());
  if (!definition.is(trait::constant) && !definition.is(trait::vendor_tagged))
    typing.refuse(rule::wrong_kind_of_id, length.operand, "an array's length is a constant, but {} is {}",
                  typing.name(length.operand), kind_in_words(definition));
  const Constant constant = typing.model.constant(length.operand.id());
  if (constant.bits() == 0U || constant.is_negative())
    typing.refuse(rule::bad_type_declaration, length.operand,
                  "an array has at least one element, but {} is not positive", typing.name(length.operand));
}

void check_member_types(Typing& typing) {
  for (const Operand member : typing.operands_after(0))
    if (typing.named_type(member).type.is_void() && (typing.op == Op::TypeStruct || member != typing.operand(0)))
      refuse_part(typing, member, typing.op == Op::TypeStruct ? "a member is a value" : "a parameter is a value");
}

void check_pointer_type(Typing& typing) { typing.named_type(typing.operand(1)); }

void check_forward_pointer(Typing& typing) {
  const Operand pointer = ForwardPointer{typing.inst}.pointer();
  const TypeShape declared = typing.named_type(pointer);
  if (declared.modelled && !declared.type.is_pointer())
    refuse_part(typing, pointer, "only a pointer type is declared ahead");
  if (declared.type.is_pointer() && !names(typing.operand(1), declared.type.storage_class()))
    typing.fail({rule::bad_storage_class,
                 typing.operand(1),
                 fmt::format("{} is declared ahead in {}, but points to {}", typing.name(pointer),
                             text_of(typing.operand(1)), declared.type.storage_class_name()),
                 {pointer.id()}});
}

}  // namespace

extern const Topic type_declarations_topic{.types = {{{Op::TypeInt, Op::TypeFloat}, check_number_type},
                                                     {{Op::TypeVector}, check_vector_type},
                                                     {{Op::TypeMatrix}, check_matrix_type},
                                                     {{Op::TypeArray, Op::TypeRuntimeArray}, check_array_type},
                                                     {{Op::TypeStruct, Op::TypeFunction}, check_member_types},
                                                     {{Op::TypePointer}, check_pointer_type},
                                                     {{Op::TypeForwardPointer}, check_forward_pointer}}};

}  // namespace spvflow
