// `as`, `val` and `dis` in the place of Khronos' tools.

#include "server/host/words.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

Finished run_link(const std::string& tool, std::vector<std::string> arguments, std::string_view input = "") {
  arguments.insert(arguments.begin(), std::filesystem::path(SPVFLOW_PROGRAM).parent_path() / "libexec/spvflow" / tool);
  return run_tool(arguments, input);
}

std::string binary_by_link(const std::string& text) {
  const Finished run = run_link("spirv-as", {"--target-env", "spv1.3", "-o", "-"}, text);
  REQUIRE_MESSAGE(run.status == 0, run.errors);
  return run.output;
}

const std::string decorated_module = R"(OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
%file = OpString "two
lines"
OpName %v "a \"name\" that is long enough to push the remarks of the lines below it to the right"
OpName %f "f"
OpDecorate %v Location 3
OpDecorate %v Flat
%float = OpTypeFloat 32
%tiny = OpTypeFloat 4 Float4E2M1EXT
%in = OpTypePointer Input %float
%fn = OpTypeFunction %float
%v = OpVariable %in Input
%half = OpConstant %float 0.5
%f = OpFunction %float None %fn
%entry = OpLabel
OpBranch %first
%dead = OpLabel
OpUnreachable
%second = OpLabel
OpReturnValue %root
%first = OpLabel
%root = OpExtInst %float %glsl Sqrt %half
OpBranch %second
OpFunctionEnd
)";

}  // namespace

TEST_CASE("each option of spirv-dis gives what spirv-dis does, alone and with others") {
  require_current_tools();
  const std::vector<std::string> options{"--raw-id",        "--no-header",      "--no-indent",
                                         "--nested-indent", "--reorder-blocks", "--offsets",
                                         "--comment",       "--color",          "--no-color"};
  Random random(knob("SPVFLOW_SEED", 0));
  for (const std::string& text : {decorated_module, loop_example(), random_module(random), random_module(random)}) {
    const std::string binary = binary_by_link(text);
    for (size_t round = 0; round < 2 * options.size(); ++round) {
      std::vector<std::string> chosen;
      for (size_t i = 0; i < options.size(); ++i)
        if (round < options.size() ? i == round : random.below(2) == 0) chosen.push_back(options[i]);
      const std::string ours = run_link("spirv-dis", chosen, binary).output;
      chosen.insert(chosen.begin(), "spirv-dis");
      CHECK_MESSAGE(ours == run_tool(chosen, binary).output, fmt::format("{}", fmt::join(chosen, " ")));
    }
  }
}

TEST_CASE("dis and val read a stream of hexadecimal words or bytes") {
  const std::string binary = binary_by_link(loop_example());
  const std::vector<uint32_t> words = native_words(binary);
  const std::vector<unsigned char> bytes(binary.begin(), binary.end());
  for (const std::string& stream :
       {fmt::format("{:#x},\r\n", fmt::join(words, ", ")), fmt::format("{:08X}", fmt::join(words, "")),
        fmt::format("{:02x}", fmt::join(bytes, " ")), fmt::format("x{:x}", fmt::join(bytes, ",x"))}) {
    CHECK(spvflow({"dis"}, stream).output == spvflow({"dis"}, binary).output);
    CHECK(spvflow({"val"}, stream).status == 0);
  }
  CHECK(spvflow({"dis"}, "0x07230203 0x10000 oops").errors == Containing{"`oops` is not a hexadecimal word"});
  CHECK(spvflow({"dis"}, "0x03 0x02 0x23 0x07 0x100").errors == Containing{"`0x100` is not a hexadecimal byte"});
}

TEST_CASE("dis prints what it can of a damaged binary, and then the error") {
  const std::string binary = binary_by_link(loop_example());
  const std::string whole = spvflow({"dis"}, binary).output;
  const std::string cut = binary.substr(0, binary.size() - 2);
  const Finished run = spvflow({"dis"}, cut);
  CHECK(run.status == 1);
  CHECK(run.output + "               OpFunctionEnd\n" == whole);
  CHECK(run.errors == Containing{"cut short"});
  const Folder folder;
  CHECK(spvflow({"dis", "-o", folder.path / "a.txt"}, cut).status == 1);
  CHECK(std::filesystem::is_empty(folder.path));

  std::vector<uint32_t> words = native_words(binary);
  words[bound_word] = 2;
  const Finished unbounded = spvflow({"dis"}, bytes_of_words(words));
  CHECK(unbounded.status == 1);
  CHECK(unbounded.output == Containing{"; Bound: 2\n"});
  CHECK(unbounded.output.ends_with("OpFunctionEnd\n"));
  CHECK(run_link("spirv-dis", {}, bytes_of_words(words)).status == 0);
}

