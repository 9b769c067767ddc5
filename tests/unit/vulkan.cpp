// Mistakes beyond control flow, each beside its near miss, with the real spirv-val as the judge of both.

#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// The parts of a small shader. In any of them, `<wrong|right>` stands for the mistake and its near miss.
struct Mistake {
  std::string_view rule;
  std::string_view words;  // of the message
  std::string_view code;
  std::string_view declarations;
  std::string_view decorations;
  std::string_view entry = "GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1";
};

constexpr std::string_view compute_with_v = "GLCompute %main \"main\" %v\nOpExecutionMode %main LocalSize 1 1 1";
constexpr std::string_view fragment = "Fragment %main \"main\"\nOpExecutionMode %main OriginUpperLeft";
constexpr std::string_view fragment_with_v = "Fragment %main \"main\" %v\nOpExecutionMode %main OriginUpperLeft";
constexpr std::string_view vertex_with_v = "Vertex %main \"main\" %v";
constexpr std::string_view vertex_with_both = "Vertex %main \"main\" %v %w";
constexpr std::string_view bound_block =
    "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset 0\nOpDecorate %v Binding 0\nOpDecorate %v DescriptorSet 0";

constexpr std::string_view small_buffer =
    "%S = OpTypeStruct %u\n%p = OpTypePointer Uniform %S\n%v = OpVariable %p Uniform";
constexpr std::string_view two_samplers =
    "%s = OpTypeSampler\n%p = OpTypePointer UniformConstant %s\n%v = OpVariable %p UniformConstant\n%w = OpVariable %p UniformConstant";
constexpr std::string_view three_members =
    "%S = OpTypeStruct %u %u %u\n%p = OpTypePointer PushConstant %S\n%v = OpVariable %p PushConstant";

// Those whose fix gives just the near miss.
const std::vector<Mistake> mendable_mistakes = {
    {"bad-decoration", "Block is for a struct", "", small_buffer,
     "OpDecorate <%v|%S> Block\nOpMemberDecorate %S 0 Offset 0\nOpDecorate %v Binding 0\nOpDecorate %v DescriptorSet 0"},
    {"bad-decoration", "Binding is for a variable", "", two_samplers,
     "OpDecorate %v DescriptorSet 0\nOpDecorate %v Binding 0\nOpDecorate %w DescriptorSet 0\nOpDecorate <%p|%w> Binding 1"},
    {"bad-decoration", "Location is for a variable", "", "%p = OpTypePointer Input %f\n%v = OpVariable %p Input",
     "OpDecorate <%p|%v> Location 0", vertex_with_v},
    {"bad-decoration", "already decorated with Offset", "", three_members,
     "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset 0\nOpMemberDecorate %S <0|1> Offset 4\nOpMemberDecorate %S 2 Offset 8"},
    {"bad-decoration", "already decorated with Offset", "", three_members,
     "OpDecorate %S Block\nOpMemberDecorate %S <1|0> Offset 0\nOpMemberDecorate %S 1 Offset 4\nOpMemberDecorate %S 2 Offset 8"},
    {"bad-decoration", "no member 3", "", three_members,
     "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset 0\nOpMemberDecorate %S 1 Offset 4\nOpMemberDecorate %S <3|2> Offset 8"},
    {"wrong-kind-of-id", "specialization constant", "",
     "%k = OpSpecConstant %f 1\n%both = <OpConstantComposite|OpSpecConstantComposite> %f2 %k %k"},
    {"type-mismatch", "the result type of %same",
     "%r = OpFunctionCall %u %same %c1\nOpReturn\nOpFunctionEnd\n%same = OpFunction <%void|%u> None %g\n"
     "%a = OpFunctionParameter %u\n%start = OpLabel\nOpReturnValue %a\nOpFunctionEnd\n"
     "%last = OpFunction %void None %fn\n%only = OpLabel",
     "%g = OpTypeFunction %u %u"},
    {"type-mismatch", "but its type %fn returns",
     "%r = OpFunctionCall %u %same %c1\nOpReturn\nOpFunctionEnd\n%same = OpFunction %u None <%fn|%g>\n"
     "%a = OpFunctionParameter %u\n%start = OpLabel\nOpReturnValue %a\nOpFunctionEnd\n"
     "%last = OpFunction %void None %fn\n%only = OpLabel",
     "%g = OpTypeFunction %u %u"},
    {"type-mismatch", "parameter 1 of",
     "%r = OpFunctionCall %void %take %c1\nOpReturn\nOpFunctionEnd\n%take = OpFunction %void None <%h|%g>\n"
     "%a = OpFunctionParameter %u\n%start = OpLabel\n%x = OpUDiv %u %a %a",
     "%g = OpTypeFunction %void %u\n%h = OpTypeFunction %void %f"},
    {"type-mismatch", "the pointee of %v", "%x = OpLoad %f2 %v\n%y = OpFNegate %f2 %x",
     "%p = OpTypePointer Input %f2\n%q = OpTypePointer Input %i\n%v = OpVariable <%q|%p> Input",
     "OpDecorate %v Location 0", fragment_with_v},
    {"type-mismatch", "SMax needs", "%z = OpUndef %f\n%x = OpExtInst %f %glsl <SMax|FMax> %z %z"},
    {"type-mismatch", "FClamp needs", "%x = OpExtInst %u %glsl <FClamp|UClamp> %c1 %c0 %c2"},
    {"type-mismatch", "OpFMul needs", "%y = OpUndef %f4\n%z = OpUndef %f\n%x = <OpFMul|OpVectorTimesScalar> %f4 %y %z"},
    {"type-mismatch", "", "%y = OpUndef %f4\n%z = OpUndef %M\n%x = <OpFMul|OpMatrixTimesVector> %f4 %z %y",
     "%M = OpTypeMatrix %f4 4"}};

