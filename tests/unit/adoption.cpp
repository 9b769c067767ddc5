// Taking spvflow up on compiled shaders and in old repositories: lines of the shader, baselines, pass dumps and -o.

#include <regex>

#include "protocol/json_rpc.h"
#include "server/host/words.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// The barrier is on line 4 of the shader, and the branch on line 3.
const std::string compiled_shader = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "main" %2
OpExecutionMode %1 LocalSize 64 1 1
%3 = OpString "src/blur.comp"
OpSource GLSL 450 %3 "#version 450
void main() {
  if (gl_LocalInvocationIndex == 0)
    barrier();
}"
OpDecorate %2 BuiltIn LocalInvocationIndex
%4 = OpTypeVoid
%5 = OpTypeFunction %4
%6 = OpTypeBool
%7 = OpTypeInt 32 0
%8 = OpTypePointer Input %7
%9 = OpConstant %7 0
%10 = OpConstant %7 2
%2 = OpVariable %8 Input
%1 = OpFunction %4 None %5
%11 = OpLabel
OpLine %3 3 0
%12 = OpLoad %7 %2
%13 = OpIEqual %6 %12 %9
OpSelectionMerge %15 None
OpBranchConditional %13 %14 %15
%14 = OpLabel
OpLine %3 4 0
OpControlBarrier %10 %10 %9
OpBranch %15
%15 = OpLabel
OpReturn
OpFunctionEnd
)";

std::string compiled(const std::string& text) {
  const Finished run = spvflow({"as", "--preserve-numeric-ids", "--target-env=spv1.3", "-o", "-"}, text);
  REQUIRE_MESSAGE(run.status == 0, run.errors);
  return run.output;
}

std::string renumbered(const std::string& text) { return std::regex_replace(text, std::regex("%([0-9])"), "%7$1"); }

Finished check_in(const Folder& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"sh", "-c", R"(cd "$1"; shift; exec "$0" check "$@")", SPVFLOW_PROGRAM, folder.path});
  return run_tool(arguments);
}

}  // namespace

TEST_CASE("each format leads from a binary to the shader") {
  const Folder folder;
  folder.write("engine/src/blur.comp", "");
  folder.write("engine/out/blur.spv", compiled(compiled_shader));
  const auto report = [&](const std::string& format) {
    return check_in(folder, {"--format", format, "engine/out/blur.spv"}).output;
  };
  CHECK(report("concise").ends_with(" (from src/blur.comp:4)\n"));
  CHECK(report("text") == Containing{"different ways on %13 (from src/blur.comp:3)"});
  CHECK(Json::parse(report("json"))["files"][0]["diagnostics"][0]["related"][1]["source"]["line"] == 3);
  CHECK(report("github").starts_with("::warning file=engine/src/blur.comp,line=4,endLine=4,title=divergent-barrier::"));
  CHECK(report("github") == Containing{"%0Aengine/src/blur.comp:3: "});
  const Json result = Json::parse(report("sarif"))["runs"][0]["results"][0];
  CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "engine/src/blur.comp");
  CHECK(result["locations"][0]["physicalLocation"]["region"]["startLine"] == 4);
  CHECK(result["analysisTarget"]["uri"] == "engine/out/blur.spv");

  folder.write("engine/out/blur.spv", compiled(std::regex_replace(compiled_shader, std::regex("OpLine.*\n"), "")));
  CHECK(report("github").starts_with("::warning file=engine/out/blur.spv,title="));
  CHECK(report("sarif") == Containing{"byteOffset"});
  CHECK(report("sarif").find("startLine") == std::string::npos);
}

TEST_CASE("a finding on a label has the first line of its block") {
  const std::string dead = replaced(compiled_shader, "OpFunctionEnd",
                                    "%16 = OpLabel\nOpLine %3 5 0\n%17 = OpLoad %7 %2\nOpReturn\nOpFunctionEnd");
  CHECK(spvflow({"check", "--format=concise", "-"}, dead).output.ends_with("(from src/blur.comp:5)\n"));
}

TEST_CASE("an allow comment in the shader's own text silences its line, the next or the module") {
  const auto found = [](std::string_view from, std::string_view to) {
    const std::string text = replaced(compiled_shader, from, to);
    CHECK(rules_in(compiled(text), Severity::Hint) == rules_in(text, Severity::Hint));
    return rules_in(text, Severity::Hint);
  };
  CHECK(found("barrier();", "barrier(); // spvflow: allow(divergent-barrier) one lane").empty());
  CHECK(found("barrier();\n", "barrier(); /* spvflow: allow(infinite-loop, divergent-barrier) */\r\n").empty());
  CHECK(found("  if (gl_LocalInvocationIndex == 0)", "  // spvflow: allow(divergent-barrier)").empty());
  CHECK(found("version 450\n", "version 450 //spvflow: allow-file(divergent-barrier)\n").empty());
  CHECK(found("== 0)", "== 0) // spvflow: allow(divergent-barrier)") == "divergent-barrier");
  CHECK(found("barrier();", "barrier(); // spvflow: allow(infinite-loop)") == "divergent-barrier");
  CHECK(found("barrier();", "barrier(); // spvflow: allow(divergent-barier)") == "bad-allow divergent-barrier");
  CHECK(found("barrier();", "barrier(); log(spvflow: 1)") == "divergent-barrier");
}

