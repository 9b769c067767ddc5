// Types, requirements, entry points and Vulkan's rules, beyond what their fixtures show.

#include "analysis/query/hover.h"
#include "rules/engine/verified_fixes.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

const std::string small_library = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

std::string in_main(const std::string& code) { return example_module("%entry = OpLabel\n" + code + "\nOpReturn"); }

std::string hover_on(const std::string& text, std::string_view word) {
  const Document document(text);
  FlowCache flows(document);
  Reader reader(flows);
  const std::optional<Hover> hover = hover_at(reader, static_cast<uint32_t>(text.find(word)));
  return hover ? fmt::format("{}", fmt::join(hover->lines, "\n")) : "";
}

}  // namespace

TEST_CASE("a built-in in a resource's storage class is not also blamed for being no resource") {
  const std::string text = R"(; With --target-env vulkan1.2
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %v
OpDecorate %v BuiltIn VertexIndex
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%pointer = OpTypePointer UniformConstant %uint
%v = OpVariable %pointer UniformConstant
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd
)";
  CHECK(rules_in(text) == "vulkan-built-in");
}

TEST_CASE("raw words at the very end of a text are judged too") {
  const std::string cut_short = small_library +
                                "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpFunction %void None %fn\n"
                                "%entry = OpLabel\nOpReturn\n";
  CHECK(rules_in(cut_short + "OpUnknown(56, 1)") == "");
  CHECK(rules_in(cut_short + "OpUnknown(0, 1)") != "");
}

TEST_CASE("a wrong result type is one error, at its definition, and its fix declares the right one") {
  const std::string text = in_main(
      "%less = OpSLessThan %int %n %one\n%both = OpLogicalAnd %bool %less %less\n%not = OpLogicalNot %bool %less");
  CHECK(rules_in(text) == "type-mismatch");
  CHECK(fix_all(text, {}, Safety::Unsafe).text == Containing{"%less = OpSLessThan %bool"});
  const std::string chain = replaced(in_main("%same = OpAccessChain %local %out"),
                                     "%private = OpTypePointer Private %int", "%private = OpTypePointer Private %bool");
  CHECK(fix_all(chain, {}, Safety::Unsafe).text == Containing{"%same = OpAccessChain %private"});
}

TEST_CASE("a missing capability is one error, with all that it implies") {
  CHECK(
      rules_in(
          "OpCapability Linkage\nOpMemoryModel Logical GLSL450\n%f = OpTypeFloat 32\n%v = OpTypeVector %f 2\n%m = OpTypeMatrix %v 2\n%p = OpTypePointer Private %m\n") ==
      "missing-capability");
}

TEST_CASE("Int64ImageEXT implies Int64, and makes no shader of a kernel") {
  const std::string kernel = R"(OpCapability Kernel OpCapability Linkage OpCapability Int64ImageEXT
OpExtension "SPV_EXT_shader_image_int64" OpMemoryModel Logical OpenCL
%long = OpTypeInt 64 0 %void = OpTypeVoid %fn = OpTypeFunction %void
%f = OpFunction %void None %fn %entry = OpLabel OpBranch %loop
%loop = OpLabel OpBranch %loop
OpFunctionEnd)";
  CHECK(rules_in(kernel).empty());
  CHECK(rules_in(replaced(kernel, "OpCapability Int64ImageEXT", "")) == "missing-capability");
}

TEST_CASE("instructions take the operands that SPIRV-Tools 2026.4 gives them") {
  const auto parses = [](const std::string& line) {
    return std::ranges::none_of(Document(in_main(line)).modules()[0]->sections(), &Section::has_faults);
  };
  CHECK(parses("OpHitObjectRecordFromQueryEXT %n %n %n %n"));
  CHECK(parses("OpHitObjectRecordFromQueryEXT %n %n %n %n %n"));
  CHECK_FALSE(parses("OpHitObjectRecordFromQueryEXT %n %n %n %n %n %n"));
  CHECK(parses("OpReadPipeBlockingINTEL %n %n %n %n"));
  CHECK(parses("OpWritePipeBlockingINTEL %n %n %n %n"));
  CHECK(parses("OpCompositeConstructContinuedINTEL %n %n"));
}

