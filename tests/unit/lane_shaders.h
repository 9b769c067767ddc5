#pragma once

// Shaders in which some values differ between invocations.

#include "tests/support/lanes.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {

struct Stage {
  std::string_view entry_point;
  std::string_view mode;
};
inline constexpr Stage compute_stage{"GLCompute", "LocalSize 64 1 1"};
inline constexpr Stage fragment_stage{"Fragment", "OriginUpperLeft"};

// `body` follows the first label of %main and may end in further functions. %lane differs, and %n does not.
inline std::string shader_with(Stage stage, std::string_view body) {
  return fmt::format(R"(; Version: 1.3
OpCapability Shader
OpCapability GroupNonUniformBallot
OpCapability GroupNonUniformArithmetic
OpCapability GroupNonUniformQuad
OpCapability GroupNonUniformShuffle
OpMemoryModel Logical GLSL450
OpEntryPoint {} %main "main" %own %ids %group %subgroup_id %flat %global
OpExecutionMode %main {}
OpDecorate %own BuiltIn SubgroupLocalInvocationId
OpDecorate %ids BuiltIn LocalInvocationId
OpDecorate %global BuiltIn GlobalInvocationId
OpDecorate %group BuiltIn WorkgroupId
OpDecorate %subgroup_id BuiltIn SubgroupId
OpDecorate %flat Flat
OpDecorate %promised Uniform
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpMemberDecorate %Buffer 1 Offset 4
OpMemberDecorate %Buffer 1 NonWritable
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 0
%float = OpTypeFloat 32
%int3 = OpTypeVector %int 3
%float2 = OpTypeVector %float 2
%float4 = OpTypeVector %float 4
%int2 = OpTypeVector %int 2
%Buffer = OpTypeStruct %int %int
%pair = OpTypeStruct %int %int
%image = OpTypeImage %float 2D 0 0 0 1 Unknown
%sampled = OpTypeSampledImage %image
%in = OpTypePointer Input %int
%in3 = OpTypePointer Input %int3
%local = OpTypePointer Function %int
%local_pair = OpTypePointer Function %pair
%private = OpTypePointer Private %int
%buffer_block = OpTypePointer StorageBuffer %Buffer
%buffer_int = OpTypePointer StorageBuffer %int
%resource = OpTypePointer UniformConstant %sampled
%fn = OpTypeFunction %void
%int_fn = OpTypeFunction %int %int
%pair_fn = OpTypeFunction %void %pair %local_pair
%true = OpConstantTrue %bool
%zero = OpConstant %int 0
%one = OpConstant %int 1
%two = OpConstant %int 2
%three = OpConstant %int 3
%six = OpConstant %int 6
%size = OpConstant %int 64
%row = OpTypeArray %int %two
%local_row = OpTypePointer Function %row
%make_fn = OpTypeFunction %pair %int
%half = OpConstant %float 0.5
%uv = OpConstantComposite %float2 %half %half
%offset = OpConstantComposite %int2 %one %one
%n = OpSpecConstant %int 4
%own = OpVariable %in Input
%ids = OpVariable %in3 Input
%group = OpVariable %in3 Input
%global = OpVariable %in3 Input
%subgroup_id = OpVariable %in Input
%flat = OpVariable %in Input
%g = OpVariable %private Private
%buffer = OpVariable %buffer_block StorageBuffer
%texture = OpVariable %resource UniformConstant
%main = OpFunction %void None %fn
%entry = OpLabel
%x = OpVariable %local Function
%both = OpVariable %local_pair Function
%cells = OpVariable %local_row Function
%lane = OpLoad %int %own
%promised = OpCopyObject %int %lane
%some = OpULessThan %bool %lane %two
%all = OpULessThan %bool %n %two
{}
OpFunctionEnd
)",
                     stage.entry_point, stage.mode, replaced(std::string(body), "; ", "\n"));
}

inline constexpr std::string_view identity_function =
    "; OpFunctionEnd; %same = OpFunction %int None %int_fn; %p = OpFunctionParameter %int; %start = OpLabel; OpReturnValue %p";

inline std::string if_then(std::string_view condition, std::string_view arm) {
  return fmt::format(
      "OpSelectionMerge %merge None; OpBranchConditional {} %then %merge; %then = OpLabel; {}; %merge = OpLabel; ",
      condition, arm);
}

// Counts %i up while it is below `bound`.
inline std::string loop_until(std::string_view bound, std::string_view body = "OpNop") {
  return fmt::format(
      "OpBranch %before; %before = OpLabel; OpBranch %loop; %loop = OpLabel; %i = OpPhi %int %zero %before %next %latch; "
      "%fixed = OpIAdd %int %n %one; %more = OpULessThan %bool %i {}; OpLoopMerge %done %latch None; OpBranchConditional %more %body %done; "
      "%body = OpLabel; {}; OpBranch %latch; %latch = OpLabel; %next = OpIAdd %int %i %one; OpBranch %loop; %done = OpLabel; ",
      bound, body);
}

// SPVFLOW_CASES and SPVFLOW_SEED make a longer or another run.
template <class Test>
void for_each_lane_module(size_t usual_count, Test test) {
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", usual_count); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Shape shape = seed % 3 == 2 ? Shape::Gotos : Shape::Structured;
    const std::string text = lane_module(random, shape);
    CAPTURE(text);
    test(random, text, shape);
  }
}

}  // namespace spvflow::testing
