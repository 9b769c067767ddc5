// The instructions whose result and operands are scalars or vectors, tied to each other in one of a few ways.

#include <unordered_map>

#include "rules/core/type_words.h"
#include "rules/types/typing.h"

namespace spvflow {
namespace {

enum class Tie : uint8_t {
  None,
  Type,        // the result's type
  Size,        // the result's number of components, and their width
  Count,       // the result's number of components
  OtherWidth,  // the same, but another width
  Component,   // its components are of the result's type
  Scalar,      // the type of the result's components
};

// What ties the operands to each other, beyond the result.
enum class Among : uint8_t { Nothing, Type, Width };

struct Term {
  TypeForm form;
  Tie tie = Tie::None;
};

struct TypeSignature {
  std::string_view names;  // each followed by what it does, after a colon, where there is a verb for it
  TypeForm result;
  std::vector<Term> terms;  // the last one repeats
  Among among = Among::Nothing;
};

constexpr TypeForm any_floats{scalar::floats};
constexpr TypeForm any_integers{scalar::integers};
constexpr TypeForm any_unsigned{scalar::unsigned_integers};
constexpr TypeForm any_bools{scalar::bools};
constexpr TypeForm one_float{scalar::floats, 1};
constexpr TypeForm one_integer{scalar::integers, 1};
constexpr TypeForm one_bool{scalar::bools, 1};
constexpr TypeForm float_vector{scalar::floats, TypeForm::any_vector};
constexpr TypeForm one_unsigned{scalar::unsigned_integers, 1, 32};
constexpr TypeForm one_word{scalar::integers, 1, 32};

constexpr std::string_view derivatives =
    "DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse";

const std::vector<TypeSignature>& core_signatures() {
  static const std::vector<TypeSignature> all = {
      {"FAdd:adds FSub:subtracts FMul:multiplies FDiv:divides FRem:divides FMod:divides FNegate:negates",
       any_floats,
       {{any_floats, Tie::Type}}},
      {"QuantizeToF16:rounds", {scalar::floats, TypeForm::any_count, 32}, {{any_floats, Tie::Type}}},
      {derivatives, any_floats, {{any_floats, Tie::Type}}},
      {"IAdd:adds ISub:subtracts IMul:multiplies SDiv:divides SRem:divides SMod:divides SNegate:negates BitwiseOr:combines "
       "BitwiseXor:combines BitwiseAnd:combines Not:inverts",
       any_integers,
       {{any_integers, Tie::Size}}},
      {"UDiv:divides UMod:divides", any_unsigned, {{any_unsigned, Tie::Type}}},
      {"ShiftRightLogical:shifts ShiftRightArithmetic:shifts ShiftLeftLogical:shifts",
       any_integers,
       {{any_integers, Tie::Size}, {any_integers, Tie::Count}}},
      {"BitFieldInsert", any_integers, {{any_integers, Tie::Type}, {any_integers, Tie::Type}, {one_integer}}},
      {"BitFieldSExtract BitFieldUExtract BitReverse", any_integers, {{any_integers, Tie::Type}, {one_integer}}},
      {"BitCount", any_integers, {{any_integers, Tie::Count}}},
      {"Dot", one_float, {{float_vector, Tie::Component}}, Among::Type},
      {"VectorTimesScalar", float_vector, {{float_vector, Tie::Type}, {one_float, Tie::Scalar}}},
      {"Any All", one_bool, {{{scalar::bools, TypeForm::any_vector}}}},
      {"IsNan:tests IsInf:tests IsFinite:tests IsNormal:tests SignBitSet:tests", any_bools, {{any_floats, Tie::Count}}},
      {"FOrdEqual:compares FUnordEqual:compares FOrdNotEqual:compares FUnordNotEqual:compares FOrdLessThan:compares "
       "FUnordLessThan:compares FOrdGreaterThan:compares FUnordGreaterThan:compares FOrdLessThanEqual:compares "
       "FUnordLessThanEqual:compares FOrdGreaterThanEqual:compares FUnordGreaterThanEqual:compares LessOrGreater:compares "
       "Ordered:compares Unordered:compares",
       any_bools,
       {{any_floats, Tie::Count}},
       Among::Type},
      {"IEqual:compares INotEqual:compares UGreaterThan:compares SGreaterThan:compares UGreaterThanEqual:compares "
       "SGreaterThanEqual:compares ULessThan:compares SLessThan:compares ULessThanEqual:compares SLessThanEqual:compares",
       any_bools,
       {{any_integers, Tie::Count}},
       Among::Width},
      {"LogicalEqual:compares LogicalNotEqual:compares LogicalOr:combines LogicalAnd:combines LogicalNot:inverts",
       any_bools,
       {{any_bools, Tie::Type}}},
      {"ConvertFToU:converts", any_unsigned, {{any_floats, Tie::Count}}},
      {"ConvertFToS:converts", any_integers, {{any_floats, Tie::Count}}},
      {"ConvertSToF:converts ConvertUToF:converts", any_floats, {{any_integers, Tie::Count}}},
      {"UConvert:converts", any_unsigned, {{any_integers, Tie::OtherWidth}}},
      {"SConvert:converts", any_integers, {{any_integers, Tie::OtherWidth}}},
      {"FConvert:converts", any_floats, {{any_floats, Tie::OtherWidth}}},
      {"VectorExtractDynamic",
       {scalar::all, 1},
       {{{scalar::all, TypeForm::any_vector}, Tie::Component}, {one_integer}}},
      {"VectorInsertDynamic",
       {scalar::all, TypeForm::any_vector},
       {{{scalar::all, TypeForm::any_vector}, Tie::Type}, {{scalar::all, 1}, Tie::Scalar}, {one_integer}}},
      {"IsHelperInvocationEXT", one_bool, {}},
      {"AssumeTrueKHR", {}, {{one_bool}}},
      {"ExpectKHR", {scalar::integers | scalar::bools}, {{{scalar::all}, Tie::Type}}},
      {"SetMeshOutputsEXT", {}, {{one_unsigned}}},
      {"EmitMeshTasksEXT", {}, {{one_unsigned}, {one_unsigned}, {one_unsigned}, {}}},
      {"ReportIntersectionKHR", one_bool, {{{scalar::floats, 1, 32}}, {one_unsigned}}}};
  return all;
}

const std::vector<TypeSignature>& glsl_signatures() {
  constexpr TypeForm two_floats{scalar::floats, 2, 32};
  constexpr TypeForm four_floats{scalar::floats, 4, 32};
  static const std::vector<TypeSignature> all = {
      {"Round RoundEven Trunc FAbs FSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh "
       "Acosh Atanh Atan2 Pow Exp Log Exp2 Log2 Sqrt InverseSqrt FMin FMax FClamp FMix Step SmoothStep Fma Normalize "
       "FaceForward Reflect NMin NMax NClamp",
       any_floats,
       {{any_floats, Tie::Type}}},
      {"FindSMsb FindUMsb", {scalar::integers, TypeForm::any_count, 32}, {{any_integers, Tie::Size}}},
      {"SAbs SSign UMin SMin UMax SMax UClamp SClamp FindILsb", any_integers, {{any_integers, Tie::Size}}},
      {"Ldexp", any_floats, {{any_floats, Tie::Type}, {any_integers, Tie::Count}}},
      {"Length", one_float, {{any_floats, Tie::Component}}},
      {"Distance", one_float, {{any_floats, Tie::Component}}, Among::Type},
      {"Cross", {scalar::floats, 3}, {{{scalar::floats, 3}, Tie::Type}}},
      {"Refract", any_floats, {{any_floats, Tie::Type}, {any_floats, Tie::Type}, {one_float}}},
      {"Modf Frexp", any_floats, {{any_floats, Tie::Type}, {}}},
      {"PackSnorm4x8 PackUnorm4x8", one_word, {{four_floats}}},
      {"PackSnorm2x16 PackUnorm2x16 PackHalf2x16", one_word, {{two_floats}}},
      {"PackDouble2x32", {scalar::floats, 1, 64}, {{{scalar::integers, 2, 32}}}},
      {"UnpackSnorm4x8 UnpackUnorm4x8", four_floats, {{one_word}}},
      {"UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16", two_floats, {{one_word}}},
      {"UnpackDouble2x32", {scalar::integers, 2, 32}, {{{scalar::floats, 1, 64}}}}};
  return all;
}

struct NamedSignature {
  const TypeSignature* signature = nullptr;
  std::string_view verb;
};

std::unordered_map<std::string_view, NamedSignature> by_name(const std::vector<TypeSignature>& signatures) {
  std::unordered_map<std::string_view, NamedSignature> named;
  for (const TypeSignature& signature : signatures)
    for (const std::string_view word : words_of(signature.names)) {
      const size_t colon = word.find(':');
      named[word.substr(0, colon)] = {&signature, colon == std::string_view::npos ? "" : word.substr(colon + 1)};
    }
  return named;
}

const NamedSignature& signature_for(Op op) {
  static const std::vector<NamedSignature> table = [] {
    std::vector<NamedSignature> made(grammar::most_opcodes);
    for (const auto& [name, named] : by_name(core_signatures()))
      if (const Op known = opcode_called(name); known != Op::Unrecognized) made[static_cast<size_t>(known)] = named;
    return made;
  }();
  return table[static_cast<size_t>(op)];
}

bool is_tied(Tie tie, const TypeShape& operand, const TypeShape& result) {
  switch (tie) {
    case Tie::None: return true;
    case Tie::Type: return operand.id == result.id;
    case Tie::Size: return operand.count == result.count && operand.width == result.width;
    case Tie::Count: return operand.count == result.count;
    // Floats of one width may differ in their encoding.
    case Tie::OtherWidth:
      return operand.count == result.count &&
             (operand.scalar == scalar::floats ? operand.id != result.id : operand.width != result.width);
    case Tie::Component: return operand.component == result.id;
    case Tie::Scalar: return operand.id == result.component;
  }
  return true;
}

std::string_view tie_in_words(Tie tie) {
  switch (tie) {
    case Tie::Type: return "the same type";
    case Tie::Size: return "the same width and number of components";
    case Tie::Count: return "the same number of components";
    case Tie::OtherWidth: return "the same number of components and different widths";
    default: return "the same component type";
  }
}

void refuse_pair(Typing& typing, const Value& blamed, const Value& other, std::string_view between, Tie tie) {
  typing.object({&rule::type_mismatch,
                 blamed.operand,
                 fmt::format("{} needs {} for {}, but {} and {}", typing.operation(), tie_in_words(tie), between,
                             typing.describe(blamed), typing.describe(other)),
                 {other.operand.id(), blamed.id, other.id}});
}

void check_form(Typing& typing, const Value& given, TypeForm form, std::string_view verb) {
  if (!given.modelled || form.scalars == 0 || form.admits(given)) return;
  if (verb.empty()) {
    typing.need(given, form);
    return;
  }
  const std::string words = form.words();
  typing.object({&rule::type_mismatch,
                 given.operand,
                 fmt::format("{} {} {}, but {}", typing.subject(), verb, words.substr(words.find(" of ") + 4),
                             typing.describe(given)),
                 {given.id}});
}

void check_against(Typing& typing, const NamedSignature& named) {
  constexpr uint32_t most_terms = 4;
  const TypeSignature& signature = *named.signature;
  const uint32_t count = signature.terms.empty() ? 0 : std::min(typing.argument_count(), most_terms);
  const auto term = [&](size_t i) -> const Term& { return signature.terms[std::min(i, signature.terms.size() - 1)]; };
  const Value& result = typing.result;
  std::array<Value, most_terms> values;
  bool all_modelled = result.modelled || signature.result.scalars == 0;
  for (uint32_t i = 0; i < count; ++i) {
    values[i] = typing.value(typing.operand(i));
    // An extension that brings a type may also let it mix with ordinary ones.
    if (values[i].id && !values[i].modelled && term(i).form.scalars != 0) return;
    all_modelled = all_modelled && (values[i].modelled || term(i).form.scalars == 0);
  }
  if (result.id && !result.modelled) return;
  for (uint32_t i = 0; i < count; ++i) check_form(typing, values[i], term(i).form, named.verb);
  check_form(typing, result, signature.result, "");
  if (!all_modelled) return;

  uint32_t tied = 0;
  uint32_t loose = 0;
  uint32_t first_loose = 0;
  for (uint32_t i = 0; i < count && !typing.has_objected(); ++i) {
    tied += term(i).tie == Tie::None ? 0 : 1;
    if (!is_tied(term(i).tie, values[i], result) && loose++ == 0) first_loose = i;
  }
  // Where no operand agrees with the result, the result is the odd one out.
  if (const Value& odd = values[first_loose]; loose > 0)
    refuse_pair(typing, loose == tied ? result : odd, loose == tied ? odd : result, "its result and operand",
                term(first_loose).tie);
  if (count == 2 && signature.among != Among::Nothing && !typing.has_objected())
    if (const Tie tie = signature.among == Among::Type ? Tie::Type : Tie::Size; !is_tied(tie, values[1], values[0]))
      refuse_pair(typing, values[1], values[0], "both operands", tie);
  if (typing.has_objected() && signature.result.scalars == scalar::bools && count > 0)
    typing.suggest_result(values[0].count > 1 && signature.result.count != 1
                              ? fmt::format("OpTypeVector %bool {}", values[0].count)
                              : "OpTypeBool");
}

}  // namespace

bool has_signature(Op op) { return signature_for(op).signature != nullptr; }

void check_signature(Typing& typing) {
  check_against(typing, signature_for(typing.op));
  if (typing.result.width == 64 && is_among(typing.operation().substr(2), derivatives))
    typing.want(typing.result, "32-bit floats");
  if (!typing.target.is_vulkan() ||
      !is_among(typing.operation(), "OpBitFieldInsert OpBitFieldSExtract OpBitFieldUExtract OpBitReverse OpBitCount"))
    return;
  if (const Value base = typing.value(typing.operand(0)); base.width != 0 && base.width != 32)
    typing.want(base, "32-bit integers without maintenance9 (VUID-RuntimeSpirv-None-10824)");
}

void check_glsl_signature(Typing& typing) {
  constexpr std::string_view without_doubles =
      "Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2";
  static const auto table = by_name(glsl_signatures());
  const std::string_view name = typing.operation();
  if (typing.result.width == 64 && typing.result.scalar == scalar::floats && is_among(name, without_doubles))
    typing.want(typing.result, "floats of 16 or 32 bits");
  if (const auto found = table.find(name); found != table.end()) return check_against(typing, found->second);
  if (typing.argument_count() == 0) return;
  const Value first = typing.value(typing.operand(0));
  if (name == "MatrixInverse" && typing.need(first, Op::TypeMatrix, "a matrix"))
    typing.need_type(typing.result, first.id, "the type of", first.operand.id());
  if (name == "Determinant" && typing.need(first, Op::TypeMatrix, "a matrix"))
    typing.need_type(typing.result, first.type.inner().inner_id(), "the component type of", first.operand.id());
  if (name.starts_with("InterpolateAt") && typing.need(first, Op::TypePointer, "a pointer to an input")) {
    if (first.type.storage_class() != spv::StorageClass::Input) typing.want(first, "a pointer to an input");
    typing.need_type(typing.result, first.type.inner_id(), "the pointee of", first.operand.id());
  }
}

std::vector<Op> counterparts(Op op, Scalars of_operands) {
  // For floats, signed integers, unsigned integers and bools.
  constexpr std::array<std::string_view, 21> families = {"FAdd IAdd IAdd -",
                                                         "FSub ISub ISub -",
                                                         "FMul IMul IMul -",
                                                         "FDiv SDiv UDiv -",
                                                         "FRem SRem UMod -",
                                                         "FMod SMod UMod -",
                                                         "FNegate SNegate SNegate -",
                                                         "FOrdEqual IEqual IEqual LogicalEqual",
                                                         "FUnordEqual IEqual IEqual LogicalEqual",
                                                         "FUnordNotEqual INotEqual INotEqual LogicalNotEqual",
                                                         "FOrdNotEqual INotEqual INotEqual LogicalNotEqual",
                                                         "FOrdLessThan SLessThan ULessThan -",
                                                         "FOrdGreaterThan SGreaterThan UGreaterThan -",
                                                         "FOrdLessThanEqual SLessThanEqual ULessThanEqual -",
                                                         "FOrdGreaterThanEqual SGreaterThanEqual UGreaterThanEqual -",
                                                         "- BitwiseAnd BitwiseAnd LogicalAnd",
                                                         "- BitwiseOr BitwiseOr LogicalOr",
                                                         "- BitwiseXor BitwiseXor LogicalNotEqual",
                                                         "- Not Not LogicalNot",
                                                         "ConvertFToS ConvertSToF ConvertUToF -",
                                                         "ConvertFToU ConvertSToF ConvertUToF -"};
  std::vector<Op> found;
  for (const std::string_view family : families)
    if (const std::vector<std::string_view> names = words_of(family);
        of_operands != 0 && std::ranges::count(names, name_of(op).substr(2)) > 0)
      if (const Op other = opcode_called(names.at(static_cast<size_t>(std::countr_zero(of_operands))));
          other != op && other != Op::Unrecognized)
        found.push_back(other);
  return found;
}

std::string_view glsl_counterpart(std::string_view name, Scalars of_operands) {
  // For floats, signed integers and unsigned integers.
  constexpr std::array<std::string_view, 5> families = {"FMin SMin UMin", "FMax SMax UMax", "FClamp SClamp UClamp",
                                                        "FAbs SAbs SAbs", "FSign SSign SSign"};
  // Either kind of integer may be given to the instructions of the other.
  if ((of_operands & scalar::numbers) == 0 || name.starts_with('F') == (of_operands == scalar::floats)) return "";
  for (const std::string_view family : families)
    if (is_among(name, family)) return words_of(family).at(static_cast<size_t>(std::countr_zero(of_operands)));
  return "";
}

}  // namespace spvflow