const std::vector<Mistake> mistakes = {
    {"type-mismatch", "%sum is given the type %i (32-bit signed integer), but is used only as %u",
     "%v = OpVariable %p Function\n%sum = OpIAdd <%i|%u> %c1 %c1\nOpStore %v %sum\nOpStore %v %sum",
     "%p = OpTypePointer Function %u"},
    {"bad-decoration", "already decorated with Block", "", small_buffer,
     "OpDecorate %S Block\n<OpDecorate %S Block|>\nOpMemberDecorate %S 0 Offset 0\nOpDecorate %v Binding 0\nOpDecorate %v DescriptorSet 0"},
    {"bad-decoration", "already decorated with RelaxedPrecision", "%x = OpIAdd %u %c1 %c1", "",
     "OpDecorate %x RelaxedPrecision\n<OpDecorate %x RelaxedPrecision|>"},
    {"vulkan-resource", "needs a Binding", "", two_samplers,
     "OpDecorate %v DescriptorSet 0\nOpDecorate %v Binding 0\nOpDecorate %w DescriptorSet 0\n<|OpDecorate %w Binding 1>"},
    {"bad-decoration", "already decorated with Binding", "", two_samplers,
     "OpDecorate %v DescriptorSet 0\nOpDecorate %v Binding 0\nOpDecorate %w DescriptorSet 0\nOpDecorate <%v|%w> Binding 1"},
    {"bad-execution-mode", "already has the execution mode LocalSize", "", "",
     "<OpExecutionMode %main LocalSize 2 1 1|>"},
    {"bad-execution-mode", "at least one invocation", "",
     "%u3 = OpTypeVector %u 3\n%size = OpConstantComposite %u3 %c1 %c1 %c1",
     "<|OpDecorate %size BuiltIn WorkgroupSize>", "GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 0 1"},
    {"vulkan-location", "already has", "",
     "%A = OpTypeArray %f2 %c3\n%S = OpTypeStruct %A %f\n%p = OpTypePointer Output %S\n%v = OpVariable %p Output",
     "OpDecorate %S Block\nOpMemberDecorate %S 0 Location 0\nOpMemberDecorate %S 1 Location <1|3>", vertex_with_v},
    {"type-mismatch", "10824", "%z = OpUndef <%l|%u>\n%x = OpBitCount %u %z"},
    {"type-mismatch", "16- or 32-bit floats", "%z = OpUndef %d\n%x = OpExtInst %d %glsl <Sin|Sqrt> %z"},
    {"type-mismatch", "32-bit floats", "%z = OpUndef %d\n%x = <OpDPdx|OpFNegate> %d %z", "", "", fragment},
    {"index-out-of-range", "negative", "%v = OpVariable %p Function\n%x = OpAccessChain %q %v %k",
     "%k = OpConstant %i <-1|1>\n%p = OpTypePointer Function %f4\n%q = OpTypePointer Function %f"},
    {"bad-storage-class", "06925", "%x = OpAccessChain %q %v %c0\n<OpStore %x %c1|%y = OpLoad %u %x>",
     "%S = OpTypeStruct %u\n%p = OpTypePointer Uniform %S\n%q = OpTypePointer Uniform %u\n%v = OpVariable %p Uniform",
     bound_block, compute_with_v},
    {"bad-storage-class", "no atomics", "%x = OpAtomicIAdd %u %v %c1 %c0 %c1",
     "%p = OpTypePointer <Private|Workgroup> %u\n%v = OpVariable %p <Private|Workgroup>", "", compute_with_v},
    {"bad-storage-class", "07290", "", "%p = OpTypePointer Output <%b|%u>\n%v = OpVariable %p Output",
     "OpDecorate %v Location 0", vertex_with_v},
    {"bad-pointer-use", "whole variable",
     "%v = OpVariable %p Function\n%w = OpVariable %q Function\n%x = OpAccessChain %q %v %c0\n%r = OpFunctionCall %void %take <%x|%w>\n"
     "OpReturn\nOpFunctionEnd\n%take = OpFunction %void None %g\n%given = OpFunctionParameter %q\n%start = OpLabel",
     "%p = OpTypePointer Function %f4\n%q = OpTypePointer Function %f\n%g = OpTypeFunction %void %q"},
    {"bad-type-declaration", "04965", "", "%I = OpTypeImage %f 2D 0 0 0 2 <R32ui|R32f>"},
    {"bad-type-declaration", "04656", "", "%I = OpTypeImage <%d|%f> 2D 0 0 0 1 Unknown"},
    {"bad-image-use", "StorageImageReadWithoutFormat", "%m = OpUndef %I\n%x = OpImageRead %f4 %m %c0",
     "%I = OpTypeImage %f 1D 0 0 0 2 <Unknown|R32f>"},
    {"missing-capability", "ImageBuffer", "%m = OpUndef %I\n%x = OpImageRead %f4 %m %c0",
     "%I = OpTypeImage %f <Buffer|1D> 0 0 0 2 R32f"},
    {"type-mismatch", "as its Coordinate",
     "%m = OpUndef %I\n%a = OpUndef %f\n%x = <OpImageFetch|OpImageRead> %f4 %m %a",
     "%I = OpTypeImage %f 1D 0 0 0 <1|2> R32f"},
    {"type-mismatch", "as its Coordinate",
     "%m = OpUndef %I\n%a = OpUndef <%I|%f>\n%t = OpUndef %f4\nOpImageWrite %m %a %t",
     "%I = OpTypeImage %f 1D 0 0 0 2 R32f"},
    {"type-mismatch", "04780", "%m = OpUndef %I\n%x = OpImageRead <%f|%f4> %m %c0",
     "%I = OpTypeImage %f 1D 0 0 0 2 R32f"},
    {"bad-image-use", "use OpImageQuerySizeLod",
     "%m = OpUndef %I\n%x = <OpImageQuerySize %u %m|OpImageQuerySizeLod %u %m %c0>",
     "%I = OpTypeImage %f 1D 0 0 0 1 Unknown"},
    {"bad-image-use", "must be a constant",
     "%m = OpUndef %I\n%o = OpIAdd %u %c1 %c1\n%x = OpImageFetch %f4 %m %c0 ConstOffset <%o|%c1>",
     "%I = OpTypeImage %f 1D 0 0 0 1 Unknown"},
    {"bad-decoration", "must be one too", "", "%S = OpTypeStruct %f4 <%f|>", "OpMemberDecorate %S 0 BuiltIn Position"},
    {"vulkan-built-in", "04216", "%z = OpUndef %f\nOpStore %v %z",
     "%p = OpTypePointer Output %f\n%v = OpVariable %p Output",
     "<|OpExecutionMode %main DepthReplacing>\nOpDecorate %v BuiltIn FragDepth", fragment_with_v},
    {"vulkan-built-in", "04360", "%z = OpLoad %f2 %v", "%p = OpTypePointer Input %f2\n%v = OpVariable %p Input",
     "OpDecorate %v <BuiltIn SamplePosition|Location 0>", vertex_with_v},
    {"vulkan-built-in", "04399", "", "%p = OpTypePointer <Output|Input> %u\n%v = OpVariable %p <Output|Input>",
     "OpDecorate %v BuiltIn VertexIndex", vertex_with_v},
    {"vulkan-built-in", "04915", "", "%p = OpTypePointer Output %f4\n%v = OpVariable %p Output",
     "OpDecorate %v BuiltIn Position\n<OpDecorate %v Location 0|>", vertex_with_v},
    {"vulkan-built-in", "09659", "",
     "%p = OpTypePointer Output %f4\n%v = OpVariable %p Output\n%w = OpVariable %p Output",
     "OpDecorate %v BuiltIn Position\nOpDecorate %w <BuiltIn Position|Location 0>", vertex_with_both},
    {"vulkan-decoration", "10684", "%v = OpVariable %p Function",
     "%A = OpTypeArray %u %c2\n%S = OpTypeStruct %A\n%p = OpTypePointer Function %S", "<OpDecorate %A ArrayStride 4|>"},
    {"vulkan-decoration", "04921", "", "%p = OpTypePointer Output %f2\n%v = OpVariable %p Output",
     "OpDecorate %v Location 0\nOpDecorate %v Component <3|2>", vertex_with_v},
    {"vulkan-decoration", "06202", "", "%p = OpTypePointer Input %u\n%v = OpVariable %p Input",
     "OpDecorate %v Location 0\n<OpDecorate %v Flat|>", vertex_with_v},
    {"vulkan-location", "takes location 2", "",
     "%T = OpTypeStruct %f %f\n%S = OpTypeStruct %f4 %T\n%p = OpTypePointer Output %S\n%q = OpTypePointer Output %f\n%v = OpVariable %p Output\n%w = OpVariable %q Output",
     "OpDecorate %v Location 0\nOpDecorate %w Location <2|3>", vertex_with_both},
    {"vulkan-resource", "06674", "%x = OpLoad %S %v\n<%y = OpLoad %S %w|>",
     "%S = OpTypeStruct %u\n%p = OpTypePointer PushConstant %S\n%v = OpVariable %p PushConstant\n%w = OpVariable %p PushConstant",
     "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset 0", "Vertex %main \"main\" %v <%w|>"},
    {"vulkan-resource", "RuntimeDescriptorArray", "",
     "%T = OpTypeSampler\n%A = <OpTypeRuntimeArray %T|OpTypeArray %T %c2>\n%p = OpTypePointer UniformConstant %A\n%v = OpVariable %p UniformConstant",
     "OpDecorate %v Binding 0\nOpDecorate %v DescriptorSet 0"},
    {"vulkan-unsupported", "04734", "",
     "%k = OpConstantNull %u\n%p = OpTypePointer Workgroup %u\n%v = OpVariable %p Workgroup <%c0|%k>"},
    {"vulkan-block-layout", "cannot start at byte 2", "%z = OpUndef %l\n%x = OpConvertUToPtr %p %z",
     "%S = OpTypeStruct %u\n%p = OpTypePointer PhysicalStorageBuffer %S", "OpMemberDecorate %S 0 Offset <2|4>"},
};

