// Binaries, and the way from a finding back to the shader.

#include "protocol/json_rpc.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

std::string bytes_of(const std::vector<uint32_t>& words) {
  std::string bytes;
  for (const uint32_t word : words)
    for (uint32_t shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  return bytes;
}

std::string with_header(const std::vector<uint32_t>& words, uint32_t bound = 10) {
  return bytes_of({0x07230203, 0x10000, 0, bound, 0}) + bytes_of(words);
}

std::string assembled(const std::string& text) {
  const Finished run = run_tool({"spirv-as", "--preserve-numeric-ids", "--target-env", "spv1.6", "-o", "-", "-"}, text);
  REQUIRE_MESSAGE(run.status == 0, run.errors, text);
  return run.output;
}

const std::string odd_literals = R"(OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpName %s "a \"b\\ é"
OpName %t "a \"b\\ é"
OpDecorate %v BuiltIn NumWorkgroups
%s = OpTypeStruct
%t = OpTypeStruct %s
%h = OpTypeFloat 16
%f = OpTypeFloat 32
%d = OpTypeFloat 64
%b = OpTypeFloat 16 BFloat16KHR
%e = OpTypeFloat 8 Float8E4M3EXT
%i8 = OpTypeInt 8 1
%i64 = OpTypeInt 64 1
%p = OpTypePointer Input %f
%v = OpVariable %p Input
%c1 = OpConstant %h 0x1.8p-20
%c2 = OpConstant %h -1.5
%c3 = OpConstant %f 0.1
%c4 = OpConstant %f -0x1.8p+128
%c5 = OpConstant %f 0x1p-149
%c6 = OpConstant %d 1e300
%c7 = OpConstant %f -0.0
%c8 = OpConstant %i8 -128
%c9 = OpConstant %i64 -5000000000
%c10 = OpConstant %b -1.5
%c11 = OpConstant %e 0.25
%sum = OpSpecConstantOp %i8 IAdd %c8 %c8
%x = OpExtInst %f %glsl Sqrt %c3
OpStore %v %x Volatile|Aligned 4
OpSwitch %c9 %x -5000000000 %x
)";

const std::string with_lines = R"(OpCapability Shader
OpCapability Linkage
OpExtension "SPV_KHR_non_semantic_info"
%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
OpMemoryModel Logical GLSL450
%file = OpString "blur.comp"
OpSource GLSL 450 %file "// flags
#line 1
void main() {
  wh"
OpSourceContinued "ile (true);
}"
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%two = OpConstant %uint 2
%source = OpExtInst %void %debug DebugSource %file
%fn = OpTypeFunction %void
%main = OpFunction %void None %fn
%entry = OpLabel
OpLine %file 2 4
OpBranch %entry
OpFunctionEnd
)";

}  // namespace

TEST_CASE("dis prints what spirv-dis prints, and spirv-as turns it back into the same words") {
  require_current_tools();
  Random random(knob("SPVFLOW_SEED", 0));
  const auto body = [](const std::string& text) { return text.substr(text.find("; Generator")); };
  for (const std::string& text : {odd_literals, with_lines, random_module(random), random_module(random)}) {
    const std::string binary = assembled(text);
    CHECK(body(spvflow({"dis", "-"}, binary).output) == body(run_tool({"spirv-dis", "-"}, binary).output));
    CHECK(assembled(spvflow({"dis", "--raw-id", "-"}, binary).output) == binary);
  }
}

TEST_CASE("words that the grammar cannot name come back as they were") {
  require_current_tools();
  // A new capability; a new opcode that defines %2; an 8-bit constant with stray upper bits; a use of %2.
  const std::string binary =
      with_header({0x20011, 999999, 0x3FFF0, 2, 77, 0x40015, 1, 8, 0, 0x4002B, 1, 3, 0x1FF, 0x30001, 2, 4}, 5);
  const std::string text = spvflow({"dis", "--raw-id", "-"}, binary).output;
  CHECK(text == Containing{"OpUnknown(65520, 3) %2 !77"});
  CHECK(assembled(text).substr(20) == binary.substr(20));
}

