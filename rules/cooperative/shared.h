#pragma once

#include "rules/core/lanes.h"
#include "rules/core/topic.h"

// What the files of this family share.
namespace spvflow {

inline bool need_khr_matrix(Typing& typing, const Value& given) {
  return need_exactly(typing, given, Op::TypeCooperativeMatrixKHR, "a cooperative matrix");
}

// A function that an instruction calls for each element.
class ElementFunction {
 public:
  // Fails if the operand is no function.
  ElementFunction(Typing& typing, Operand operand);

  explicit operator bool() const { return static_cast<bool>(type_); }
  Type returned() const { return type_.inner(); }
  Type parameter(size_t index) const { return typing_.model.type(type_.member_id(index)); }

  // Each fails if the function is otherwise.
  bool need_parameters(size_t count) const;
  void need_result(Id type) const;
  void need_parameter(size_t index, Id type) const;
  void refuse_result(std::string_view wanted) const;
  void refuse_parameter(size_t index, std::string_view wanted) const;

 private:
  Typing& typing_;
  Operand operand_;
  Type type_;
};

}  // namespace spvflow