TEST_CASE("a name newer than the grammar may stand on a line of its own") {
  const std::string text = "OpCapability\n  TimeTravelEXT\n" + small_library;
  CHECK(rules_in(text) == "");
  CHECK(rules_in(text, Severity::Warning) == "newer-than-grammar");
}

TEST_CASE("nothing from the head of a module may stand in a block") {
  for (const char* line : {"OpExtension \"SPV_KHR_8bit_storage\"", "%set = OpExtInstImport \"GLSL.std.450\"",
                           "%file = OpString \"a\"", "OpSource GLSL 450", "OpSourceContinued \"a\"",
                           "OpSourceExtension \"a\"", "OpModuleProcessed \"a\"", "OpName %main \"a\""})
    CHECK_MESSAGE(rules_in(in_main(line)) == "misplaced-instruction", line);
}

TEST_CASE("an execution mode is given once, or once for each width, and only in its stage") {
  require_current_tools();
  const auto shader = [](std::string_view stage, std::string_view modes) {
    return fmt::format(
        "; Version: 1.4\nOpCapability Shader\nOpCapability DenormPreserve\nOpCapability StencilExportEXT\n"
        "OpExtension \"SPV_EXT_shader_stencil_export\"\nOpMemoryModel Logical GLSL450\nOpEntryPoint {} %main \"main\"\n{}"
        "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%main = OpFunction %void None %fn\n%entry = OpLabel\nOpReturn\n"
        "OpFunctionEnd\n",
        stage, modes);
  };
  const std::string origin = "OpExecutionMode %main OriginUpperLeft\n";
  const std::string stencil = "OpExecutionMode %main StencilRefReplacingEXT\n";
  const std::string halves = "OpExecutionMode %main DenormPreserve 16\n";
  const std::string modes = origin + stencil + halves + replaced(halves, "16", "32");
  const std::string valid = shader("Fragment", modes);
  CHECK(rules_in(valid) == "");
  CHECK(complaint_of_tools(valid) == "");
  for (const std::string& again : {origin, stencil, halves}) {
    const std::string text = shader("Fragment", modes + again);
    CHECK(rules_in(text) == "bad-execution-mode");
    CHECK(complaint_of_tools(text) != "");
    CHECK(fix_all(text, {}, Safety::Safe).text == valid);
  }
  CHECK(rules_in(shader("Vertex", stencil)) == "bad-execution-mode");
  CHECK(complaint_of_tools(shader("Vertex", stencil)) != "");
}

TEST_CASE("with no version, a module is held to the one that suits it") {
  const std::string old = small_library + "OpDecorate %s BufferBlock\n%s = OpTypeStruct\n";
  CHECK(rules_in(old).empty());
  CHECK(rules_in("; Version: 1.4\n" + old) == "wrong-version");
  CHECK(rules_in("OpCapability UniformDecoration\n" + old) == "wrong-version");
}

TEST_CASE("what only a stale comment or the choice of assembler forbids is a warning") {
  const std::string stale =
      "; Version: 1.3\n" +
      replaced(in_main("%one_pair = OpUndef %first\n%same = OpCopyLogical %second %one_pair"),
               "%private =", "%first = OpTypeStruct %int\n%second = OpTypeStruct %int\n%private =");
  CHECK(rules_in(stale).empty());
  CHECK(rules_in(stale, Severity::Warning) == "wrong-version");
  CHECK(rules_in(stale + "; With --target-env spv1.3\n") == Containing{"wrong-version"});
  const std::string lower =
      "; Version: 1.0\n; With --target-env vulkan1.1\n" +
      replaced(example_of("vulkan-location"), "OpMemoryModel", "OpCapability MultiView\nOpMemoryModel");
  CHECK(findings_in(lower) == Containing{"warning[missing-extension]"});
}

