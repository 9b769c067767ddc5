#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "classes.h"

// From the words of a JSON grammar to our classes, for the generator and for overlays alike.
namespace spvflow {

// `group` is the instruction's class, and `kinds` are those of its operands.
inline Traits traits_of(const std::string& name, const std::string& group, const std::set<std::string>& kinds) {
  using Names = std::set<std::string>;
  // The grammar does not say which instructions end a block.
  static const Names terminators = {"OpBranch",   "OpBranchConditional",     "OpSwitch",          "OpKill",
                                    "OpReturn",   "OpTerminateInvocation",   "OpReturnValue",     "OpUnreachable",
                                    "OpAbortKHR", "OpIgnoreIntersectionKHR", "OpTerminateRayKHR", "OpEmitMeshTasksEXT"};
  static const Names executable_classes = {
      "Arithmetic", "Bit",         "Relational_and_Logical", "Derivative", "Control-Flow", "Atomic",     "Primitive",
      "Barrier",    "Non-Uniform", "Device-Side_Enqueue",    "Group",      "Image",        "Conversion", "Composite",
      "Memory",     "Function"};
  static const Names shapers = {
      "OpLabel", "OpPhi", "OpLoopMerge", "OpSelectionMerge", "OpFunction", "OpFunctionParameter", "OpFunctionEnd"};
  const bool variable = name == "OpVariable" || name == "OpUntypedVariableKHR";
  const bool annotation = group == "Annotation" || name == "OpName" || name == "OpMemberName";
  const bool terminator = terminators.contains(name);
  const bool executes = executable_classes.contains(group);
  const std::map<Traits, bool> holding = {
      {trait::has_result, kinds.contains("IdResult")},
      {trait::has_type, kinds.contains("IdResultType")},
      {trait::terminator, terminator},
      {trait::merge, name == "OpLoopMerge" || name == "OpSelectionMerge"},
      {trait::calls, name == "OpFunctionCall"},
      {trait::may_name_function,
       name == "OpFunctionCall" || group == "Device-Side_Enqueue" || name.starts_with("OpCooperative") || !executes},
      {trait::control_flow, terminator || shapers.contains(name)},
      {trait::type, name.starts_with("OpType")},
      {trait::constant, group == "Constant-Creation"},
      {trait::setting, group == "Mode-Setting"},
      {trait::annotation, annotation},
      {trait::refers_forward, annotation || group == "Mode-Setting" || group == "Graph" ||
                                  name == "OpTypeForwardPointer" || name == "OpExtInstWithForwardRefsKHR" ||
                                  name == "OpConditionalExtensionINTEL"},
      {trait::needs_block, terminator || name == "OpNop" || (executes && !variable)},
      {trait::variable, variable},
      {trait::extended, kinds.contains("LiteralExtInstInteger")},
      {trait::line, name == "OpLine" || name == "OpNoLine"},
      {trait::combines_image, name == "OpSampledImage"},
      {trait::gathers, group == "Derivative" || name.ends_with("ImplicitLod") || name == "OpImageQueryLod" ||
                           name == "OpControlBarrier"},
      {trait::graph, group == "Graph"},
      {trait::computes,
       name != "OpSelect" && (group == "Arithmetic" || group == "Bit" || group == "Relational_and_Logical")},
      {trait::typed_literal, kinds.contains("LiteralContextDependentNumber") || name == "OpSwitch"}};
  Traits traits = trait::known;
  for (const auto& [one, holds] : holding) traits |= holds ? one : 0;
  return traits;
}

// Of the operand kind `name`, which the grammar puts in `group`.
inline std::optional<Category> category_of(const std::string& name, const std::string& group) {
  static const std::map<std::string, Category> known = {{"IdResultType", Category::ResultType},
                                                        {"LiteralString", Category::String},
                                                        {"LiteralFloat", Category::Float},
                                                        {"LiteralContextDependentNumber", Category::TypedNumber},
                                                        {"LiteralExtInstInteger", Category::ExtendedName},
                                                        {"LiteralSpecConstantOpInteger", Category::SpecOpcode},
                                                        {"Id", Category::Id},
                                                        {"Literal", Category::Integer},
                                                        {"Composite", Category::Id},
                                                        {"ValueEnum", Category::Value},
                                                        {"BitEnum", Category::Mask}};
  const auto found = known.find(known.contains(name) ? name : group);
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

// What an operand is called in messages.
inline std::string operand_name(const std::string& kind, std::string written) {
  std::erase(written, '\'');
  written = written.substr(0, written.find_first_of(",\n"));
  if (!written.empty()) return written;
  return kind == "IdResultType" ? "Result Type" : kind;
}

// What matches a file such as `extinst.glsl.std.450.grammar.json` to the name that imports it.
inline std::string set_letters_of_file(const std::string& file_name) {
  std::string letters = file_name.substr(0, file_name.rfind(".grammar")).substr(file_name.find('.'));
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  return letters;
}

}  // namespace spvflow
