#include "tests/support/growing.h"

#include <fmt/format.h>

#include <array>

namespace spvflow::testing {
namespace {

constexpr std::string_view compute_entry =
    "OpEntryPoint GLCompute %main \"main\" %index\nOpExecutionMode %main LocalSize 64 1 1\n";
constexpr std::string_view barrier = "OpControlBarrier %two %two %zero\n";
constexpr std::string_view binding = "OpDecorate %buffer DescriptorSet 1\nOpDecorate %buffer Binding 0\n";

// %index differs between invocations.
struct Parts {
  std::string entries{compute_entry};
  std::string decorations;
  std::string declarations;
  std::string functions;
  std::string main;
  std::string_view index_decorations = "OpDecorate %index BuiltIn LocalInvocationIndex\n";
};

std::string joined(const Parts& parts) {
  return fmt::format(R"(OpCapability Shader
OpMemoryModel Logical GLSL450
{}{}{}%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%fn = OpTypeFunction %void
%takes = OpTypeFunction %void %uint
%zero = OpConstant %uint 0
%two = OpConstant %uint 2
%half = OpConstant %float 0.5
%cond = OpSpecConstantTrue %bool
%input = OpTypePointer Input %uint
%local = OpTypePointer Function %uint
%element = OpTypePointer StorageBuffer %uint
%index = OpVariable %input Input
{}{}%main = OpFunction %void None %fn
%entry = OpLabel
{}OpReturn
OpFunctionEnd
)",
                     parts.entries, parts.index_decorations, parts.decorations, parts.declarations, parts.functions,
                     parts.main);
}

std::string function_pattern(std::string_view stem, std::string_view body) {
  return fmt::format("%{0}{{0}} = OpFunction %void None %fn\n%{0}_entry{{0}} = OpLabel\n{1}OpReturn\nOpFunctionEnd\n",
                     stem, body);
}

// %f0 leads to all of them.
std::string chained_functions(size_t count, const std::string& body) {
  return for_each_index(count, function_pattern("f", body + "%call{0} = OpFunctionCall %void %f{1}\n")) +
         fmt::format(fmt::runtime(function_pattern("f", body)), count);
}

std::string barrier_if_small(const std::string& value) {
  return fmt::format(R"(%small = OpULessThan %bool {} %two
OpSelectionMerge %after None
OpBranchConditional %small %then %after
%then = OpLabel
{}OpBranch %after
%after = OpLabel
)",
                     value, barrier);
}

std::string call_chain(size_t lines) {
  const size_t count = lines / 6;
  constexpr std::string_view opening =
      "%f{0} = OpFunction %void None %takes\n%p{0} = OpFunctionParameter %uint\n%b{0} = OpLabel\n";
  constexpr std::string_view closing = "OpReturn\nOpFunctionEnd\n";
  return joined(
      {.functions = for_each_index(
                        count, fmt::format("{}%c{{0}} = OpFunctionCall %void %f{{1}} %p{{0}}\n{}", opening, closing)) +
                    fmt::format(opening, count) + barrier_if_small(fmt::format("%p{}", count)) + std::string(closing),
       .main = "%own = OpLoad %uint %index\n%call = OpFunctionCall %void %f0 %own\n"});
}

std::string wrong_stage_in_a_chain(size_t lines) {
  return joined({.functions = chained_functions(lines / 6, "%d{0} = OpDPdx %float %half\n"),
                 .main = "%call = OpFunctionCall %void %f0\n"});
}

std::string wrong_stage_in_a_fan(size_t lines) {
  const size_t count = lines / 6;
  return joined({.functions = for_each_index(count, function_pattern("f", "%d{0} = OpDPdx %float %half\n")),
                 .main = for_each_index(count, "%call{0} = OpFunctionCall %void %f{0}\n")});
}

std::string entry_points(size_t lines) {
  const size_t count = lines / 14;
  return joined({.entries = for_each_index(count, "OpEntryPoint GLCompute %e{0} \"e{0}\" %index\n") +
                            std::string(compute_entry) +
                            for_each_index(count, "OpExecutionMode %e{0} LocalSize 64 1 1\n"),
                 .functions = chained_functions(count, "%v{0} = OpLoad %uint %index\n" + std::string(barrier)) +
                              for_each_index(count, function_pattern("e", "%into{0} = OpFunctionCall %void %f0\n"))});
}