enum class Side : uint8_t { Wrong, Right };

std::string shader_of(const Mistake& mistake, Side side) {
  const bool has_addresses = mistake.declarations.find("PhysicalStorageBuffer") != std::string_view::npos;
  std::string text = "; With --target-env vulkan1.2\n";
  for (const std::string& name :
       split("Shader Int64 Float64 Image1D ImageQuery GroupNonUniform SampleRateShading PhysicalStorageBufferAddresses",
             ' '))
    text += "OpCapability " + name + "\n";
  if (mistake.decorations.find("AMD") != std::string_view::npos)
    text += "OpExtension \"SPV_AMD_shader_explicit_vertex_parameter\"\n";
  text += fmt::format(
      "%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel {} GLSL450\nOpEntryPoint {}\n{}\n"
      "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%b = OpTypeBool\n%i = OpTypeInt 32 1\n%u = OpTypeInt 32 0\n"
      "%l = OpTypeInt 64 0\n%f = OpTypeFloat 32\n%d = OpTypeFloat 64\n%f2 = OpTypeVector %f 2\n%f4 = OpTypeVector %f 4\n"
      "%c0 = OpConstant %u 0\n%c1 = OpConstant %u 1\n%c2 = OpConstant %u 2\n%c3 = OpConstant %u 3\n{}\n"
      "%main = OpFunction %void None %fn\n%entry = OpLabel\n{}\nOpReturn\nOpFunctionEnd\n",
      has_addresses ? "PhysicalStorageBuffer64" : "Logical", mistake.entry, mistake.decorations, mistake.declarations,
      mistake.code);
  for (size_t open = 0; (open = text.find('<')) != std::string::npos;) {
    const size_t bar = text.find('|', open);
    const size_t close = text.find('>', bar);
    text.replace(open, close + 1 - open,
                 side == Side::Wrong ? text.substr(open + 1, bar - open - 1) : text.substr(bar + 1, close - bar - 1));
  }
  return text;
}

}  // namespace

