// A check that reaches a bound on its work says so, and what takes linear time has no bound.

#include "tests/support/growing.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

std::string function_of(std::string_view name, std::string_view body) {
  return fmt::format("%{0} = OpFunction %void None %fn\n%{0}_entry = OpLabel\n{1}OpReturn\nOpFunctionEnd\n", name,
                     body);
}

std::string vulkan_module(std::string_view header, std::string_view declarations, std::string_view functions) {
  return fmt::format(R"(; With --target-env vulkan1.1
OpCapability Shader
OpMemoryModel Logical GLSL450
{}%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%two = OpConstant %uint 2
%cond = OpSpecConstantTrue %bool
%input = OpTypePointer Input %uint
%local = OpTypePointer Function %uint
%private = OpTypePointer Private %uint
{}{})",
                     header, declarations, functions);
}

std::string vulkan_main(const std::string& decorations, std::string_view declarations, std::string_view body) {
  return vulkan_module("OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\n" + decorations,
                       declarations, function_of("main", body));
}

// `count` entry points call %shared, and then comes %last, which calls %helper.
std::string many_entry_points(size_t count, std::string_view declarations, const std::string& functions) {
  return vulkan_module(for_each_index(count, "OpEntryPoint Vertex %e{0} \"e{0}\"\n") +
                           "OpEntryPoint Vertex %last \"last\"\nOpDecorate %index BuiltIn VertexIndex\n",
                       "%index = OpVariable %input Input\n" + std::string(declarations),
                       functions +
                           for_each_index(count, function_of("e{0}", "%c{0} = OpFunctionCall %void %shared\n")) +
                           function_of("last", "%call = OpFunctionCall %void %helper\n"));
}

}  // namespace

TEST_CASE("the last of many entry points that share many functions is checked") {
  constexpr size_t count = 1200;
  const std::string shared = for_each_index(count, function_of("f{0}", "")) +
                             function_of("shared", for_each_index(count, "%r{0} = OpFunctionCall %void %f{0}\n"));
  const auto found = [&](std::string_view helper) {
    return rules_in(many_entry_points(count, "", shared + function_of("helper", helper)), Severity::Warning);
  };
  CHECK(found("") == "");
  CHECK(found("%own = OpLoad %uint %index\n") == "interface-mismatch");
  CHECK(found("OpControlBarrier %two %two %zero\n") == "wrong-stage");
  CHECK(found("%again = OpFunctionCall %void %helper\n") == "vulkan-recursion");
}

TEST_CASE("entry points that reach too many variables are reported as unchecked") {
  constexpr size_t count = 1500;
  const std::string text =
      "; Version: 1.3\n" + many_entry_points(count, for_each_index(count, "%g{0} = OpVariable %private Private\n"),
                                             function_of("shared", for_each_index(count, "OpStore %g{0} %two\n")) +
                                                 function_of("helper", "OpControlBarrier %two %two %zero\n"));
  CHECK(rules_in(text, Severity::Warning) == "left-unchecked wrong-stage");
}

TEST_CASE("a long decoration group hands on its last decoration too") {
  const std::string text = vulkan_main(
      "OpDecorate %group DescriptorSet 0\nOpDecorate %group Binding 0\n" +
          for_each_index(100, "OpDecorate %group RelaxedPrecision\n") +
          "%group = OpDecorationGroup\nOpGroupDecorate %group %sampler\n",
      "%s = OpTypeSampler\n%p = OpTypePointer UniformConstant %s\n%sampler = OpVariable %p UniformConstant\n", "");
  CHECK(rules_in(text).find("vulkan-resource") == std::string::npos);
  CHECK(rules_in(replaced(text, "OpDecorate %group Binding 0\n", "")) == Containing{"vulkan-resource"});
}

TEST_CASE("an array of too many dimensions is reported as unchecked") {
  const auto found = [](size_t dimensions) {
    return rules_in(
        vulkan_main(
            "", "%a0 = OpTypeArray %uint %two\n" + for_each_index(dimensions - 1, "%a{1} = OpTypeArray %a{0} %two\n"),
            ""),
        Severity::Warning);
  };
  CHECK(found(32) == "");
  CHECK(found(33) == "left-unchecked");
}

TEST_CASE("a store through too many access chains is reported as unchecked") {
  const auto found = [](size_t chains, std::string_view stored) {
    return rules_in(
        vulkan_main("OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\nOpDecorate %u DescriptorSet 0\n"
                    "OpDecorate %u Binding 0\n",
                    "%block = OpTypeStruct %uint\n%whole = OpTypePointer Uniform %block\n"
                    "%part = OpTypePointer Uniform %uint\n%u = OpVariable %whole Uniform\n",
                    "%p0 = OpAccessChain %part %u %zero\n" +
                        for_each_index(chains - 1, "%p{1} = OpAccessChain %part %p{0}\n") +
                        fmt::format("OpStore %p{} {}\n", chains - 1, stored)),
        Severity::Warning);
  };
  CHECK(found(256, "%two") == "bad-storage-class");
  CHECK(found(257, "%two") == "left-unchecked");
  CHECK(found(257, "%cond") == "type-mismatch");
}

TEST_CASE("a lint that stops early gives a hint") {
  constexpr size_t count = 500;
  const std::string variables = for_each_index(count, "%x{0} = OpVariable %local Function\n");
  const std::string stores = for_each_index(count, "OpStore %x{0} %two\n");
  const std::string loads = for_each_index(count, "%v{0} = OpLoad %uint %x{0}\n");
  const std::string opening = "OpSelectionMerge %m{0} None\nOpBranchConditional %cond %t{0} %m{0}\n%t{0} = OpLabel\n";
  const std::string closing = "OpBranch %m{0}\n%m{0} = OpLabel\n";

  const std::string far_from_stores =
      variables + "OpSelectionMerge %both None\nOpBranchConditional %cond %one %other\n%one = OpLabel\n" + stores +
      "OpBranch %both\n%other = OpLabel\n" + stores + "OpBranch %both\n%both = OpLabel\n" +
      for_each_index(count, opening + closing) + loads;
  CHECK(findings_in(vulkan_main("", "", far_from_stores)) == Containing{"not checked for uninitialized reads"});

  std::string deep_stores = variables + for_each_index(count, opening) + stores + "OpControlBarrier %two %two %zero\n";
  for (size_t depth = count; depth-- > 0;) deep_stores += fmt::format(fmt::runtime(closing), depth);
  CHECK(findings_in(vulkan_main("", "", deep_stores + loads)) ==
        Containing{"hint[left-unchecked] %main is not checked for divergent barriers"});
}

TEST_CASE("a template with too many holes to try gives a hint") {
  const auto found = [](size_t holes) {
    return findings_in(vulkan_main("", "",
                                   for_each_index(holes, "${{code}}\nOpNop\nOpBranch %b{0}\n%b{0} = OpLabel\n") +
                                       "OpSwitch %zero %one 0 %other\n%one = OpLabel\nOpReturn\n"
                                       "%other = OpLabel\n"));
  };
  CHECK(found(2).find("left-unchecked") == std::string::npos);
  CHECK(found(100) == Containing{"hint[left-unchecked] the constructs of %main"});
}

}  // namespace spvflow::testing
