#include "analysis/model/type_table.h"

#include "analysis/base/enum_set.h"
#include "analysis/ir/views.h"

namespace spvflow {
namespace {

void describe_scalar(Inst declaration, TypeInfo& type) {
  type.component = type.id;
  type.count = 1;
  type.scalar = scalar::bools;
  if (const std::optional<NumberType> number = number_declared_by(declaration.words())) {
    constexpr std::array scalars = {scalar::unsigned_integers, scalar::signed_integers, scalar::floats};
    type.scalar = scalars.at(static_cast<size_t>(number->kind));
    type.width = number->width;
  }
}

void take_in(const TypeInfo* part, TypeInfo& whole) {
  if (!part) return;
  whole.holdings |= part->holdings;
  if (part->laid_out) whole.laid_out = part->laid_out;
}

void read_layout(std::span<const Decoration> decorations, TypeInfo& type) {
  using enum spv::Decoration;
  for (const Decoration& decoration : decorations) {
    if (is_one_of(decoration.kind, Offset, OffsetIdEXT, ArrayStride, ArrayStrideIdEXT, MatrixStride, RowMajor, ColMajor,
                  Block, BufferBlock))
      type.laid_out = type.id;
    if (is_one_of(decoration.kind, Block, BufferBlock) && type.op == Op::TypeStruct) type.holdings |= holding::block;
  }
}

}  // namespace

TypeTable::TypeTable(std::span<const std::unique_ptr<Section>> sections, const Definitions& definitions,
                     const Decorations& decorations) {
  constexpr size_t usual_count = 32;
  types_.reserve(usual_count);
  places_.resize(definitions.size());
  for (const auto& section : sections)
    for (const Inst inst : (section->traits & trait::type) != 0 ? section->code : InstRange()) {
      if (!inst.is(trait::type) || !inst.sound() || !definitions[inst.result()].reliable()) continue;
      types_.push_back(describe(inst, decorations));
      places_[inst.result()] = static_cast<uint32_t>(types_.size());
    }
}

TypeInfo TypeTable::describe(Inst declaration, const Decorations& decorations) const {
  TypeInfo type{.id = declaration.result(), .op = declaration.op(), .element = declaration.result()};
  const TypeInfo* inner = find(declaration.id(0));
  switch (type.op) {
    case Op::TypeBool: type.holdings = holding::a_bool; [[fallthrough]];
    case Op::TypeInt:
    case Op::TypeFloat: describe_scalar(declaration, type); break;
    case Op::TypeVector:
      if (inner && inner->count == 1 && inner->component == inner->id) {
        type.scalar = inner->scalar;
        type.component = inner->id;
        type.width = inner->width;
        type.count = declaration.number(1).value_or(0);
      }
      take_in(inner, type);
      break;
    case Op::TypeRuntimeArray: type.holdings = holding::runtime_array; [[fallthrough]];
    case Op::TypeArray:
      type.dimensions = inner ? inner->dimensions + 1 : 1;
      type.element = inner && type.dimensions <= most_array_dimensions ? inner->element : Id();
      [[fallthrough]];
    case Op::TypeStruct:
      for (const Id part : declaration.used_ids()) take_in(find(part), type);
      read_layout(decorations.of(type.id), type);
      break;
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR: type.holdings = holding::pointer; break;
    case Op::TypeVoid:
    case Op::TypeFunction: break;
    case Op::TypeMatrix:
    case Op::TypeVectorIdEXT:
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV: take_in(inner, type); break;
    default: type.holdings = holding::opaque;
  }
  return type;
}

void TypeTable::add_differences(const TypeTable& other, std::vector<Id>& ids) const {
  for (const auto& [one, another] : {std::pair(this, &other), std::pair(&other, this)})
    for (const TypeInfo& type : one->types_)
      if (const TypeInfo* same = another->find(type.id); !same || *same != type) ids.push_back(type.id);
}

}  // namespace spvflow