TEST_CASE("each mistake is one error, and its near miss none, as spirv-val agrees") {
  require_current_tools();
  for (const Mistake& mistake : mistakes) {
    const std::string wrong = shader_of(mistake, Side::Wrong);
    const std::string right = shader_of(mistake, Side::Right);
    INFO(mistake.words, "\n", findings_in(wrong));
    CHECK(rules_in(wrong) == mistake.rule);
    CHECK(findings_in(wrong) == Containing{std::string(mistake.words)});
    CHECK(complaint_of_tools(wrong).starts_with("spirv-val"));
    CHECK(rules_in(right) == "");
    CHECK(complaint_of_tools(right) == "");
  }
}

TEST_CASE("a slip with several symptoms is one error, whose fix undoes it") {
  require_current_tools();
  for (const Mistake& mistake : mendable_mistakes) {
    const std::string wrong = shader_of(mistake, Side::Wrong);
    const std::string right = shader_of(mistake, Side::Right);
    INFO(mistake.words, "\n", findings_in(wrong));
    CHECK(rules_in(wrong) == mistake.rule);
    CHECK(findings_in(wrong) == Containing{std::string(mistake.words)});
    CHECK(complaint_of_tools(wrong).starts_with("spirv-val"));
    CHECK(fix_all(wrong, settings_for(wrong), Safety::Unsafe).text == right);
    CHECK(complaint_of_tools(right) == "");
  }
}

