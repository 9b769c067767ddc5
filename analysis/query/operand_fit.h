#pragma once

#include "analysis/model/signature.h"

// Which ids suit an operand of a half-written instruction. This only orders suggestions, so it may guess where the type
// rules may not.
namespace spvflow {

enum class Fit : uint8_t { Exact, RightKind, Other, Never };

class OperandNeeds {
 public:
  OperandNeeds(const Model& model, Operand operand, const OperandSpec& spec);

  Fit fit_of(Inst definition) const;

  enum class Sort : uint8_t {
    Any,
    Bool,
    Integer,
    Float,
    Number,
    Vector,
    Matrix,
    Composite,
    Pointer,
    Image,
    Sampler,
    SampledImage
  };

 private:
  enum class Kind : uint8_t { Anything, Value, Constant, Type, String };

  bool read_signature(const Signature& signature, Operand operand);
  void read_result_type(Inst inst);
  void read_value(Operand operand, const OperandSpec& spec);

  const Model& model_;
  Kind kind_ = Kind::Value;
  const TypePattern* pattern_ = nullptr;  // where the instruction has a signature
  std::vector<Bindings> others_;          // what its other operands, and its result, make of the variables in that
  Sort sort_ = Sort::Any;
  Id type_;     // that the value should have or, of a type, that it should be
  Id pointee_;  // that a pointer should lead to
};

}  // namespace spvflow
