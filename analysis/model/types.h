#pragma once

#include "analysis/model/instructions.h"
#include "analysis/syntax/literals.h"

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
  Type(const Model& model, Inst declaration) : model_(&model), inst_(declaration) {}

  explicit operator bool() const { return static_cast<bool>(inst_); }
  bool operator==(const Type& other) const { return inst_ == other.inst_; }
  Id id() const { return inst_ ? inst_.result() : Id(); }
  Op op() const { return inst_ ? inst_.op() : Op::Unrecognized; }

  bool is_void() const { return op() == Op::TypeVoid; }
  bool is_bool() const { return op() == Op::TypeBool; }
  bool is_integer() const { return op() == Op::TypeInt; }
  bool is_float() const { return op() == Op::TypeFloat; }
  bool is_array() const { return op() == Op::TypeArray || op() == Op::TypeRuntimeArray; }
  bool is_pointer() const;
  bool is_image_or_sampler() const {
    return op() == Op::TypeImage || op() == Op::TypeSampler || op() == Op::TypeSampledImage;
  }

  // Of an integer or a float.
  std::optional<NumberType> number() const;

  // What a vector, matrix or array is made of, what a pointer points to, what an image or sampled image holds, or
  // what a function returns.
  Id inner_id() const;
  Type inner() const;
  // What is left inside all its arrays; unknown if they nest beyond reason, or hold themselves.
  Type without_arrays() const;
  // Past them `without_arrays` is unknown, so that each use of a type costs little.
  static constexpr uint32_t most_array_dimensions = 32;
  Image image() const;
  // A vector's components, or a matrix's columns.
  uint32_t count() const { return inst_.number(1).value_or(0); }
  Id length_id() const { return inst_.id(1); }
  // A struct's members, or a function's parameters.
  size_t member_count() const { return inst_.operands().size() - first_member(); }
  Id member_id(size_t index) const { return inst_.id(first_member() + index); }

  spv::StorageClass storage_class() const { return static_cast<spv::StorageClass>(inst_.number(0).value_or(0)); }
  std::string_view storage_class_name() const { return inst_.operand_span(0).text(); }
  std::string_view dimension_name() const { return inst_.operand_span(1).text(); }

 private:
  size_t first_member() const { return op() == Op::TypeFunction ? 1 : 0; }

  const Model* model_ = nullptr;
  Inst inst_;
};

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
  // A number as it is written.
  std::string_view literal() const { return NumberConstant{inst_}.literal().text(); }
  size_t member_count() const { return inst_.operands().size() - 1; }
  Id member_id(size_t index) const { return inst_.id(index + 1); }

 private:
  const Model* model_ = nullptr;
  Inst inst_;
};

// The bits of an integer literal, where it fits its type.
std::optional<uint64_t> literal_bits(Operand literal, const NumberType& type);

// Whether values of this type can be neither chosen by a phi nor returned.
bool is_logical_pointer(const Model& model, Type type);

}  // namespace spvflow