TEST_CASE("the types made from a repeated one bring no further error") {
  const std::string text = shader_of({.code = "%x = OpUndef %f2\n%y = OpFNegate %g2 %x",
                                      .declarations = "%g = OpTypeFloat 32\n%g2 = OpTypeVector %g 2"},
                                     Side::Wrong);
  CHECK(rules_in(text) == "duplicate-type");
  CHECK(rules_in(fix_all(text, settings_for(text), Safety::Safe).text) == "");
}

TEST_CASE("a missing import is added") {
  const std::string right = shader_of({.code = "%x = OpExtInst %u %glsl UMax %c1 %c2"}, Side::Right);
  const std::string wrong = replaced(right, "%glsl = OpExtInstImport \"GLSL.std.450\"\n", "");
  CHECK(fix_all(wrong, settings_for(wrong), Safety::Unsafe).text == right);
}

TEST_CASE("what Vulkan forbids and spirv-val lets through is a warning") {
  require_current_tools();
  for (
      const Mistake& mistake : std::vector<Mistake>{
          {"vulkan-location", "needs Flat", "",
           "%d2 = OpTypeVector %d 2\n%p = OpTypePointer Input %d2\n%v = OpVariable %p Input",
           "OpDecorate %v Location 0", fragment_with_v},
          {"vulkan-location", "already has", "",
           "%A = OpTypeArray %f %c3\n%B = OpTypeArray %A %c3\n%p = OpTypePointer Output %B\n%q = OpTypePointer Output %f\n%v = OpVariable %p Output\n%w = OpVariable %q Output",
           "OpDecorate %v Location 0\nOpDecorate %w Location 4", vertex_with_both},
          {"vulkan-location", "already has", "",
           "%A = OpTypeArray %f4 %c3\n%S = OpTypeStruct %A %f\n%p = OpTypePointer Output %S\n%v = OpVariable %p Output",
           "OpDecorate %S Block\nOpMemberDecorate %S 0 Location 0\nOpMemberDecorate %S 1 Location 1", vertex_with_v},
          {"vulkan-built-in", "04915", "",
           "%S = OpTypeStruct %f\n%p = OpTypePointer Input %S\n%v = OpVariable %p Input",
           "OpDecorate %v BuiltIn BaryCoordNoPerspCentroidAMD\nOpDecorate %v Location 0", fragment_with_v},
          {"vulkan-resource", "needs the decoration Block", "",
           "%T = OpTypeStruct %u\n%S = OpTypeStruct %T\n%p = OpTypePointer PushConstant %S\n%v = OpVariable %p PushConstant",
           "OpDecorate %T Block\nOpMemberDecorate %T 0 Offset 0\nOpMemberDecorate %S 0 Offset 0"}}) {
    const std::string text = shader_of(mistake, Side::Wrong);
    CHECK(rules_in(text) == "");
    CHECK(rules_in(text, Severity::Warning) == mistake.rule);
    CHECK(findings_in(text) == Containing{std::string(mistake.words)});
    CHECK(complaint_of_tools(text) == "");
  }
}

