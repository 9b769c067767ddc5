#include "rules/debug/operand_kinds.h"

namespace spvflow::debug_info {
namespace {

// The numbers run from 0 to 36, and then from 101.
constexpr Kinds result_of(uint32_t instruction) {
  constexpr uint32_t first_run = 37;
  if (instruction < first_run) return Kinds{1} << instruction;
  if (instruction < NonSemanticShaderDebugInfoDebugFunctionDefinition ||
      instruction > NonSemanticShaderDebugInfoDebugTypeCooperativeMatrixKHR)
    return 0;
  return Kinds{1} << (instruction - NonSemanticShaderDebugInfoDebugFunctionDefinition + first_run);
}

namespace core {
constexpr Kinds string = Kinds{1} << 48;
constexpr Kinds void_type = Kinds{1} << 49;
constexpr Kinds function = Kinds{1} << 50;
constexpr Kinds variable = Kinds{1} << 51;
constexpr Kinds parameter = Kinds{1} << 52;
constexpr Kinds any_constant = Kinds{1} << 53;
constexpr Kinds number = Kinds{1} << 54;  // an OpConstant, as are the next five
constexpr Kinds integer = Kinds{1} << 55;
constexpr Kinds nonzero_integer = Kinds{1} << 56;
constexpr Kinds u32 = Kinds{1} << 57;
constexpr Kinds one_to_four = Kinds{1} << 58;
constexpr Kinds fixed_length = Kinds{1} << 59;  // of 32 or 64 bits, and not zero
constexpr Kinds length = Kinds{1} << 60;        // of 32 or 64 bits; it may be specialized
constexpr Kinds specializable_u32 = Kinds{1} << 61;
constexpr Kinds integer_value = Kinds{1} << 62;
}  // namespace core

// A debug variable of an unsigned type of 32 or 64 bits.
constexpr Kinds length_variable = Kinds{1} << 63;

constexpr Kinds none = result_of(NonSemanticShaderDebugInfoDebugInfoNone);
constexpr Kinds types =
    none | result_of(NonSemanticShaderDebugInfoDebugTypeBasic) | result_of(NonSemanticShaderDebugInfoDebugTypePointer) |
    result_of(NonSemanticShaderDebugInfoDebugTypeQualifier) | result_of(NonSemanticShaderDebugInfoDebugTypeArray) |
    result_of(NonSemanticShaderDebugInfoDebugTypeVector) | result_of(NonSemanticShaderDebugInfoDebugTypedef) |
    result_of(NonSemanticShaderDebugInfoDebugTypeFunction) | result_of(NonSemanticShaderDebugInfoDebugTypeEnum) |
    result_of(NonSemanticShaderDebugInfoDebugTypeComposite) | result_of(NonSemanticShaderDebugInfoDebugTypeMember) |
    result_of(NonSemanticShaderDebugInfoDebugTypeInheritance) |
    result_of(NonSemanticShaderDebugInfoDebugTypePtrToMember) | result_of(NonSemanticShaderDebugInfoDebugTypeTemplate) |
    result_of(NonSemanticShaderDebugInfoDebugTypeMatrix) | result_of(NonSemanticShaderDebugInfoDebugTypeVectorIdEXT) |
    result_of(NonSemanticShaderDebugInfoDebugTypeCooperativeMatrixKHR);
constexpr Kinds template_parameters = result_of(NonSemanticShaderDebugInfoDebugTypeTemplateParameter) |
                                      result_of(NonSemanticShaderDebugInfoDebugTypeTemplateTemplateParameter);
constexpr Kinds variables =
    result_of(NonSemanticShaderDebugInfoDebugLocalVariable) | result_of(NonSemanticShaderDebugInfoDebugGlobalVariable);

constexpr Wanted text{core::string, "an OpString"};
constexpr Wanted u32{core::u32, "a 32-bit unsigned OpConstant"};
constexpr Wanted u32_or_specialized{core::specializable_u32, "a 32-bit unsigned constant"};
constexpr Wanted one_to_four{core::one_to_four, "a 32-bit unsigned OpConstant from 1 to 4"};
constexpr Wanted number{core::number, "an OpConstant"};
constexpr Wanted number_or_none{core::number | none, "an OpConstant or DebugInfoNone"};
constexpr Wanted enum_size{core::nonzero_integer, "an integer OpConstant above 0"};
constexpr Wanted fixed_length{
    core::fixed_length | length_variable,
    "a 32- or 64-bit integer OpConstant above 0, or an unsigned debug variable of that size,"};
constexpr Wanted length{core::length | length_variable,
                        "a 32- or 64-bit integer constant, or an unsigned debug variable of that size,"};
constexpr Wanted integer_value{core::integer_value, "a scalar integer"};
constexpr Wanted constant_index{core::integer, "an integer OpConstant"};
constexpr Wanted index_or_variable{core::integer | variables, "an integer OpConstant or a debug variable"};
constexpr Wanted storage{core::variable | core::parameter, "a variable or a parameter"};
constexpr Wanted global_storage{core::variable | core::any_constant | none, "a variable, a constant or DebugInfoNone"};
constexpr Wanted code{core::function, "an OpFunction"};
constexpr Wanted code_or_none{core::function | none, "an OpFunction or DebugInfoNone"};
constexpr Wanted type{types, "a debug type"};
constexpr Wanted generic_type{types | template_parameters, "a debug type or a template parameter"};
constexpr Wanted return_type{generic_type.kinds | core::void_type, "a debug type or OpTypeVoid"};
constexpr Wanted template_parameter{template_parameters, "a template parameter"};
constexpr Wanted template_target{
    result_of(NonSemanticShaderDebugInfoDebugTypeComposite) | result_of(NonSemanticShaderDebugInfoDebugFunction),
    "a DebugTypeComposite or DebugFunction"};
constexpr Wanted scope{result_of(NonSemanticShaderDebugInfoDebugCompilationUnit) |
                           result_of(NonSemanticShaderDebugInfoDebugFunction) |
                           result_of(NonSemanticShaderDebugInfoDebugLexicalBlock) |
                           result_of(NonSemanticShaderDebugInfoDebugTypeComposite),
                       "a DebugCompilationUnit, DebugFunction, DebugLexicalBlock or DebugTypeComposite"};
constexpr Wanted part{result_of(NonSemanticShaderDebugInfoDebugTypeMember) |
                          result_of(NonSemanticShaderDebugInfoDebugFunction) |
                          result_of(NonSemanticShaderDebugInfoDebugTypeInheritance),
                      "a DebugTypeMember, DebugFunction or DebugTypeInheritance"};
constexpr Wanted source{result_of(NonSemanticShaderDebugInfoDebugSource), "a DebugSource"};
constexpr Wanted unit{result_of(NonSemanticShaderDebugInfoDebugCompilationUnit), "a DebugCompilationUnit"};
constexpr Wanted basic{result_of(NonSemanticShaderDebugInfoDebugTypeBasic), "a DebugTypeBasic"};
constexpr Wanted vector{result_of(NonSemanticShaderDebugInfoDebugTypeVector), "a DebugTypeVector"};
constexpr Wanted composite{result_of(NonSemanticShaderDebugInfoDebugTypeComposite), "a DebugTypeComposite"};
constexpr Wanted member{result_of(NonSemanticShaderDebugInfoDebugTypeMember), "a DebugTypeMember"};
constexpr Wanted function_type{result_of(NonSemanticShaderDebugInfoDebugTypeFunction), "a DebugTypeFunction"};
constexpr Wanted function{result_of(NonSemanticShaderDebugInfoDebugFunction), "a DebugFunction"};
constexpr Wanted declaration{result_of(NonSemanticShaderDebugInfoDebugFunctionDeclaration),
                             "a DebugFunctionDeclaration"};
constexpr Wanted inlined_at{result_of(NonSemanticShaderDebugInfoDebugInlinedAt), "a DebugInlinedAt"};
constexpr Wanted local{result_of(NonSemanticShaderDebugInfoDebugLocalVariable), "a DebugLocalVariable"};
constexpr Wanted expression{result_of(NonSemanticShaderDebugInfoDebugExpression), "a DebugExpression"};
constexpr Wanted operation{result_of(NonSemanticShaderDebugInfoDebugOperation), "a DebugOperation"};

// Where the shader set has a constant, the OpenCL set has a literal.
std::vector<Row> shader_rows() {
  return {
      {NonSemanticShaderDebugInfoDebugCompilationUnit, {&u32, &u32, &source, &u32}},
      {NonSemanticShaderDebugInfoDebugTypeBasic, {&text, &number, &u32, &u32, &u32}},
      {NonSemanticShaderDebugInfoDebugTypePointer, {&type, &u32, &u32}},
      {NonSemanticShaderDebugInfoDebugTypeQualifier, {&type, &u32}},
      {NonSemanticShaderDebugInfoDebugTypeArray, {&type, &length}, 1},
      {NonSemanticShaderDebugInfoDebugTypeVector, {&basic, &one_to_four}},
      {NonSemanticShaderDebugInfoDebugTypedef, {&text, &basic, &source, &u32, &u32, &scope}, 0, 2},
      {NonSemanticShaderDebugInfoDebugTypeFunction, {&u32, &return_type, &generic_type}, 1},
      {NonSemanticShaderDebugInfoDebugTypeEnum,
       {&text, &type, &source, &u32, &u32, &scope, &enum_size, &u32, &number, &text},
       2,
       2},
      {NonSemanticShaderDebugInfoDebugTypeComposite,
       {&text, nullptr, &source, &u32, &u32, &scope, &text, &number_or_none, &u32, &part},
       1,
       2},
      {NonSemanticShaderDebugInfoDebugTypeMember,
       {&text, &generic_type, &source, &u32, &u32, &number, &number, &u32, &number},
       0,
       2},
      {NonSemanticShaderDebugInfoDebugTypeInheritance, {&composite}},
      {NonSemanticShaderDebugInfoDebugTypeTemplate, {&template_target, &template_parameter}, 1},
      {NonSemanticShaderDebugInfoDebugTypeTemplateParameter,
       {&text, &type, &number_or_none, &source, &u32, &u32},
       0,
       3},
      {NonSemanticShaderDebugInfoDebugGlobalVariable,
       {&text, &type, &source, &u32, &u32, &scope, &text, &global_storage, nullptr, &member},
       0,
       2},
      {NonSemanticShaderDebugInfoDebugFunctionDeclaration,
       {&text, &function_type, &source, &u32, &u32, &scope, &text, &u32},
       0,
       2},
      {NonSemanticShaderDebugInfoDebugFunction,
       {&text, &function_type, &source, &u32, &u32, &scope, &text, &u32, &u32, &declaration},
       0,
       2},
      {NonSemanticShaderDebugInfoDebugLexicalBlock, {&source, &u32, &u32, &scope, &text}, 0, 0},
      {NonSemanticShaderDebugInfoDebugScope, {&scope, &inlined_at}},
      {NonSemanticShaderDebugInfoDebugInlinedAt, {&u32, &scope, &inlined_at}},
      {NonSemanticShaderDebugInfoDebugLocalVariable,
       {&text, &generic_type, &source, &u32, &u32, &scope, &u32, &u32},
       0,
       2},
      {NonSemanticShaderDebugInfoDebugDeclare, {&local, &storage, &expression, &integer_value}, 1},
      {NonSemanticShaderDebugInfoDebugValue, {&local, nullptr, &expression, &constant_index}, 1},
      {NonSemanticShaderDebugInfoDebugOperation, {&u32}, 1},
      {NonSemanticShaderDebugInfoDebugExpression, {&operation}, 1},
      {NonSemanticShaderDebugInfoDebugSource, {&text, &text}},
      {NonSemanticShaderDebugInfoDebugFunctionDefinition, {&function, &code}},
      {NonSemanticShaderDebugInfoDebugSourceContinued, {&text}},
      {NonSemanticShaderDebugInfoDebugLine, {&source, &u32, &u32, &u32, &u32}},
      {NonSemanticShaderDebugInfoDebugBuildIdentifier, {&text, &u32}},
      {NonSemanticShaderDebugInfoDebugStoragePath, {&text}},
      {NonSemanticShaderDebugInfoDebugEntryPoint, {&function, &unit, &text, &text}},
      {NonSemanticShaderDebugInfoDebugTypeMatrix, {&vector, &one_to_four}},
      {NonSemanticShaderDebugInfoDebugTypeVectorIdEXT, {&basic, &u32_or_specialized}},
      {NonSemanticShaderDebugInfoDebugTypeCooperativeMatrixKHR,
       {&basic, &u32_or_specialized, &u32_or_specialized, &u32_or_specialized, &u32_or_specialized}},
  };
}

// Those that differ in OpenCL.DebugInfo.100.
std::vector<Row> opencl_rows() {
  return {
      {NonSemanticShaderDebugInfoDebugTypeArray, {&type, &fixed_length}, 1},
      {NonSemanticShaderDebugInfoDebugTypeMember,
       {&text, &generic_type, &source, nullptr, nullptr, &composite, &number, &number, nullptr, &number},
       0,
       2},
      {NonSemanticShaderDebugInfoDebugTypeInheritance, {&composite, &composite, &number, &number}},
      {NonSemanticShaderDebugInfoDebugFunction,
       {&text, &function_type, &source, nullptr, nullptr, &scope, &text, nullptr, nullptr, &code_or_none, &declaration},
       0,
       2},
      {NonSemanticShaderDebugInfoDebugValue, {&local, nullptr, &expression, &index_or_variable}, 1},
  };
}

bool is_length_variable(const Model& model, ExtendedResult variable) {
  const ExtendedResult held = model.extended_result(variable.id_argument(1));
  if (!held || !is_dwarf_like(held.set()) || held.number() != NonSemanticShaderDebugInfoDebugTypeBasic) return false;
  const std::optional<uint32_t> encoding =
      held.id_argument(2) ? unsigned_constant(model, held.id_argument(2)) : held.number_argument(2);
  const uint64_t bits = model.constant(held.id_argument(1)).bits().value_or(0);
  return encoding == static_cast<uint32_t>(NonSemanticShaderDebugInfoUnsigned) && (bits == 32 || bits == 64);
}

Kinds kinds_of_integer(const Model& model, Id id, Op op, const TypeInfo& integer) {
  if (!is_one_of(op, Op::Constant, Op::SpecConstant, Op::SpecConstantOp)) return 0;
  const bool is_u32 = integer.width == 32 && integer.scalar == scalar::unsigned_integers;
  const bool is_long_enough = integer.width == 32 || integer.width == 64;
  Kinds kinds = (is_u32 ? core::specializable_u32 : 0) | (is_long_enough ? core::length : 0);
  if (op != Op::Constant) return kinds;
  kinds |= core::integer | (is_u32 ? core::u32 : 0);
  const uint64_t value = model.constant(id).bits().value_or(1);
  if (value == 0) return kinds;
  return kinds | core::nonzero_integer | (is_long_enough ? core::fixed_length : 0) |
         (is_u32 && value <= 4 ? core::one_to_four : 0);
}

Kinds kinds_of_opcode(Defined definition) {
  switch (definition.op()) {
    case Op::String: return core::string;
    case Op::TypeVoid: return core::void_type;
    case Op::Function: return core::function;
    case Op::FunctionParameter: return core::parameter;
    case Op::Constant: return core::number | core::any_constant;
    default:
      return (definition.is(trait::variable) ? core::variable : 0) |
             (definition.is(trait::constant) ? core::any_constant : 0);
  }
}

}  // namespace

const Row* row_of(const ExtendedSet& set, uint32_t instruction) {
  static const std::vector<Row> shader = shader_rows();
  static const std::vector<Row> opencl = opencl_rows();
  const auto find = [&](const std::vector<Row>& rows) {
    const auto found = std::ranges::lower_bound(rows, instruction, {}, &Row::instruction);
    return found != rows.end() && found->instruction == instruction ? &*found : nullptr;
  };
  const Row* own = set.non_semantic ? nullptr : find(opencl);
  return own ? own : find(shader);
}

Kinds kinds_of(const Model& model, Id id) {
  const Defined definition = model.definition(id);
  if (definition.is(trait::extended)) {
    const ExtendedResult result = model.extended_result(id);
    if (!result || !result.set().known()) return ~Kinds{0};
    if (is_dwarf_like(result.set())) {
      const Kinds kinds = result_of(result.number());
      return (kinds & variables) != 0 && is_length_variable(model, result) ? kinds | length_variable : kinds;
    }
  }
  const Kinds kinds = kinds_of_opcode(definition);
  const Type of_value = model.type(definition.type_id());
  return of_value.is_integer()
             ? kinds | core::integer_value | kinds_of_integer(model, id, definition.op(), of_value.info())
             : kinds;
}

}  // namespace spvflow::debug_info
