#include "protocol/json_rpc.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {

namespace fs = std::filesystem;
using protocol::Json;

TEST_CASE("exit statuses") {
  CHECK(spvflow({"check", "-"}, loop_example()).status == 0);
  CHECK(spvflow({"check", "--fail-on", "warning", "-"}, loop_example()).status == 1);
  CHECK(spvflow({"check", "-"}, example_of("undefined-id")).status == 1);
  CHECK(spvflow({"check", "--format", "xml"}).status == 2);
  CHECK(spvflow({"check", "--target-env", "vulcan1.3"}).errors == Containing{"the nearest is `vulkan1.3`"});
  CHECK(spvflow({}).status == 2);
  CHECK(spvflow({"--help"}).status == 0);
  CHECK(spvflow({"--version"}).output == Containing{"SPIR-V grammar 1.6 revision"});
  CHECK(spvflow({"explain", "dead-after-break"}).output == Containing{"Example:"});
  CHECK(spvflow({"explain", "dead-after-brake"}).status == 2);
}

TEST_CASE("help lists the commands, or the options of one") {
  CHECK(spvflow({"help"}).output == spvflow({"--help"}).output);
  CHECK(spvflow({"help", "check"}).output == spvflow({"check", "--help"}).output);
  CHECK(spvflow({"help", "chekc"}).status == 2);
}

TEST_CASE("explain finds rules by a part of their name, by an opcode and by a VUID") {
  const auto explained = [](const std::string& words) { return spvflow({"explain", words}).output; };
  CHECK(explained("After break") == explained("dead-after-break"));
  for (const char* rule : {"bad-loop-merge", "bad-selection-merge"}) CHECK(explained("merge") == Containing{rule});
  CHECK(explained("OpPhi") == Containing{"phi-parent-mismatch"});
  CHECK(explained("OpPhi").find("bad-image-use") == std::string::npos);
  CHECK(explained("OpStore") == Containing{"bad-memory-operand"});
  CHECK(explained("OpControlBarrier") == Containing{"divergent-barrier"});
  CHECK(explained("VUID-StandaloneSpirv-OriginLowerLeft-04653") == Containing{"bad-execution-mode (error)"});
  CHECK(spvflow({"explain", "OpNoSuchThing"}).status == 2);
}

TEST_CASE("a level is set by [rules], then by path, then by --rule") {
  const Folder folder;
  folder.write(".spvflow.toml",
               "[rules]\ndead-after-break = 'error'\n"
               "[[per-path]]\npaths = ['old/**']\nrules = { dead-after-break = 'warning' }\n"
               "[[per-path]]\npaths = ['*.gen.spvasm']\n[per-path.rules]\ndead-after-break = 'off'\n");
  const auto reported = [&](const std::string& name, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), "check");
    arguments.push_back(folder.write(name, loop_example()));
    return spvflow(arguments).output;
  };
  CHECK(reported("a.spvasm") == Containing{"error[dead-after-break]"});
  CHECK(reported("old/a.spvasm") == Containing{"warning[dead-after-break]"});
  CHECK(reported("old/a.gen.spvasm").empty());
  CHECK(reported("old/a.gen.spvasm", {"--rule", "dead-after-break=error"}) == Containing{"error[dead-after-break]"});
  CHECK(reported("a.spvasm", {"--rule", "dead-after-break=error", "--rule=dead-after-break=off"}).empty());
  CHECK(reported("a.spvasm", {"--errors-only"}).empty());
  CHECK(spvflow({"check", "--rule", "dead-after-brake=off"}).errors == Containing{"the nearest is `dead-after-break`"});
  CHECK(spvflow({"check", "--rule", "dead-after-break"}).errors == Containing{"write dead-after-break=off"});
}

TEST_CASE("--errors-only shows and fixes no lint, but says what is unchecked") {
  CHECK(spvflow({"check", "--errors-only", "--format=json", "-"}, loop_example()).output ==
        Containing{R"("diagnostics":[])"});
  CHECK(spvflow({"check", "--errors-only", "--fix", "-"}, loop_example()).output == loop_example());
  CHECK(spvflow({"check", "--errors-only", "-"}, example_of("undefined-id")).status == 1);
  CHECK(spvflow({"check", "--errors-only", "-"}, example_of("newer-than-grammar")).output ==
        Containing{"warning[newer-than-grammar]"});
}