TEST_CASE("the outputs that spirv-val lets a mesh shader read are warnings") {
  require_current_tools();
  for (const auto& [built_in, type] : {std::pair{"PointSize", "%f"}, {"PrimitiveId", "%u"}}) {
    const std::string variable = fmt::format("%p = OpTypePointer Input {}\n%v = OpVariable %p Input", type);
    const std::string read = fmt::format("%x = OpLoad {} %v", type);
    const std::string decoration = fmt::format("OpDecorate %v BuiltIn {}", built_in);
    const std::string text = replaced(
        shader_of(
            {"", "", read, variable, decoration, "MeshNV %main \"main\" %v OpExecutionMode %main LocalSize 1 1 1"},
            Side::Wrong),
        "%glsl =", "OpCapability MeshShadingNV\nOpExtension \"SPV_NV_mesh_shader\"\n%glsl =");
    CHECK(findings_in(text) == Containing{"warning[vulkan-built-in]"});
    CHECK(rules_in(text) == "");
    CHECK(complaint_of_tools(text) == "");
  }
}

TEST_CASE("where spirv-val checks no capability or signedness, neither is an error") {
  require_current_tools();
  const std::string linked = replaced(example_of("vulkan-unsupported"), "vulkan1.2", "vulkan1.1spv1.4");
  CHECK(rules_in(linked, Severity::Warning) == "vulkan-unsupported");
  const std::string kernel =
      "OpCapability Kernel\nOpCapability Linkage\nOpCapability Int64\nOpMemoryModel Logical OpenCL\n%t = OpTypeInt ";
  for (const std::string& text : {linked, kernel + "64 1", kernel + "64 2"}) {
    CHECK(rules_in(text) == "");
    CHECK(complaint_of_tools(text) == "");
  }
  CHECK(rules_in(kernel + "32 1") == "bad-type-declaration");
}