TEST_CASE("a baseline passes what it holds through moved lines and new ids, and nothing else") {
  const Folder folder;
  const auto run = [&](std::vector<std::string> more = {}) {
    more.insert(more.end(), {"--baseline", "known.txt", "--fail-on=warning", "--format=concise", "--all"});
    return check_in(folder, more);
  };
  const auto baseline = [&] { return read_file(folder.path / "known.txt"); };
  folder.write("b.spv", compiled(compiled_shader));
  folder.write("a.spvasm", loop_example());
  CHECK(run().errors == Containing{"2 findings recorded in the baseline"});
  const std::string recorded = baseline();
  CHECK(std::regex_replace(recorded, std::regex("/[a-z-]+\t"), "\t") ==
        "spvflow baseline 1\n"
        "a.spvasm\tdead-after-break\tmain\t%increment = Label\t-\n"
        "b.spv\tdivergent-barrier\tmain\tControlBarrier %uint_# %uint_# %uint_#\tbarrier();\n");

  folder.write("b.spv", compiled(renumbered(replaced(compiled_shader, "OpLine %3 4 0", "OpNop\nOpLine %3 5 0"))));
  folder.write("a.spvasm", "\n\n" + spvflow({"dis", "--raw-id"}, compiled(loop_example())).output);
  folder.write("known.txt", std::string(byte_order_mark) + std::regex_replace(recorded, std::regex("\n"), "\r\n"));
  CHECK(run().errors == "Checked 2 files: no new findings; 2 findings in the baseline.\n");
  CHECK(
      spvflow({"check", "--fail-on=warning", "--baseline", folder.path / "known.txt", folder.path / "b.spv"}).status ==
      0);

  // The one that is new is reported, though it comes first.
  folder.write("b.spv",
               compiled(replaced(compiled_shader, "OpSelectionMerge",
                                 "%20 = OpINotEqual %6 %12 %10\nOpSelectionMerge %22 None\n"
                                 "OpBranchConditional %20 %21 %22\n%21 = OpLabel\nOpLine %3 2 0\n"
                                 "OpControlBarrier %10 %10 %9\nOpBranch %22\n%22 = OpLabel\nOpSelectionMerge")));
  folder.write("c.spvasm", loop_example());
  const Finished later = run();
  CHECK(later.status == 1);
  CHECK(later.output == Containing{"(from src/blur.comp:2)\nc.spvasm:"});
  CHECK(later.errors == Containing{"2 warnings; 2 findings in the baseline"});

  std::filesystem::remove(folder.path / "a.spvasm");
  CHECK(run({"--update-baseline", "c.spvasm"}).status == 0);
  CHECK(baseline() == Containing{"1\nb.spv\t"});
  CHECK(baseline() == Containing{"\nc.spvasm\t"});
}

TEST_CASE("a baseline does not pass another slip of the same kind") {
  const Folder folder;
  for (const auto& [label, status] : {std::pair("%dome", 0), {"%dome", 0}, {"%gone", 1}}) {
    folder.write("a.spvasm", replaced(loop_example(), "OpBranch %done", std::string("OpBranch ") + label));
    CHECK(check_in(folder, {"--baseline", "known.txt"}).status == status);
  }
}

TEST_CASE("a baseline is not taken for a log with a module in it") {
  const Folder folder;
  folder.write("a.spvasm",
               replaced(replaced(loop_example(), "Shader", "Shadre"), "OpFunction %void", "OpFunction %viod"));
  check_in(folder, {"--baseline", "known.txt"});
  CHECK(check_in(folder, {"--all", "--baseline", "known.txt"}).errors == Containing{"Checked 1 file: no new findings"});
}

TEST_CASE("a file that is no baseline is refused, and is not written over") {
  const Folder folder;
  folder.write("a.spvasm", loop_example());
  for (const auto& [text, message] :
       std::map<std::string, std::string>{{"notes\n", ":1: this is no baseline"},
                                          {"spvflow baseline 2\n", "only baselines of version 1"},
                                          {"spvflow baseline 1\n<<<<<<< ours\n", ":2: a line of a baseline"}}) {
    const std::string path = folder.write("known.txt", text);
    const Finished run = check_in(folder, {"--baseline", path, "--update-baseline"});
    CHECK(run.status == 2);
    CHECK(run.errors == Containing{message});
    CHECK(read_file(path) == text);
  }
}