std::string vertex_entry_points(size_t lines) {
  const size_t count = lines / 8;
  return joined({.entries = "OpEntryPoint Vertex %main \"main\"\n" +
                            for_each_index(count, "OpEntryPoint Vertex %e{0} \"e{0}\" %index %o{0}\n"),
                 .decorations = for_each_index(count, "OpDecorate %o{0} Location 0\n"),
                 .declarations = "%output = OpTypePointer Output %uint\n" +
                                 for_each_index(count, "%o{0} = OpVariable %output Output\n"),
                 .functions = for_each_index(count, function_pattern("e", "OpStore %o{0} %two\n")),
                 .index_decorations = "OpDecorate %index BuiltIn VertexIndex\n"});
}

std::string nested_structs(size_t depth) {
  return "%s0 = OpTypeStruct %uint\n" + for_each_index(depth, "%s{1} = OpTypeStruct %s{0}\n");
}

std::string buffer_of(const std::string& block) {
  return fmt::format("%buffer_type = OpTypePointer StorageBuffer {}\n%buffer = OpVariable %buffer_type StorageBuffer\n",
                     block);
}

std::string deep_buffer(size_t lines) {
  const size_t depth = lines / 2;
  return joined({.decorations = fmt::format("{}OpDecorate %s{} Block\n", binding, depth) +
                                for_each_index(depth + 1, "OpMemberDecorate %s{0} 0 Offset 0\n"),
                 .declarations = nested_structs(depth) + buffer_of(fmt::format("%s{}", depth))});
}

std::string deep_locals(size_t lines) {
  const size_t count = lines / 7;
  return joined({.declarations = nested_structs(count) + fmt::format("%deep = OpTypePointer Function %s{}\n", count),
                 .functions = chained_functions(count, "%v{0} = OpVariable %deep Function\n"),
                 .main = "%call = OpFunctionCall %void %f0\n" + std::string(barrier)});
}

std::string deep_arrays(size_t lines) {
  const size_t depth = std::max<size_t>(lines / 3, 40);
  return joined(
      {.declarations =
           "%one = OpConstant %uint 1\n%a0 = OpTypeArray %uint %one\n%k0 = OpConstantComposite %a0 %two\n" +
           for_each_index(depth, "%a{1} = OpTypeArray %a{0} %one\n%k{1} = OpConstantComposite %a{1} %k{0}\n") +
           fmt::format("%deep = OpTypePointer Function %a{}\n", depth),
       .main = for_each_index(depth / 2, "%v{0} = OpVariable %deep Function\n") +
               for_each_index(depth / 2, fmt::format("OpStore %v{{0}} %k{}\n", depth)) + std::string(barrier)});
}

// At a million lines, it is near spirv-val's limit of 16,383 members.
std::string wide_struct(size_t lines) {
  const size_t width = lines / 64 + 1;
  const size_t users = lines / 8;
  return joined(
      {.entries = fmt::format("OpEntryPoint GLCompute %main \"main\" {}\n{}", for_each_index(width, "%b{0} "),
                              "OpExecutionMode %main LocalSize 64 1 1\n"),
       .decorations = std::string(binding) + "OpDecorate %wide Block\n" +
                      for_each_index(width, R"(OpMemberDecorate %wide {0} Offset {2}
OpDecorate %b{0} DescriptorSet 0
OpDecorate %b{0} Binding {0}
)"),
       .declarations = fmt::format("%wide = OpTypeStruct{}\n", for_each_index(width, " %uint")) + buffer_of("%wide") +
                       for_each_index(width, "%b{0} = OpVariable %buffer_type StorageBuffer\n"),
       .functions = chained_functions(users, "%p{0} = OpAccessChain %element %b0 %zero\n%v{0} = OpLoad %wide %b0\n"),
       .main = for_each_index(width, "%m{0} = OpLoad %wide %b{0}\n") + "%call = OpFunctionCall %void %f0\n" +
               std::string(barrier)});
}

std::string value_chain(size_t lines) {
  return joined({.main = "%v0 = OpLoad %uint %index\n" +
                         for_each_index(lines, "%v{1} = OpBitwiseXor %uint %v{0} %two\n") +
                         barrier_if_small(fmt::format("%v{}", lines))});
}

std::string pointer_chain(size_t lines) {
  return joined({.main = "%p0 = OpVariable %local Function %two\n" +
                         for_each_index(lines / 2, "%p{1} = OpAccessChain %local %p{0}\n%v{0} = OpLoad %uint %p{1}\n") +
                         barrier_if_small("%v0")});
}

std::string constant_chain(size_t lines) {
  return joined({.declarations = "%k0 = OpSpecConstant %uint 1\n" +
                                 for_each_index(lines, "%k{1} = OpSpecConstantOp %uint IAdd %k{0} %two\n"),
                 .main = barrier_if_small(fmt::format("%k{}", lines))});
}

