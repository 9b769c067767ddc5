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
  std::vector<Bindings> others_;          // the type variables, as the other operands and the result bind them
  Sort sort_ = Sort::Any;
  Id type_;     // the type that the value should have, or that a type operand should be
  Id pointee_;  // the type that a pointer should point to
};

}  // namespace spvflow
