#include "analysis/query/completion.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// `^` is the cursor. Each half takes the place of the comment of its name.
std::string first_suggestions(size_t count, const std::string& code, const std::string& declaration = "",
                              const std::string& fence = "") {
  const std::string text = fence + replaced(replaced(R"(OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
%file = OpString "a.comp"
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%pair = OpTypeStruct %float %int
%to_int = OpTypePointer Private %int
%to_float = OpTypePointer Private %float
%fn = OpTypeFunction %float %vec2 %int
%yes = OpConstantTrue %bool
%one = OpConstant %int 1
%half = OpConstant %float 0.5
%count = OpVariable %to_int Private
%sum = OpVariable %to_float Private
; declaration
%f = OpFunction %float None %fn
%place = OpFunctionParameter %vec2
%n = OpFunctionParameter %int
%entry = OpLabel
%x = OpLoad %float %sum
%test = OpSLessThan %bool %n %one
OpSelectionMerge %if_next None
OpBranchConditional %test %then %if_next
%then = OpLabel
%elsewhere = OpFNegate %float %x
OpBranch %if_next
%if_next = OpLabel
%i = OpLoad %int %count
; code
OpFunctionEnd
)",
                                                     "; declaration", declaration),
                                            "; code", code);
  const Document document(replaced(text, "^", ""), FileHint{fence.empty() ? "a.spvasm" : "a.md"});
  FlowCache flows(document);
  Reader reader(flows);
  std::vector<std::string> names;
  for (const Suggestion& one :
       complete_at(reader, document.from_file(static_cast<uint32_t>(text.find('^')))).suggestions)
    if (names.size() < count) names.push_back(one.text);
  return fmt::format("{}", fmt::join(names, " "));
}

void check_start(const std::string& code, const std::string& wanted, const std::string& declaration = "") {
  CAPTURE(code);
  CAPTURE(declaration);
  CHECK(first_suggestions(split(wanted, ' ').size(), code, declaration) == wanted);
}

}  // namespace

TEST_CASE("ids of the kind and type that the operand needs come first, nearest first") {
  check_start("%a = OpFAdd %float %^", "%x %half %place");
  check_start("%a = OpIAdd %int %n ^", "%i %n %one");
  check_start("%a = OpFOrdLessThan %bool %place %^", "%place %x %half");
  check_start("%a = OpConvertSToF %float %^", "%i %n %one");
  check_start("%a = OpLoad %float %^", "%sum %count");
  check_start("OpStore %^", "%count %sum");
  check_start("OpStore %sum %^", "%x %half");
  check_start("OpBranchConditional %^", "%test %yes");
  check_start("OpSwitch %^", "%i %n %one");
  check_start("OpReturnValue %^", "%x %half");
  check_start("%a = OpSelect %int %^", "%test %yes");
  check_start("%a = OpSelect %float %test %^", "%x %half");
  check_start("%a = OpFunctionCall %float %f %^", "%place");
  check_start("%a = OpFunctionCall %float %f %place %^", "%i %n %one");
  check_start("%a = OpCompositeConstruct %pair %x %^", "%i %n %one");
  check_start("%a = OpCompositeExtract %float %^", "%place");
  check_start("%a = OpAccessChain %to_int %^", "%count %sum");
  check_start("%a = OpExtInst %float %glsl Sin %^", "%x %half");
  check_start("OpMemoryBarrier %^", "%one");
  check_start("OpLine %^", "%file");
}

TEST_CASE("types and constants are ordered too") {
  check_start("%a = OpFMul %^", "%float %vec2");
  check_start("%a = OpIEqual %^", "%bool");
  check_start("%a = OpLoad %^ %sum", "%float");
  check_start("", "%to_int %to_float", "%a = OpVariable %^");
  check_start("", "%bool %int", "%a = OpTypeArray %^");
  check_start("", "%bool %int", "%a = OpTypeStruct %int %^");
  check_start("", "%one", "%a = OpTypeArray %int %^");
  check_start("", "%half", "%a = OpConstantComposite %vec2 %^");
  check_start("", "\"GLSL.std.450\"", "%a = OpExtInstImport ^");
}

TEST_CASE("what could not be an operand there is not offered") {
  CHECK(first_suggestions(99, "%a = OpFNegate %float %^") == "%x %half %place %i %test %n %yes %one %count %sum");
}

TEST_CASE("a phi is offered the predecessors that it lacks, and values that reach it from them") {
  CHECK(first_suggestions(9, "%a = OpPhi %float %x %^") == "%entry %then");
  CHECK(first_suggestions(9, "%a = OpPhi %float %elsewhere %^") == "%then %entry");
  CHECK(first_suggestions(9, "%a = OpPhi %float %x %entry %x %^") == "%then");
  check_start("%a = OpPhi %float %x %entry %^", "%elsewhere %x %half");
  check_start("%a = OpPhi %float %^ %entry", "%x %half");
}

TEST_CASE("a name that is still to be written is not swapped for one that resembles it") {
  CHECK(first_suggestions(9, "OpBranch %next^") == "%next %if_next");
  CHECK(first_suggestions(9, "OpBranch %other^").empty());
  CHECK(first_suggestions(9, "OpBranch %th^") == "%th %then");
  CHECK(first_suggestions(9, "OpBranch %th^", "", "```spirv\n") == "%th %then");
  check_start("OpSelectionMerge %end None\nOpBranchConditional %yes %^", "%end %then");
  CHECK(first_suggestions(9, "OpSelectionMerge %end None\nOpBranchConditional %yes %end %more\n%^") == "%end %more");
}

}  // namespace spvflow::testing
