// `spvflow as`, and modules that are held as words.

#include "analysis/syntax/assembler.h"

#include "rules/engine/analysis.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

// Empty if it is refused. The generator's word is left out.
std::string words_from(const Finished& run) {
  return run.status == 0 ? run.output.substr(0, 8) + run.output.substr(12) : "";
}

void check_assembles_alike(const std::string& text, const std::vector<std::string>& options = {}) {
  CAPTURE(text);
  std::vector<std::string> ours{"as", "-o", "-", "-"};
  ours.insert(ours.begin() + 1, options.begin(), options.end());
  std::vector<std::string> theirs = ours;
  theirs[0] = "spirv-as";
  CHECK(words_from(spvflow(ours, text)) == words_from(run_tool(theirs, text)));
}

std::string assembled_here(const std::string& text) {
  const Assembled made = assemble(built_in_grammar, text, {});
  return {reinterpret_cast<const char*>(made.words.data()), made.words.size() * sizeof(uint32_t)};
}

}  // namespace

TEST_CASE("every fixture assembles to the words of spirv-as, or is refused as it is there") {
  require_current_tools();
  for (const Fixture& fixture : fixtures()) check_assembles_alike(fixture.module, {"--target-env", "spv1.5"});
}

TEST_CASE("literals, raw words and numbered ids assemble to the words of spirv-as") {
  require_current_tools();
  for (const char* text : {
           "%h = OpTypeFloat 16\n%a = OpConstant %h 0.1\n%b = OpConstant %h -0x1.8p-20",
           "%b = OpTypeFloat 16 BFloat16KHR\n%a = OpConstant %b 3.14159",
           "%e = OpTypeFloat 8 Float8E4M3EXT\n%a = OpConstant %e 0.3",
           "%l = OpTypeInt 64 1\n%a = OpConstant %l -5000000000\nOpSwitch %a %x 5000000000 %y -1 %z",
           "%c = OpTypeInt 8 1\n%a = OpConstant %c -128\n%b = OpConstant %c 128",
           "%a = OpConstant %later 1\n%later = OpTypeInt 32 0",
           "OpName %a \"\"\nOpName %a \"abc\"\nOpName %a \"four\"\nOpName %a \"a \\\"b\\\\\nc\"",
           "OpCapability !1\n!0x00020011 1\nOpStore %a !7 %b \"text\" 3",
           "OpUnknown(17, 2) 1",
           "%g = OpExtInstImport \"GLSL.std.450\"\n%a = OpExtInst %t %g Sqrt %b",
           "%n = OpExtInstImport \"NonSemantic.Mine\"\n%a = OpExtInst %t %n 7 %b %c",
           "%7 = OpTypeVoid\n%name = OpTypeBool\n%1 = OpTypeFunction %7\n%other = OpUndef %name",
           "; Version: 1.2\nOpCapability Shader",
       }) {
    check_assembles_alike(text);
    check_assembles_alike(text, {"--preserve-numeric-ids"});
  }
}

TEST_CASE("all syntax errors come in one run, and nothing is written") {
  const Folder folder;
  const std::string output = folder.write("out.spv", "earlier");
  const Finished run =
      spvflow({"as", "-o", output, folder.write("a.spvasm", "OpCapability Shadr\n%a = OpTypeInt 32\nOpRetrun\n")});
  CHECK(run.status == 1);
  CHECK(run.output == "");
  for (const char* error : {"a.spvasm:1:14: error[unknown-enumerant]", "a.spvasm:2:6: error[missing-operand]",
                            "a.spvasm:3:1: error[unknown-opcode]"})
    CHECK(run.errors == Containing{error});
  CHECK(read_file(output) == "earlier");
}

TEST_CASE("the assembler writes the file that it is given, or says why it cannot") {
  const Folder folder;
  const std::string text = "OpCapability Shader\n";
  CHECK(spvflow({"as", "-o", (folder.path / "a.spv").string()}, text).status == 0);
  CHECK(read_file(folder.path / "a.spv") == assembled_here(text));
  const Finished run = spvflow({"as", "-o", (folder.path / "absent/a.spv").string()}, text);
  CHECK(run.status == 1);
  CHECK(run.errors == Containing{"cannot write"});
}

TEST_CASE("a binary gets its text only when there is something to show") {
  size_t quiet = 0;
  for (const Fixture& fixture : fixtures()) {
    if (fixture.near_miss.empty()) continue;
    CAPTURE(fixture.path);
    Settings settings = settings_for(fixture.module);
    settings.least_shown = Severity::Warning;
    Analysis analysis(assembled_here(fixture.near_miss_module()), {}, settings);
    const bool has_findings = !analysis.linter.diagnostics().empty();
    CHECK(analysis.document.has_text() == has_findings);
    quiet += has_findings ? 0 : 1;
  }
  CHECK(quiet > 50);
}

TEST_CASE("a folder's grammar touches no other folder") {
  const Folder folder;
  const std::string text =
      "OpCapability Shader\nOpCapability Linkage\nOpCapability TimeTravelEXT\nOpMemoryModel Logical GLSL450\n";
  folder.write("b/next.json", R"({"operand_kinds": [{"kind": "Capability", "category": "ValueEnum",
                                  "enumerants": [{"enumerant": "TimeTravelEXT", "value": 9000}]}]})");
  folder.write("b/.spvflow.toml", R"(grammar = ["next.json"])");
  for (const char* name : {"a/1.spvasm", "b/2.spvasm", "c/3.spvasm"}) folder.write(name, text);
  const std::string report = spvflow({"check", "--format", "concise", folder.path.string()}).output;
  CHECK(report == Containing{"1.spvasm:3:14: warning[newer-than-grammar]"});
  CHECK(report.find("2.spvasm") == std::string::npos);
  CHECK(report == Containing{"3.spvasm:3:14: warning[newer-than-grammar]"});
}

}  // namespace spvflow::testing