TEST_CASE("the summary says once that a shader has no environment, and what Vulkan would add") {
  const std::string shader = replaced(example_of("redundant-phi"), "OpExecutionMode %main LocalSize 1 1 1\n", "");
  const Folder folder;
  for (const char* name : {"a.spvasm", "b.spvasm"}) folder.write(name, shader);
  CHECK(spvflow({"check", folder.path}).errors ==
        "No environment is set; vulkan1.3 would add 2 errors. Choose one with --target-env or in .spvflow.toml.\n"
        "Checked 2 files: no findings.\n");
  CHECK(spvflow({"check", "--target-env=vulkan1.3", folder.path}).errors == "Checked 2 files: 2 errors.\n");
  for (const char* option : {"--format=concise", "--format=github", "--errors-only", "--target-env=spv1.6"})
    CHECK(spvflow({"check", option, folder.path}).errors == "Checked 2 files: no findings.\n");
  for (const std::string& other :
       {std::string(
            "OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\nOpMemoryModel Physical64 OpenCL\n"),
        shader.substr(shader.find("%main = OpFunction"))})
    CHECK(spvflow({"check", "-"}, other).errors.starts_with("Checked 1 file"));
  CHECK(spvflow({"check", "-"}, large_module(Layout::Flat, 30'000)).errors ==
        Containing{"Vulkan's rules were not checked"});
}

TEST_CASE("the README shows what the example gives") {
  const Finished run = spvflow({"check", "--stdin-filename", "examples/dead-after-break.spvasm", "-"}, loop_example());
  CHECK(read_file(SPVFLOW_SOURCE "/README.md") == Containing{run.output + run.errors});
}

TEST_CASE("an unreadable or oversized file does not stop the others") {
  const Folder folder;
  fs::resize_file(folder.write("huge.spvasm", ""), max_document_size + 1);
  const Finished run = spvflow({"check", (folder.path / "absent").string(), (folder.path / "huge.spvasm").string(),
                                folder.write("a.txt", loop_example())});
  CHECK(run.status == 2);
  CHECK(run.errors == Containing{"absent: cannot read"});
  CHECK(run.errors == Containing{"limit of 256 MiB"});
  CHECK(run.output == Containing{"dead-after-break"});
}

TEST_CASE("a large file gives the same report on several threads as on one") {
  const Folder folder;
  std::string text = large_module(Layout::Functions, 16'000);
  for (size_t at = 0; (at = text.find("OpBranch %", at + 50'000)) != std::string::npos;) text[at + 10] = 'x';
  const std::string path = folder.write("large.spvasm", text);
  const Finished alone = spvflow({"check", "--format=concise", path});
  CHECK(split(alone.output, '\n').size() >= 10);
  CHECK(alone.output ==
        spvflow({"check", "--format=concise", path, folder.write("clean.spvasm", large_module(Layout::Flat, 50))})
            .output);
}

TEST_CASE("JSON counts code points from 1, and stays valid whatever the bytes") {
  const std::string text = "OpCapability Shader\nOpSourceExtension \"é😀\xE9\" caf\xE9\n";
  const Json found =
      Json::parse(spvflow({"check", "--format=json", "--stdin-filename=a\"b", "-"}, text).output)["files"][0];
  CHECK(found["path"] == "a\"b");
  CHECK(found["diagnostics"][0]["range"] ==
        Json::parse(R"({"start": {"line": 2, "column": 25}, "end": {"line": 2, "column": 29}})"));
}

TEST_CASE("a file's text cannot drive a terminal or a workflow") {
  const std::string text = "OpCapability Shader \x1b[2J%0A\n";
  CHECK(spvflow({"check", "-"}, text).output.find('\x1b') == std::string::npos);
  CHECK(
      spvflow({"check", "--format=github", "--stdin-filename=a,b:\n", "-"}, text).output ==
      "::error file=a%2Cb%3A%0A,line=1,endLine=1,col=21,endColumn=28,title=extra-operand::`\uFFFD[2J%250A` is one operand too many for OpCapability\n");
}

TEST_CASE("the target environment decides the rule from 1.6") {
  const std::string text = example_of("same-branch-targets");
  CHECK(spvflow({"check", "--format=concise", "-"}, text).output == Containing{"warning[same-branch-targets]"});
  CHECK(spvflow({"check", "--target-env=vulkan1.3", "-"}, "; Version: 1.4\n" + text).status == 0);
  CHECK(spvflow({"check", "--target-env=vulkan1.3", "-"}, text).status == 1);
  CHECK(spvflow({"check", "--target-env=vulkan1.2", "-"}, "; Version: 1.6\n" + text).status == 0);
}

TEST_CASE("a folder walk follows the nearest configuration, skips hidden folders and survives loops") {
  const Folder folder;
  for (const char* name :
       {"a.spvasm", "b.asm.frag", "c.txt", ".git/d.spvasm", "third_party/x/e.spvasm", "own/f.spvasm"})
    folder.write(name, loop_example());
  fs::create_directory_symlink(folder.path, folder.path / "own/loop");
  folder.write(
      ".spvflow.toml",
      "include = ['*.spvasm', '*.asm.frag']\nexclude = ['third_party/**']\n[rules]\ndead-after-break = 'error'\n");
  folder.write("own/.spvflow.toml", "[rules]\ndead-after-break = 'off'\n");
  const Finished run = spvflow({"check", "--format=concise", folder.path.string()});
  CHECK(run.errors == Containing{"Checked 3 files: 2 errors.\n"});
  CHECK(spvflow({"check", (folder.path / "third_party/x/e.spvasm").string()}).status == 0);
  CHECK(spvflow({"check", "--stdin-filename", (folder.path / "new.spvasm").string(), "-"}, loop_example()).status == 1);
}

TEST_CASE("a faulty configuration is named with its line") {
  const Folder folder;
  folder.write("a.spvasm", loop_example());
  for (const auto& [text, message] :
       std::map<std::string, std::string>{{"\nexcludes = []", ":2:1: unknown key `excludes`; the nearest is `exclude`"},
                                          {"[rules]\ndead-after-brake = 'off'",
                                           ":2:1: unknown rule `dead-after-brake`; the nearest is `dead-after-break`"},
                                          {"[rules]\nno-module = false", ":2:13: a rule is set to"},
                                          {"per-path = 1", ":1:12: per-path must be tables"},
                                          {"[[per-path]]\npaths = ['a']", ":1:1: [[per-path]] needs both"},
                                          {"[[per-path]]\nfiles = ['a']", ":2:1: unknown key `files`"},
                                          {"include = '*.x'", ":1:11: include must be a list"},
                                          {"target-env = ", ".spvflow.toml:1:"}}) {
    folder.write(".spvflow.toml", text);
    const Finished run = spvflow({"check", folder.path.string()});
    CHECK(run.status == 2);
    CHECK(run.errors == Containing{message});
  }
}

TEST_CASE("the configuration in the manual is accepted") {
  const std::string manual = read_file(SPVFLOW_SOURCE "/docs/configuration.md");
  const size_t begin = manual.find("```toml\n") + 8;
  const Folder folder;
  folder.write(".spvflow.toml", manual.substr(begin, manual.find("```", begin) - begin));
  CHECK(spvflow({"check", folder.write("a.spvasm", loop_example())}).errors == "Checked 1 file: no findings.\n");
}

TEST_CASE("allow comments silence their line, the next instruction or the file") {
  const auto found = [](std::string_view from, std::string_view to) {
    return rules_in(replaced(loop_example(), from, to), Severity::Warning);
  };
  CHECK(found("%increment = OpLabel", "%increment = OpLabel ; spvflow: allow(no-module, dead-after-break) on purpose")
            .empty());
  CHECK(found("  %increment = OpLabel", "; spvflow: allow(dead-after-break)\n\n; more\n%increment = OpLabel").empty());
  CHECK(found("%increment = OpLabel", "%increment = OpLabel ; 0x0140 ; spvflow: allow(dead-after-break)").empty());
  CHECK(found("; SPIR-V", "; SPIR-V\n; checked with spvflow: see the manual") == "dead-after-break");
  CHECK(found("; SPIR-V", "; spvflow: allow-file(dead-after-break)\n; SPIR-V").empty());
  CHECK(found("OpStore %total %i", "OpStore %total %i ; spvflow: allow(dead-after-break)") == "dead-after-break");
}

TEST_CASE("--fix replaces a file through its symlink, keeps its mode, and leaves others untouched") {
  const Folder folder;
  const std::string real = folder.write("real.txt", loop_example());
  const std::string guess = folder.write("guess.spvasm", example_of("bad-loop-merge"));
  fs::permissions(real, fs::perms(0640));
  fs::create_symlink(real, folder.path / "link.spvasm");
  const auto written = fs::last_write_time(guess);
  CHECK(spvflow({"check", "--fix", folder.path.string()}).errors ==
        Containing{"Checked 2 files: 1 error; 1 finding fixed.\n"});
  CHECK(fs::is_symlink(folder.path / "link.spvasm"));
  CHECK(fs::status(real).permissions() == fs::perms(0640));
  CHECK(rules_in(read_file(real), Severity::Warning).empty());
  CHECK((fs::last_write_time(guess) == written));
  CHECK(spvflow({"check", "--fix", "--unsafe-fixes", guess}).status == 0);
}

TEST_CASE("a failed write loses nothing") {
  const Folder folder;
  const std::string path = folder.write("a.spvasm", loop_example());
  const Finished run =
      run_tool({"sh", "-c", R"(ulimit -f 1; exec "$0" check --fix --format concise "$1")", SPVFLOW_PROGRAM, path});
  CHECK(run.status == 2);
  CHECK(run.errors == Containing{"cannot write"});
  CHECK(read_file(path) == loop_example());
  CHECK(std::distance(fs::directory_iterator(folder.path), {}) == 1);
}

TEST_CASE("--diff is the patch that --fix would make, and --fix on standard input prints the text") {
  const Folder folder;
  for (size_t seed = 0; seed < 25; ++seed) {
    Random random(seed);
    std::string text = with_slip(random, random_module(random));
    if (seed % 2 == 0) text.pop_back();
    const std::string path = folder.write("a.spvasm", text);
    const std::string diff = spvflow({"check", "--diff", "--unsafe-fixes", path}).output;
    CHECK(read_file(path) == text);
    if (!diff.empty()) CHECK(run_tool({"patch", "--fuzz=0", path}, diff).status == 0);
    CHECK(read_file(path) == spvflow({"check", "--fix", "--unsafe-fixes", "-"}, text).output);
  }
}

TEST_CASE("a closed pipe ends quietly") {
  const std::string noisy = replaced(large_module(Layout::Flat, 20'000), "OpStore", "OpStor");
  CHECK(run_tool({"sh", "-c", R"("$0" check - | head -c 1)", SPVFLOW_PROGRAM}, noisy).errors.empty());
}

#ifndef SPVFLOW_SANITIZED  // sanitizers reserve more address space than any limit
TEST_CASE("too little memory is a clear refusal") {
  const Finished run =
      run_tool({"sh", "-c", R"(ulimit -v 30000; exec "$0" check -)", SPVFLOW_PROGRAM}, deep_module(150'000));
  CHECK(run.status == 2);
  CHECK(run.errors == Containing{"out of memory"});
}
#endif

TEST_CASE("fmt aligns, and --check only tells") {
  const Folder folder;
  const std::string path =
      folder.write("a.spvasm", "OpCapability   Shader ; why\n%a  =\tOpTypeVoid %b = OpTypeBool\n OpStore  %a\n");
  CHECK(spvflow({"fmt", "--check", path}).status == 1);
  CHECK(spvflow({"fmt", path}).status == 0);
  CHECK(
      read_file(path) ==
      "               OpCapability Shader ; why\n          %a = OpTypeVoid\n          %b = OpTypeBool\n OpStore  %a\n");
  CHECK(spvflow({"fmt", "--check", path}).status == 0);
}

TEST_CASE("cfg prints the tree, DOT and JSON") {
  CHECK(spvflow({"cfg", "-"}, loop_example()).output == R"(function %main
  %entry → %loop  [line 22]
  loop %loop (merge %done, continue %increment)
    %loop → %body, %done (break)  [line 24]
    %body → %done (break)  [line 29]
    continue construct %increment
      %increment → %loop (back edge)  [line 32, unreachable]
  %done → OpReturn  [line 35]
)");
  CHECK(spvflow({"cfg", "--format=dot", "-"}, loop_example()).output == Containing{"f0b1 -> f0b3 [dir=back"});
  CHECK(Json::parse(spvflow({"cfg", "--format=json", "--function=main", "-"}, loop_example())
                        .output)["functions"][0]["blocks"][2] == Json::parse(R"({
    "id": "%body", "line": 29, "reachable": true, "predecessors": ["%loop"], "successors": ["%done"], "idom": "%loop", "ipdom": "%done",
    "structural_idom": "%loop", "merge": null, "continue": null, "uniform": true,
    "constructs": [{"kind": "loop", "header": "%loop"}]})"));
  CHECK(spvflow({"cfg", "--function=%mian", "-"}, loop_example()).errors == Containing{"the nearest is %main"});
}

}  // namespace spvflow::testing