TEST_CASE("the highest offset, which only some versions of spirv-val refuse, is a warning") {
  const Mistake mistake{"", "", "",
                        "%S = OpTypeStruct %u\n%p = OpTypePointer PushConstant %S\n%v = OpVariable %p PushConstant",
                        "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset <4294967294|4294967295>"};
  CHECK(rules_in(shader_of(mistake, Side::Wrong)) == "vulkan-block-layout");
  CHECK(findings_in(shader_of(mistake, Side::Right)) == Containing{"warning[vulkan-block-layout]"});
}

TEST_CASE("so are sizes of 4 GiB, and a block in Workgroup") {
  const std::string buffer = "\n%p = OpTypePointer PushConstant %S\n%v = OpVariable %p PushConstant";
  const std::string array = "%n = OpConstant %u <2|1073741825>\n%A = OpTypeArray %u %n\n";
  const std::string overlapping = array + "%S = OpTypeStruct %A %u" + buffer;
  const std::string nested = array + "%B = OpTypeArray %A %c2\n%S = OpTypeStruct %B" + buffer;
  const std::string laid_out = "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset 0\nOpDecorate %A ArrayStride 4\n";
  const std::string with_offset = laid_out + "OpMemberDecorate %S 1 Offset 4";
  const std::string with_stride = laid_out + "OpDecorate %B ArrayStride 4";
  for (const Mistake& mistake :
       std::vector<Mistake>{{"vulkan-block-layout", "", "", overlapping, with_offset},
                            {"vulkan-block-layout", "", "", nested, with_stride},
                            {"vulkan-decoration", "", "",
                             "%S = OpTypeStruct %u\n%p = OpTypePointer Workgroup %S\n%v = OpVariable %p Workgroup",
                             "OpMemberDecorate %S 0 Offset 0\n<|OpDecorate %S Block>"}}) {
    CHECK(rules_in(shader_of(mistake, Side::Wrong)) == mistake.rule);
    CHECK(rules_in(shader_of(mistake, Side::Right)) == "");
    CHECK(rules_in(shader_of(mistake, Side::Right), Severity::Warning) == mistake.rule);
  }
}

TEST_CASE("a relaxed struct that only its vectors would align is a warning, until one of them crosses a row") {
  const auto types = [](std::string_view members) {
    return fmt::format(
        "%f3 = OpTypeVector %f 3\n%T = OpTypeStruct %f3\n%A = OpTypeArray %T %c2\n%S = OpTypeStruct {}\n"
        "%p = OpTypePointer PushConstant %S\n%v = OpVariable %p PushConstant",
        members);
  };
  const std::string block = "OpDecorate %S Block\nOpMemberDecorate %T 0 Offset 0\n";
  const std::string first = block + "OpMemberDecorate %S 0 Offset ";
  for (const auto& [declarations, decorations] : std::vector<std::pair<std::string, std::string>>{
           {types("%T"), first + "<8|4>"},
           {types("%T"), first + "<2|4>"},
           {types("%A"), first + "0\nOpDecorate %A ArrayStride <24|20>"},
           {types("%T %u"), first + "0\nOpMemberDecorate %S 1 Offset <8|12>"},
           {types("%T %u"), first + "4\nOpMemberDecorate %S 1 Offset <18|16>"}}) {
    const Mistake mistake{"", "", "", declarations, decorations};
    CAPTURE(mistake.decorations);
    CHECK(rules_in(shader_of(mistake, Side::Wrong)) == "vulkan-block-layout");
    CHECK(rules_in(shader_of(mistake, Side::Right)) == "");
    CHECK(rules_in(shader_of(mistake, Side::Right), Severity::Warning) == "vulkan-block-layout");
  }
}

