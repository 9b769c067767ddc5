#pragma once

#include "analysis/ir/views.h"
#include "analysis/model/type_table.h"

// Types and constants, wherever they are declared. They hide their instruction, and look other ids up in the Model.
namespace spvflow {

class Model;
class Constant;

// What an image type says beside its sampled type. Its depth is only a hint, and is left out.
struct Image {
  static constexpr uint32_t for_sampling = 1;
  static constexpr uint32_t for_storage = 2;

  spv::Dim dimension{};
  bool arrayed = false;
  bool multisampled = false;
  uint32_t sampled = 0;
  uint32_t format = 0;

  bool operator==(const Image&) const = default;
  // Of a place within one layer; 0 if the dimension is an extension's.
  uint32_t axes() const;
  uint32_t coordinates() const { return axes() + (arrayed ? 1 : 0); }
};

// The default is "unknown": not declared, not a type, or declared by a faulty instruction. It is of no kind.
class Type {
 public:
  Type() = default;
  Type(const Model& model, const TypeInfo& info) : model_(&model), info_(&info) {}

  explicit operator bool() const { return info_ != &unknown_type; }
  bool operator==(const Type& other) const { return info_ == other.info_; }

  const TypeInfo& info() const { return *info_; }
  Id id() const { return info_->id; }
  Op op() const { return info_->op; }
  bool holds(Holdings any) const { return (info_->holdings & any) != 0; }

  // The innermost type that gives it one of these holdings, which may be itself; unknown if it has none of them.
  Type find(Holdings any) const { return holds(any) ? trace(any).first : Type(); }
  // That type, and the last struct or array on the way to it.
  std::pair<Type, Type> trace(Holdings any) const;

  bool has_same_parts_as(Type other) const {
    return *this == other || (info_->shape != 0 && info_->shape == other.info_->shape);
  }

  bool is_void() const { return op() == Op::TypeVoid; }
  bool is_bool() const { return op() == Op::TypeBool; }
  bool is_integer() const { return op() == Op::TypeInt; }
  bool is_float() const { return op() == Op::TypeFloat; }
  bool is_array() const { return op() == Op::TypeArray || op() == Op::TypeRuntimeArray; }
  bool is_pointer() const { return op() == Op::TypePointer || op() == Op::TypeUntypedPointerKHR; }
  bool is_image_or_sampler() const {
    return op() == Op::TypeImage || op() == Op::TypeSampler || op() == Op::TypeSampledImage;
  }

  // Of an integer or a float.
  std::optional<NumberType> number() const;

  // What a vector, matrix or array is made of, what a pointer points to, what an image or sampled image holds, or
  // what a function returns.
  Id inner_id() const { return info_->inner; }
  inline Type inner() const;
  // What is left inside all its arrays; unknown if they nest beyond reason, or hold themselves.
  inline Type without_arrays() const;
  Image image() const;
  // A vector's components, or a matrix's columns.
  uint32_t count() const { return info_->length; }
  Id length_id() const { return id_operand(1); }
  // A struct's members, or a function's parameters.
  size_t member_count() const { return operand_count() - first_member(); }
  Id member_id(size_t index) const { return id_operand(first_member() + index); }

  // Of a pointer.
  spv::StorageClass storage_class() const { return info_->storage; }
  std::string_view storage_class_name() const;
  std::string_view dimension_name() const;
  std::string_view opcode_name() const;

  // The operands of its declaration.
  uint32_t operand_count() const { return info_->operand_count; }
  Id id_operand(size_t position) const { return *this ? declaration().id(position) : Id(); }
  std::optional<uint32_t> number_operand(size_t position) const {
    return *this ? declaration().number(position) : std::nullopt;
  }

 private:
  inline Inst declaration() const;
  size_t first_member() const { return op() == Op::TypeFunction ? 1 : 0; }

  const Model* model_ = nullptr;
  const TypeInfo* info_ = &unknown_type;
};

inline std::string_view name_of(Type type) { return type.opcode_name(); }

// The default is "unknown", as for a Type.
class Constant {
 public:
  Constant() = default;
  Constant(const Model& model, Inst declaration) : model_(&model), inst_(declaration) {}

  explicit operator bool() const { return static_cast<bool>(inst_); }
  Op op() const { return inst_ ? inst_.op() : Op::Unrecognized; }
  Type type() const;

  // Of an integer or a boolean that no specialization can change.
  std::optional<uint64_t> bits() const;
  // Of a float, likewise.
  std::optional<double> real() const;
  bool is_negative() const;
  // A number as it is written.
  std::string_view literal() const { return text_of(NumberConstant{inst_}.literal()); }
  size_t member_count() const { return inst_.operand_count() - 1; }
  Id member_id(size_t index) const { return inst_.id(index + 1); }

 private:
  const Model* model_ = nullptr;
  Inst inst_;
};

// The bits of an integer literal of this type, without any that only extend its sign.
std::optional<uint64_t> literal_bits(Operand literal, const NumberType& type);

// Whether values of this type can be neither chosen by a phi nor returned.
bool is_logical_pointer(const Model& model, Type type);

}  // namespace spvflow