TEST_CASE("--block-layout and its key choose the rules for offsets") {
  const Folder folder;
  const std::string text = replaced(replaced(example_of("vulkan-block-layout"), "Offset 6", "Offset 4"),
                                    "%light = OpTypeStruct %float %float",
                                    "%quad = OpTypeVector %float 4\n%light = OpTypeStruct %float %quad");
  const std::string file = folder.write("a.spvasm", text);
  CHECK(spvflow({"check", "--target-env=vulkan1.2", file}).output == Containing{"the next that suits it is 16"});
  CHECK(spvflow({"check", "--target-env=vulkan1.2", "--block-layout=scalar", file}).status == 0);
  folder.write(".spvflow.toml", "target-env = 'vulkan1.2'\nblock-layout = 'skip'\n");
  CHECK(spvflow({"check", file}).status == 0);
  CHECK(spvflow({"check", "--block-layout=default", file}).status == 1);
}

TEST_CASE("a grammar file adds opcodes, enumerants and sets, with their requirements") {
  const Folder folder;
  const std::string core = folder.write(
      "next.json",
      R"({"instructions": [{"opname": "OpTypeWarpEXT", "opcode": 60000, "capabilities": ["WarpEXT"], "operands": [{"kind": "IdResult"}, {"kind": "Speed"}]}],
    "operand_kinds": [{"kind": "Capability", "enumerants": [{"enumerant": "WarpEXT", "value": 60000}]}, {"kind": "Speed", "category": "BitEnum", "enumerants": [{"enumerant": "Fast", "value": "0x1"}]}]})");
  const std::string set =
      folder.write("extinst.warp.std.grammar.json", R"({"instructions": [{"opname": "Jump", "opcode": 1}]})");
  const std::string text =
      replaced(small_library, "OpMemoryModel", "%warp = OpExtInstImport \"Warp.std\"\nOpMemoryModel") +
      "%t = OpTypeWarpEXT Fast\n";
  CHECK(spvflow({"check", "--grammar", core, "--grammar", set, "-"}, text).output ==
        Containing{"OpTypeWarpEXT needs the capability WarpEXT"});
  const std::string file = folder.write("a.spvasm", "OpCapability WarpEXT\n" + text);
  CHECK(spvflow({"check", "--fail-on=warning", file}).status == 1);
  folder.write(".spvflow.toml", "grammar = ['next.json', 'extinst.warp.std.grammar.json']\n");
  CHECK(spvflow({"check", "--fail-on=warning", file}).status == 0);
}

TEST_CASE("a faulty grammar file is named, with status 2") {
  const Folder folder;
  for (const char* faulty :
       {"{", "[]", R"({"instructions": [{"opname": "OpNew"}]})",
        R"({"instructions": [{"opname": "OpNew", "opcode": -1}]})",
        R"({"instructions": [{"opname": "OpStore", "opcode": 62}]})",
        R"({"instructions": [{"opname": "OpNew", "opcode": 60000, "operands": [{"kind": "Nothing"}]}]})"}) {
    CAPTURE(faulty);
    const Finished run = spvflow({"check", "--grammar", folder.write("bad.json", faulty), "-"}, small_library);
    CHECK(run.status == 2);
    CHECK(run.errors == Containing{"bad.json: "});
  }
}

TEST_CASE("hovers show a layout, what a capability is for, and the stages of a function") {
  CHECK(hover_on(example_of("vulkan-block-layout"), "%light") == Containing{"Member 1: offset 6 · 4 bytes · f32"});
  CHECK(hover_on(example_of("wrong-stage"), "Shader") == Containing{"Needed here for: GLSL450, GLCompute"});
  CHECK(hover_on(example_of("wrong-stage"), "%helper") == Containing{"Reached by: GLCompute (%main)"});
}

}  // namespace spvflow::testing