TEST_CASE("a pass dump names a finding once through new ids, with the run of the pass that brought it") {
  const std::string sound = std::regex_replace(compiled_shader, std::regex("(OpLine|OpControlBarrier).*\n"), "");
  const std::string faulty = replaced(sound, "OpIEqual %6 %12", "OpIEqual %6 %99");
  const std::string dump = "; IR before pass dce\n" + sound + "; IR before pass ccp\n" + sound +
                           "; IR before pass dce\n" + sound + "; IR before pass compact\n" + faulty +
                           "; IR after last pass\n" + renumbered(faulty);
  const auto found = [](const std::string& text) {
    return Json::parse(spvflow({"check", "--format=json", "-"}, text).output)["files"][0]["diagnostics"];
  };
  REQUIRE(found(dump).size() == 1);
  CHECK(found(dump)[0]["message"].get<std::string>().ends_with("(first seen after run 2 of pass dce)"));
  CHECK(found(dump)[0]["pass"] == Json{{"name", "dce"}, {"run", 2}, {"number", 3}, {"when", "after"}});
  CHECK(found(dump + dump).size() == 2);
  // One that was mended does not hide a later one.
  CHECK(found("; IR before pass a\n" + renumbered(faulty) + "; IR before pass b\n" + sound + "; IR after last pass\n" +
              faulty)
            .size() == 2);
}

TEST_CASE("-o writes a mended binary with the ids, header and byte order that it had") {
  std::vector<uint32_t> words =
      native_words(compiled(renumbered(replaced(compiled_shader, "OpSelectionMerge %15 None\n", ""))));
  words[generator_word] = 0x8000B;
  words[bound_word] += 40;
  std::vector<uint32_t> wanted = native_words(compiled(renumbered(compiled_shader)));
  std::copy_n(words.begin(), header_words, wanted.begin());
  for (const std::endian order : {std::endian::little, std::endian::big})
    for (std::vector<std::string> command :
         {std::vector<std::string>{"structurize"}, {"check", "--fix", "--unsafe-fixes"}}) {
      const Folder folder;
      command.push_back(folder.write("in.spv", bytes_of_words(words, order)));
      CHECK(spvflow(command).errors == Containing{"-o names a file for the result"});
      command.insert(command.end(), {"-o", folder.path / "out.spv"});
      CHECK(spvflow(command).status == 0);
      CHECK(read_file(folder.path / "out.spv") == bytes_of_words(wanted, order));
      CHECK(read_file(folder.path / "in.spv") == bytes_of_words(words, order));
    }
}

TEST_CASE("-o raises the bound for new ids, takes text too, and needs one input") {
  const std::string tangled = spvflow({"as", "-o", "-"}, example_of("irreducible-cycle")).output;
  const std::string mended = spvflow({"structurize", "-", "-o", "-"}, tangled).output;
  CHECK(spvflow({"val"}, mended).status == 0);
  CHECK(native_words(mended).at(bound_word) > native_words(tangled).at(bound_word));

  const Folder folder;
  const std::string path = folder.write("a.spvasm", loop_example());
  CHECK(spvflow({"check", "--fix", path, "-o", "-"}).output == spvflow({"check", "--fix", "-"}, loop_example()).output);
  CHECK(read_file(path) == loop_example());
  CHECK(spvflow({"check", "--fix", path, folder.write("b.spvasm", ""), "-o", "-"}).errors == Containing{"there are 2"});
  CHECK(spvflow({"check", path, "-o", "-"}).status == 2);
  CHECK(spvflow({"check", "--fix", path, "-o", folder.path / "absent/a.spvasm"}).status == 2);
}

TEST_CASE("the server gives a module's words, its findings by the shader's lines, and its environment") {
  Client client;
  client.initialize({{"initializationOptions", {{"spirvVal", {{"enable", false}}}}}});
  const Json at{{"position", position(0, 0)}};
  const std::string sizeless = replaced(compiled_shader, "OpExecutionMode %1 LocalSize 64 1 1\n", "");
  client.open(sizeless);
  CHECK(client.ask("spvflow/assemble", at) ==
        Json{{"words", native_words(spvflow({"as", "-o", "-"}, sizeless).output)}, {"errors", 0}});
  CHECK(client.ask("spvflow/environment", at)["missing"] == Json{{"tried", "vulkan1.3"}, {"errors", 1}});
  client.edit(range(3, 0, 0), "OpExecutionMode %1 LocalSize 64 1 1\n");
  const Json found = client.ask("spvflow/shaderFindings", at).at(0);
  CHECK(found["source"] == Json{{"file", "src/blur.comp"}, {"line", 3}});
  CHECK(found["notes"][1]["source"]["line"] == 2);

  client.notify("workspace/didChangeConfiguration", {{"settings", {{"targetEnv", "vulkan1.1"}}}});
  CHECK(client.ask("spvflow/environment", at) == Json{{"environment", "vulkan1.1"}, {"missing", nullptr}});
  CHECK(client.ask("spvflow/assemble", at)["words"][version_word] == 0x10300);
  client.edit(range(1, 0, 2), "Ob");
  const Json refused =
      client.request("spvflow/assemble", {{"textDocument", {{"uri", client.uri}}}, {"position", position(0, 0)}});
  CHECK(refused["error"]["message"].get<std::string>() == Containing{"on line 2, "});
}

}  // namespace spvflow::testing