std::string variable_chain(size_t lines) {
  const size_t count = lines / 9;
  return joined({.main = for_each_index(count + 1, "%x{0} = OpVariable %local Function\n") +
                         "%own = OpLoad %uint %index\nOpStore %x0 %own\n" + for_each_index(count, R"(OpStore %x{1} %two
OpSelectionMerge %m{0} None
OpBranchConditional %cond %t{0} %m{0}
%t{0} = OpLabel
%v{0} = OpLoad %uint %x{0}
OpStore %x{1} %v{0}
OpBranch %m{0}
%m{0} = OpLabel
)") + fmt::format("%last = OpLoad %uint %x{}\n", count) +
                         barrier_if_small("%last")});
}

std::string divergent_derivatives(size_t lines) {
  return joined({.entries = "OpEntryPoint Fragment %main \"main\" %index %x\nOpExecutionMode %main OriginUpperLeft\n",
                 .decorations = "OpDecorate %x Location 1\n",
                 .declarations = "%varying = OpTypePointer Input %float\n%x = OpVariable %varying Input\n",
                 .main = "%own = OpLoad %float %x\n%v0 = OpConvertFToU %uint %own\nOpBranch %m0\n%m0 = OpLabel\n" +
                         for_each_index(lines / 9, R"(%c{0} = OpULessThan %bool %v{0} %two
OpSelectionMerge %m{1} None
OpBranchConditional %c{0} %t{0} %m{1}
%t{0} = OpLabel
%s{0} = OpFMul %float %own %own
%d{0} = OpDPdx %float %s{0}
OpBranch %m{1}
%m{1} = OpLabel
%v{1} = OpPhi %uint %v{0} %m{0} %two %t{0}
)"),
                 .index_decorations = "OpDecorate %index Location 0\nOpDecorate %index Flat\n"});
}

std::string pass_dump(size_t lines) {
  const std::string module = joined({.main = std::string(barrier)});
  return for_each_index(lines / 26, "; IR before pass p{0}\n; SPIR-V\n; Version: 1.5\n" + module);
}

std::string decorations(size_t lines) {
  const size_t count = lines / 8;
  return joined({.decorations = for_each_index(count, R"(OpDecorate %s{0} Block
OpMemberDecorate %s{0} 0 Offset 0
OpDecorate %b{0} DescriptorSet 0
OpDecorate %b{0} Binding {0}
OpDecorate %b{0} Restrict
)"),
                 .declarations = for_each_index(count, R"(%s{0} = OpTypeStruct %uint
%p{0} = OpTypePointer StorageBuffer %s{0}
%b{0} = OpVariable %p{0} StorageBuffer
)"),
                 .main = std::string(barrier)});
}

std::string decorated_and_used(size_t lines) {
  const size_t count = lines / 8;
  return joined({.decorations = for_each_index(count, "OpDecorateString %index UserSemantic \"s{0}\"\n"),
                 .functions = chained_functions(count, "%v{0} = OpLoad %uint %index\n" + std::string(barrier)),
                 .main = "%call = OpFunctionCall %void %f0\n"});
}

}  // namespace

std::span<const GrowingShape> growing_shapes() {
  static constexpr std::array<GrowingShape, 17> shapes = {{
      {"a chain of calls to a barrier", call_chain, "divergent-barrier"},
      {"a chain of calls, each in the wrong stage", wrong_stage_in_a_chain, "wrong-stage"},
      {"calls from one function, each in the wrong stage", wrong_stage_in_a_fan, "wrong-stage"},
      {"entry points that share a chain of calls", entry_points},
      {"entry points with outputs of their own", vertex_entry_points},
      {"nested structs in a buffer", deep_buffer},
      {"nested structs in each function", deep_locals},
      {"nested arrays and constants", deep_arrays, "left-unchecked"},
      {"a wide struct in many buffers", wide_struct},
      {"a chain of values", value_chain, "divergent-barrier"},
      {"a chain of pointers", pointer_chain},
      {"a chain of specialization constants", constant_chain},
      {"a chain of variables", variable_chain, "divergent-barrier"},
      {"a chain of phis, with a derivative at each", divergent_derivatives, "divergent-derivative"},
      {"a dump of many modules", pass_dump},
      {"decorations on many buffers", decorations},
      {"decorations on one variable", decorated_and_used},
  }};
  return shapes;
}

std::string for_each_index(size_t count, std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1, 4 * i);
  return text;
}

}  // namespace spvflow::testing
