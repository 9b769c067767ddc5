#include "analysis/model/type_table.h"

#include <bit>

#include "analysis/base/enum_set.h"
#include "analysis/ir/views.h"

namespace spvflow {
namespace {

constexpr uint32_t address_bytes = 8;
constexpr uint32_t longest_short_vector = 4;

Holdings holdings_of_number(const NumberType& number) {
  if (number.encoding) return holding::encoded_float | (number.width < 8 ? holding::tiny_float : 0);
  if (number.kind == NumberType::Kind::Float) return number.width == 16 ? holding::float16 : 0;
  return (number.width == 8 ? holding::int8 : 0) | (number.width == 16 ? holding::int16 : 0);
}

void describe_scalar(Inst declaration, TypeInfo& type) {
  type.component = type.id;
  type.count = 1;
  type.scalar = scalar::bools;
  if (const std::optional<NumberType> number = number_declared_by(declaration.words())) {
    constexpr std::array scalars = {scalar::unsigned_integers, scalar::signed_integers, scalar::floats};
    type.scalar = scalars.at(static_cast<size_t>(number->kind));
    type.width = number->width;
    type.widest_scalar = static_cast<uint8_t>(std::min(number->width / 8, address_bytes));
    type.holdings = holdings_of_number(*number);
  }
}

void take_in_pointer(Inst declaration, TypeInfo& type) {
  switch (Operand{declaration, 0}.as<spv::StorageClass>().value_or(spv::StorageClass::Max)) {
    case spv::StorageClass::StorageBuffer: type.holdings |= holding::buffer_pointer; break;
    case spv::StorageClass::Workgroup: type.holdings |= holding::workgroup_pointer; break;
    case spv::StorageClass::PhysicalStorageBuffer: type.holdings |= holding::address | holding::no_null_value; break;
    default: type.holdings |= holding::other_pointer;
  }
  type.widest_scalar = address_bytes;
}

Holdings holdings_of_length(const Definition& length) {
  if (is_one_of(length.op, Op::SpecConstant, Op::SpecConstantOp)) return holding::specialized_vector;
  return length.op == Op::Constant && length.inst().bits(1) > longest_short_vector ? holding::long_vector : 0;
}

Holdings holdings_of_opaque(Inst declaration) {
  const Op op = declaration.op();
  if (is_one_of(op, Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage, Op::TypeAccelerationStructureKHR))
    return holding::opaque | holding::descriptor | holding::no_null_value;
  constexpr uint32_t operands_of_shaped_tensor = 3;
  const bool lacks_null = op == Op::TypeTensorARM ? declaration.operand_count() < operands_of_shaped_tensor
                                                  : is_one_of(op, Op::TypeOpaque, Op::TypePipe, Op::TypeRayQueryKHR,
                                                              Op::TypeTensorLayoutNV, Op::TypeTensorViewNV);
  return holding::opaque | (lacks_null ? holding::no_null_value : 0);
}

void take_in(const TypeInfo* part, TypeInfo& whole) {
  if (!part) return;
  whole.holdings |= part->holdings;
  whole.widest_scalar = std::max(whole.widest_scalar, part->widest_scalar);
  if (part->laid_out) whole.laid_out = part->laid_out;
}

void read_decorations(std::span<const Decoration> decorations, TypeInfo& type) {
  using enum spv::Decoration;
  for (const Decoration& decoration : decorations) {
    if (lays_out(decoration.kind)) type.laid_out = type.id;
    if (is_one_of(decoration.kind, Block, BufferBlock) && type.op == Op::TypeStruct) type.holdings |= holding::block;
    if (decoration.kind == BuiltIn && decoration.member) type.holdings |= holding::built_in;
  }
}

bool is_modelled(const TypeInfo& type, const Facts& facts) {
  if (type.op == Op::TypeVector) return type.count > 1;
  // Further instructions may continue a long struct.
  return type.op <= Op::TypePipe && (type.op != Op::TypeStruct || !facts.has_long_composites);
}

}  // namespace

TypeTable::TypeTable(std::span<const std::unique_ptr<Section>> sections, const Definitions& definitions,
                     const Decorations& decorations, const Facts& facts) {
  SmallVector<Inst, 64> declarations;
  for (const auto& section : sections)
    for (const Inst inst : section->code.having(trait::type)) {
      if (!definitions[inst.result()].sound()) continue;
      declarations.push_back(inst);
      id_count_ = std::max(id_count_, inst.result().value + size_t{1});
    }
  types_.reserve(declarations.size());
  by_id_.assign(id_count_, &unknown_type);
  for (const Inst inst : declarations) {
    TypeInfo& type = types_.emplace_back(describe(inst, definitions, decorations));
    type.is_modelled = is_modelled(type, facts);
    by_id_[type.id] = &type;
  }
}

TypeInfo TypeTable::describe(Inst declaration, const Definitions& definitions, const Decorations& decorations) const {
  TypeInfo type{.id = declaration.result(),
                .op = declaration.op(),
                .operand_count = static_cast<uint16_t>(declaration.operand_count()),
                .element = declaration.result(),
                .length = declaration.number(1).value_or(0)};
  type.inner = declaration.id(type.op == Op::TypePointer ? 1 : 0);
  const TypeInfo* inner = find(type.inner);
  switch (type.op) {
    case Op::TypeBool: type.holdings = holding::a_bool; [[fallthrough]];
    case Op::TypeInt:
    case Op::TypeFloat: describe_scalar(declaration, type); break;
    case Op::TypeVector:
      if (inner && inner->count == 1 && inner->component == inner->id) {
        type.scalar = inner->scalar;
        type.component = inner->id;
        type.width = inner->width;
        type.count = type.length;
      }
      take_in(inner, type);
      if (type.count > longest_short_vector) type.holdings |= holding::long_vector;
      break;
    case Op::TypeRuntimeArray: type.holdings = holding::runtime_array | holding::no_null_value; [[fallthrough]];
    case Op::TypeArray:
      type.dimensions = inner ? inner->dimensions + 1 : 1;
      type.element = inner && type.dimensions <= most_array_dimensions ? inner->element : Id();
      [[fallthrough]];
    case Op::TypeStruct:
      type.shape = static_cast<uint64_t>(type.op);
      for (const Id part : declaration.used_ids()) {
        const TypeInfo* known = find(part);
        take_in(known, type);
        type.shape = (std::rotl(type.shape, 29) ^ (known && known->shape != 0 ? known->shape : part.value)) *
                     0x9E3779B97F4A7C15U;
        // It may be declared ahead, and have no entry yet.
        if (is_one_of(definitions[part].op, Op::TypePointer, Op::TypeUntypedPointerKHR))
          take_in_pointer(definitions[part].inst(), type);
      }
      read_decorations(decorations.of(type.id), type);
      break;
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR:
      type.storage = Operand{declaration, 0}.as<spv::StorageClass>().value_or(type.storage);
      take_in_pointer(declaration, type);
      break;
    case Op::TypeVoid:
    case Op::TypeFunction: type.holdings = holding::no_null_value; break;
    case Op::TypeMatrix:
      type.holdings = holding::matrix;
      take_in(inner, type);
      break;
    case Op::TypeVectorIdEXT:
      type.holdings = holdings_of_length(definitions[declaration.id(1)]);
      take_in(inner, type);
      type.holdings &= ~holding::a_bool;  // spirv-val looks for none in there
      break;
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
      type.holdings = holding::cooperative_matrix;
      take_in(inner, type);
      break;
    default: type.holdings = holdings_of_opaque(declaration);
  }
  return type;
}

void TypeTable::add_differences(const TypeTable& other, std::vector<Id>& ids) const {
  for (const auto& [one, another] : {std::pair(this, &other), std::pair(&other, this)})
    for (const TypeInfo& type : one->types_)
      if (const TypeInfo* same = another->find(type.id); !same || *same != type) ids.push_back(type.id);
}

}  // namespace spvflow