TEST_CASE("a struct with the highest offset has no size to hold the next member to") {
  const Mistake mistake{"", "", "",
                        "%T = OpTypeStruct %u %f4\n%S = OpTypeStruct %T %u\n%p = OpTypePointer PushConstant %S\n"
                        "%v = OpVariable %p PushConstant",
                        "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset 0\nOpMemberDecorate %S 1 Offset 16\n"
                        "OpMemberDecorate %T 0 Offset <0|4294967295>\nOpMemberDecorate %T 1 Offset 16"};
  CHECK(rules_in(shader_of(mistake, Side::Wrong)) == "vulkan-block-layout");
  CHECK(rules_in(shader_of(mistake, Side::Right)) == "");
}

TEST_CASE("nothing within a member at the highest offset is an error") {
  for (const std::string held : {"OpTypeStruct %u", "OpTypeArray %u %c2"}) {
    const std::string types =
        "%T = " + held + "\n%S = OpTypeStruct %T\n%p = OpTypePointer PushConstant %S\n%v = OpVariable %p PushConstant";
    const Mistake mistake{"", "", "", types, "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset <0|4294967295>"};
    CHECK(rules_in(shader_of(mistake, Side::Wrong)) == "vulkan-block-layout");
    CHECK(rules_in(shader_of(mistake, Side::Right)) == "");
    CHECK(rules_in(shader_of(mistake, Side::Right), Severity::Warning) == "vulkan-block-layout");
  }
}

TEST_CASE("the highest stride is a warning through a decoration group too") {
  const Mistake mistake{
      "", "", "",
      "%A = OpTypeArray %u %c2\n%S = OpTypeStruct %A\n%p = OpTypePointer PushConstant %S\n%v = OpVariable %p PushConstant",
      "OpDecorate %S Block\nOpMemberDecorate %S 0 Offset 0\nOpDecorate %g ArrayStride <3|4294967295>\n"
      "%g = OpDecorationGroup\nOpGroupDecorate %g %A"};
  CHECK(rules_in(shader_of(mistake, Side::Wrong)) == "vulkan-block-layout");
  CHECK(rules_in(shader_of(mistake, Side::Right)) == "");
}

TEST_CASE("a function as an argument is an error only where spirv-val has one") {
  require_current_tools();
  const Mistake mistake{
      "", "",
      "OpReturn\nOpFunctionEnd\n%same = OpFunction %u None %g\n%a = OpFunctionParameter %u\n"
      "%start = OpLabel\nOpReturnValue %a\nOpFunctionEnd\n%last = OpFunction %void None %fn\n%only = OpLabel\n"
      "%r = OpFunctionCall %u %same <%main|%same>",
      "%g = OpTypeFunction %u %u"};
  for (const Side side : {Side::Wrong, Side::Right}) {
    CHECK(rules_in(shader_of(mistake, side)).empty() == (side == Side::Right));
    CHECK(complaint_of_tools(shader_of(mistake, side)).empty() == (side == Side::Right));
  }
}

TEST_CASE("every repeat of a faulty instruction is an error, wherever chunks are cut") {
  std::string code = "%entry = OpLabel\n";
  for (int i = 0; i < 40; ++i) code += fmt::format("%a{0} = OpIAdd %int %n %one\n%b{0} = OpFAdd %int %a{0} %one\n", i);
  const std::string text = example_module(code + "OpReturn");
  CHECK(split(rules_in(text), ' ').size() == 40);
  CHECK(findings_in(text, 64) == findings_in(text));
}

}  // namespace spvflow::testing
