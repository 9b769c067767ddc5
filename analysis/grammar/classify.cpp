#include "analysis/grammar/classify.h"

#include <algorithm>

// The grammar files give each instruction only a class. The rest is here, from the specification's prose.
namespace spvflow {
namespace {

using enum spv::Op;

constexpr std::array terminators = {OpBranch,   OpBranchConditional,     OpSwitch,          OpKill,
                                    OpReturn,   OpTerminateInvocation,   OpReturnValue,     OpUnreachable,
                                    OpAbortKHR, OpIgnoreIntersectionKHR, OpTerminateRayKHR, OpEmitMeshTasksEXT};

constexpr std::array block_shapers = {OpLabel,    OpPhi,         OpLoopMerge,        OpSelectionMerge,
                                      OpFunction, OpFunctionEnd, OpFunctionParameter};

// clang-format off
constexpr std::array specializable = {
    OpAccessChain, OpInBoundsAccessChain, OpPtrAccessChain, OpInBoundsPtrAccessChain, OpUntypedAccessChainKHR,
    OpUntypedInBoundsAccessChainKHR, OpUntypedPtrAccessChainKHR, OpUntypedInBoundsPtrAccessChainKHR, OpVectorShuffle,
    OpCompositeExtract, OpCompositeInsert, OpConvertFToU, OpConvertFToS, OpConvertSToF, OpConvertUToF, OpUConvert,
    OpSConvert, OpFConvert, OpQuantizeToF16, OpConvertPtrToU, OpConvertUToPtr, OpPtrCastToGeneric, OpGenericCastToPtr,
    OpBitcast, OpSNegate, OpFNegate, OpIAdd, OpFAdd, OpISub, OpFSub, OpIMul, OpFMul, OpUDiv, OpSDiv, OpFDiv, OpUMod,
    OpSRem, OpSMod, OpFRem, OpFMod, OpLogicalEqual, OpLogicalNotEqual, OpLogicalOr, OpLogicalAnd, OpLogicalNot, OpSelect,
    OpIEqual, OpINotEqual, OpUGreaterThan, OpSGreaterThan, OpUGreaterThanEqual, OpSGreaterThanEqual, OpULessThan,
    OpSLessThan, OpULessThanEqual, OpSLessThanEqual, OpShiftRightLogical, OpShiftRightArithmetic, OpShiftLeftLogical,
    OpBitwiseOr, OpBitwiseXor, OpBitwiseAnd, OpNot, OpCooperativeMatrixLengthKHR, OpCooperativeMatrixLengthNV};
// clang-format on

constexpr std::array<std::string_view, 16> executable_classes = {
    "Arithmetic", "Bit",         "Relational_and_Logical", "Derivative", "Control-Flow", "Atomic",     "Primitive",
    "Barrier",    "Non-Uniform", "Device-Side_Enqueue",    "Group",      "Image",        "Conversion", "Composite",
    "Memory",     "Function"};

}  // namespace

Traits traits_of(const GrammarFile::Item& instruction, const Entry& entry) {
  const auto op = static_cast<spv::Op>(instruction.number);
  const std::string_view name = entry.name;
  const std::string_view group = instruction.group;
  const auto is_in = [&](const auto& list) { return std::ranges::count(list, op) > 0; };
  const auto takes = [&](std::string_view kind) {
    return std::ranges::count(instruction.operands, kind, &GrammarFile::Parameter::kind) > 0;
  };
  const bool variable = op == OpVariable || op == OpUntypedVariableKHR;
  const bool annotation = group == "Annotation" || op == OpName || op == OpMemberName;
  const bool terminator = is_in(terminators);
  const bool executes = std::ranges::count(executable_classes, group) > 0;
  const bool is_type = name.starts_with("OpType");
  const bool is_line = op == OpLine || op == OpNoLine;
  const bool has_typed_literal = op == OpConstant || op == OpSpecConstant || op == OpSwitch;
  // A name or a decoration makes no use of a function, unless it exports it.
  const bool may_name_function = op == OpFunctionCall || op == OpDecorate || op == OpGroupDecorate ||
                                 group == "Device-Side_Enqueue" || name.starts_with("OpCooperative") ||
                                 !(executes || annotation || is_type || is_line || has_typed_literal);
  const std::initializer_list<std::pair<Traits, bool>> all = {
      {trait::has_result, takes("IdResult")},
      {trait::has_type, takes("IdResultType")},
      {trait::result_written, takes("IdResult")},
      {trait::result_is_first, takes("IdResult") && !takes("IdResultType")},
      {trait::terminator, terminator},
      {trait::merge, op == OpLoopMerge || op == OpSelectionMerge},
      {trait::calls, op == OpFunctionCall},
      {trait::may_name_function, may_name_function},
      {trait::control_flow, terminator || is_in(block_shapers)},
      {trait::type, is_type},
      {trait::constant, group == "Constant-Creation"},
      {trait::setting, group == "Mode-Setting"},
      {trait::annotation, annotation},
      {trait::refers_forward, annotation || group == "Mode-Setting" || group == "Graph" || op == OpTypeForwardPointer ||
                                  op == OpExtInstWithForwardRefsKHR || op == OpConditionalExtensionINTEL},
      {trait::needs_block, terminator || op == OpNop || (executes && !variable)},
      {trait::variable, variable},
      {trait::extended, op == OpExtInst || op == OpExtInstWithForwardRefsKHR},
      {trait::line, is_line},
      {trait::combines_image, op == OpSampledImage},
      {trait::convergent,
       group == "Derivative" || name.ends_with("ImplicitLod") || op == OpImageQueryLod || op == OpControlBarrier},
      {trait::graph, group == "Graph"},
      {trait::computes,
       op != OpSelect && (group == "Arithmetic" || group == "Bit" || group == "Relational_and_Logical")},
      {trait::typed_literal, has_typed_literal},
      {trait::specializable, is_in(specializable)},
      {trait::vendor_tagged, has_vendor_tag(name)},
      {trait::needs_enabling, entry.availability.needs_enabling()}};
  Traits traits = trait::known;
  for (const auto& [one, holds] : all) traits |= holds ? one : 0;
  return traits;
}

}  // namespace spvflow