TEST_CASE("the bound in a binary's header is held to --max-id-bound, which can be raised") {
  const auto status = [](uint32_t bound, const std::string& limit) {
    // Two capabilities and a memory model.
    const std::string binary = with_header({0x20011, 1, 0x20011, 5, 0x3000E, 0, 1}, bound);
    return (limit.empty() ? spvflow({"val"}, binary) : spvflow({"val", "--max-id-bound", limit}, binary)).status;
  };
  CHECK(status(0x3FFFFF, "") == 0);
  CHECK(status(0x400000, "") == 1);
  CHECK(status(UINT32_MAX, "") == 1);
  CHECK(status(0x400000, "4194304") == 0);
  CHECK(status(100'000, "99999") == 1);
}

TEST_CASE("a damaged binary gets one clear error") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {with_header({}).substr(0, 9), "less than a header"},
      {with_header({0x20011, 1, 0x20011, 5, 0x3000E, 0, 1}, 0), "gives 0 as its id bound"},
      {with_header({0x10038}) + with_header({0x10038}), "another starts at word 6"},
      {with_header({0x10038}) + "\r\n", "a line ending after its last instruction"},
      {with_header({0x10038, 0, 0}), "zeros after its last instruction"},
      {bytes_of({0x07230203, 0x10900, 0, 10, 0, 0x10038}), "SPIR-V 1.9 as its version"},
      {with_header({}), "no instructions"},
      {with_header({0x20011, 1, 0}), "at word 7: an instruction has a word count of 0"},
      {with_header({0xFFFF0011, 1}), "has 65535 words, and the file ends after 2"},
      {with_header({0x20011, 1}) + "x", "in the middle of word 7"},
      {with_header({0x20013, 10}), "OpTypeVoid has the id 10"},
      {with_header({0x2000A, 0x41414141}), "string with no end"}};
  for (const auto& [binary, message] : cases) {
    CHECK(rules_in(binary, Severity::Hint) == "damaged-binary");
    CHECK(findings_in(binary) == Containing{message});
    CHECK(spvflow({"dis", "-"}, binary).status == 1);
  }
  CHECK(spvflow({"dis", "-"}, with_lines).errors == Containing{"assembly text already"});
}

TEST_CASE("the setting of not-text covers a damaged binary, unless that has its own") {
  const Folder folder;
  const std::string path = folder.write("a.spv", with_header({}));
  folder.write(".spvflow.toml", "[rules]\nnot-text = \"off\"\n");
  CHECK(spvflow({"check", path}).status == 0);
  folder.write(".spvflow.toml", "[rules]\nnot-text = \"off\"\ndamaged-binary = \"error\"\n");
  CHECK(spvflow({"check", path}).status == 1);
}

TEST_CASE("no change to a binary's words breaks a promise") {
  require_current_tools();
  const std::string body = assembled(odd_literals).substr(20);
  Random random(knob("SPVFLOW_SEED", 0));
  for (size_t round = 0; round < knob("SPVFLOW_CASES", 60); ++round) {
    std::string bytes = body;
    bytes[4 * random.below(bytes.size() / 4)] = static_cast<char>(random.below(128));
    CHECK_NOTHROW(exercise_binary(bytes));
  }
}

TEST_CASE("a finding names the word in either byte order, and the shader's line") {
  require_current_tools();
  std::string binary = assembled(with_lines);
  const std::string report = spvflow({"check", "-"}, binary).output;
  CHECK(report == Containing{fmt::format("= at word {} of the binary", binary.size() / 4 - 3)});
  CHECK(report == Containing{"= from blur.comp:2: while (true);"});
  CHECK(spvflow({"check", "--fix", "--unsafe-fixes", "-"}, binary).output == binary);
  for (const char* command : {"fmt", "structurize"}) CHECK(spvflow({command, "-"}, binary).status == 2);
  for (auto word = binary.begin(); word != binary.end(); word += 4) std::reverse(word, word + 4);
  CHECK(spvflow({"check", "-"}, binary).output == report);
}

TEST_CASE("OpLine and DebugLine give a finding's source, until they are ended") {
  const auto source_in = [](const std::string& text) {
    const protocol::Json report = protocol::Json::parse(spvflow({"check", "--format=json", "-"}, text).output);
    return report["files"][0]["diagnostics"].back().value("source", protocol::Json());
  };
  const protocol::Json wanted{{"file", "blur.comp"}, {"line", 2}, {"text", "while (true);"}};
  CHECK(source_in(with_lines) == wanted);
  CHECK(source_in(replaced(with_lines, "OpLine %file 2 4",
                           "%l = OpExtInst %void %debug DebugLine %source %two %two %two %two")) == wanted);
  CHECK(source_in(replaced(with_lines, "OpBranch", "OpNoLine\nOpBranch")).is_null());
  CHECK(source_in(replaced(with_lines, "OpBranch", "OpBranch %next\n%next = OpLabel\nOpBranch")).is_null());
  CHECK(spvflow({"check", "--format=sarif", "-"}, with_lines).output == Containing{R"("uri":"blur.comp")"});
}

}  // namespace spvflow::testing