TEST_CASE("spirv-dis refuses an unknown opcode unless it is asked to handle it") {
  const std::string binary = bytes_of_words(std::vector<uint32_t>{spv::MagicNumber, 0x10000, 0, 9, 0, 0x3FFF0, 2, 77});
  CHECK(run_link("spirv-dis", {}, binary).status == 1);
  const Finished handled = run_link("spirv-dis", {"--handle-unknown-opcodes"}, binary);
  CHECK(handled.status == 0);
  CHECK(handled.output == Containing{"OpUnknown(65520, 3) 2 77  ;"});
  CHECK(binary_by_link(handled.output).substr(20) == binary.substr(20));
}

TEST_CASE("val is silent on a valid module, and gives every error of another on standard error") {
  const Finished valid = run_link("spirv-val", {}, binary_by_link(loop_example()));
  CHECK(valid.status == 0);
  CHECK(valid.output + valid.errors == "");
  const std::string faulty =
      replaced(replaced(example_of("type-mismatch"), "OpExecutionMode %main LocalSize 1 1 1\n", ""), " %out\n", "\n");
  const Finished run = run_link("spirv-val", {"--target-env", "vulkan1.1", "-"}, binary_by_link(faulty));
  CHECK(run.status == 1);
  CHECK(run.output == "");
  CHECK(run.errors == Containing{"error[type-mismatch]: "});
  CHECK(run.errors == Containing{"]: [VUID-StandaloneSpirv-"});
  CHECK(run.errors.find("(VUID") == std::string::npos);
  CHECK(run_link("spirv-val", {"--max-id-bound", "3"}, binary_by_link(loop_example())).status == 1);
}

TEST_CASE("val guesses nothing, and no configuration or comment has a say") {
  CHECK(spvflow({"val"}, loop_example()).status == 1);
  CHECK(spvflow({"val"}, "").status == 1);
  const std::string newer =
      "OpCapability Shader\nOpCapability Linkage\nOpCapability !99999\nOpExtension \"SPV_EXT_next\"\nOpMemoryModel Logical GLSL450\n";
  CHECK(spvflow({"val"}, binary_by_link(newer)).status == 1);
  CHECK(spvflow({"val"}, binary_by_link(replaced(newer, "OpCapability !99999\n", ""))).status == 0);

  const Folder folder;
  folder.write(".spvflow.toml", "exclude = ['*']\n[rules]\ntype-mismatch = 'off'\n");
  folder.write("good.spv", binary_by_link(loop_example()));
  folder.write("notes.txt", "no binary");
  CHECK(spvflow({"val", folder.path}).status == 0);
  folder.write(
      ".deep/er/bad.spv",
      binary_by_link(replaced(
          example_of("type-mismatch"), "%void = ",
          "OpSource GLSL 450 %file \"// spvflow: allow-file(type-mismatch)\"\n%file = OpString \"\"\n%void = ")));
  CHECK(spvflow({"val", folder.path}).errors == Containing{"error[type-mismatch]"});
}

TEST_CASE("a link ends with 1 where the tool does, and says what it is") {
  for (const char* tool : {"spirv-as", "spirv-val", "spirv-dis"}) {
    CHECK(run_link(tool, {"--no-such-option"}).status == 1);
    CHECK(run_link(tool, {"/nowhere/absent"}).status == 1);
    CHECK(run_link(tool, {"--version"}).output == Containing{fmt::format("In the place of {}", tool)});
    CHECK(run_link(tool, {"-h"}).status == 0);
    CHECK(spvflow({tool, "--version"}).output == run_link(tool, {"--version"}).output);
  }
}

}  // namespace spvflow::testing
