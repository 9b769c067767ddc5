// Holds long vectors and cooperative matrices to the signatures of arithmetic, which speak of scalars and vectors.

#include "analysis/base/enum_set.h"
#include "rules/values/shared.h"

namespace spvflow {
namespace {

const DiagnosticCode other_kind_of_lanes{rule::type_mismatch, "other-kind-of-operand"};

bool is_numeric_conversion(Op op) {
  return is_one_of(op, Op::ConvertFToU, Op::ConvertFToS, Op::ConvertSToF, Op::ConvertUToF, Op::UConvert, Op::SConvert,
                   Op::FConvert);
}

bool is_cooperative_arithmetic(Op op) {
  return is_one_of(op, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FNegate, Op::FmaKHR, Op::IAdd, Op::ISub, Op::IMul,
                   Op::SDiv, Op::UDiv, Op::SNegate);
}

bool takes_matrix(Op op, Type matrix) {
  if (op == Op::FMul || op == Op::IMul) return matrix.op() == Op::TypeCooperativeMatrixKHR;
  return is_cooperative_arithmetic(op) || is_numeric_conversion(op);
}

bool has_lanes(const TypePattern& pattern) {
  return pattern.form == TypePattern::Form::ScalarOrVector || pattern.form == TypePattern::Form::Declared;
}

// Takes the result and then each operand, and compares it with those before.
class WideSignature {
 public:
  explicit WideSignature(Typing& typing) : typing_(typing) {}

  void add(const TypePattern& pattern, const Value& given) {
    const Lanes lanes(typing_, given);
    if (!lanes.element.id) return;
    if (!suits(pattern, given, lanes)) {
      typing_.want(given, in_words(pattern));
      return;
    }
    if (!has_lanes(pattern)) return;
    if (!first_.id) first_ = given;
    compare_lanes(given, lanes);
    if (pattern.variable == 0 || typing_.op == Op::Dot) return;
    if (!first_named_.id) first_named_ = given;
    if (!is_loose())
      typing_.need_type(given, first_named_.id,
                        typing_.is_result(first_named_.operand) ? "its result type" : "the type of",
                        typing_.is_result(first_named_.operand) ? Id() : first_named_.operand.id());
  }

 private:
  // spirv-val asks such operands only for the shape of the result, and not for its very type.
  bool is_loose() const {
    const Op kind = typing_.result.type.op();
    return is_cooperative_arithmetic(typing_.op) &&
           (kind == Op::TypeVectorIdEXT || (kind == Op::TypeCooperativeMatrixKHR && typing_.op != Op::FMul));
  }

  bool suits(const TypePattern& pattern, const Value& given, const Lanes& lanes) {
    if (!has_lanes(pattern)) return matches(typing_.model, pattern, given.type, bindings_);
    if (lanes.kind == Lanes::Kind::Other) return false;
    if (lanes.kind == Lanes::Kind::Scalar && pattern.form == TypePattern::Form::Declared) return false;
    if (lanes.kind == Lanes::Kind::Matrix && !takes_matrix(typing_.op, given.type)) return false;
    // Nor does it look at the components of such a vector, unless for their width.
    if (is_loose() && lanes.kind == Lanes::Kind::Vector && !typing_.is_result(given.operand) && pattern.variable != 0)
      return true;
    if (is_loose() && lanes.kind == Lanes::Kind::Vector &&
        lanes.element.width == Lanes(typing_, first_).element.width && first_.id)
      return true;
    Bindings own{};
    if (!matches(typing_.model, pattern.first_part[0], lanes.element.type, own)) return false;
    if (!matches(typing_.model, pattern.first_part[0], lanes.element.type, bindings_))
      typing_.want(given, "components that agree with its other operands and its result", first_.id);
    return true;
  }

  void compare_lanes(const Value& given, const Lanes& lanes) {
    const Lanes first(typing_, first_);
    const bool keeps_kind = is_loose() || (is_numeric_conversion(typing_.op) && lanes.kind == Lanes::Kind::Vector &&
                                           first_.type.op() == Op::TypeVectorIdEXT);
    // No specialization makes a scalar of a vector.
    const bool gives_scalar = typing_.is_result(first_.operand) && first.kind == Lanes::Kind::Scalar;
    if ((lanes.kind == Lanes::Kind::Matrix) != (first.kind == Lanes::Kind::Matrix) || (gives_scalar && !lanes.count) ||
        (keeps_kind && given.type.op() != first_.type.op())) {
      typing_.fail({other_kind_of_lanes,
                    given.operand,
                    fmt::format("{} cannot mix these kinds of type: {} and {}", typing_.operation(),
                                typing_.describe(given), typing_.describe(first_)),
                    {given.id, first_.id}});
    } else if (lanes.kind != Lanes::Kind::Matrix) {
      need_size(typing_, given, lanes.count, first_, first.count, "number of components");
    } else if (!is_numeric_conversion(typing_.op)) {
      need_same_matrix_shape(typing_, given, first_);
    } else if (!typing_.is_result(given.operand)) {
      need_convertible_matrix(typing_, given);
    }
  }

  Typing& typing_;
  Bindings bindings_{};
  Value first_;        // of those that have lanes
  Value first_named_;  // of those whose whole type the signature names
};

void check_wide_operands(Typing& typing) {
  // The signature stops at the first type that it cannot judge.
  if (typing.result.modelled && !typing.has_unmodelled_argument) return;
  const Signature* signature = signature_of(typing.entry());
  if (!signature) return;
  WideSignature wide(typing);
  wide.add(signature->result, typing.result);
  for (uint32_t i = 0; i < typing.argument_count(); ++i)
    if (const TypePattern* pattern = signature->parameter(i)) wide.add(*pattern, typing.value(typing.operand(i)));
}

// The core's conversions, arithmetic, comparisons and bit operations stand together among the opcodes.
std::vector<Op> opcodes_with_lanes() {
  std::vector<Op> opcodes{Op::VectorExtractDynamic, Op::VectorInsertDynamic, Op::SatConvertSToU, Op::SatConvertUToS,
                          Op::FmaKHR};
  for (const auto& [first, last] :
       {std::pair(Op::ConvertFToU, Op::QuantizeToF16), std::pair(Op::SNegate, Op::BitCount)})
    for (auto number = static_cast<uint16_t>(first); number <= static_cast<uint16_t>(last); ++number)
      if (const auto op = static_cast<Op>(number); signature_of(built_in_grammar.opcode(op))) opcodes.push_back(op);
  return opcodes;
}

}  // namespace

extern const Topic wide_operands_topic{.types = {{opcodes_with_lanes(), check_wide_operands}}};

}  // namespace spvflow
