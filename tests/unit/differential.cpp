// Against the real spirv-as and spirv-val. SPVFLOW_CASES and SPVFLOW_SEED make a longer or another run.

#include "analysis/query/format.h"
#include "rules/engine/verified_fixes.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

std::string formatted(const std::string& text, Indent indent) {
  const Document document(text);
  FlowCache flows(document);
  Reader reader(flows);
  return edited(text, format_edits(reader, indent));
}

std::string binary_of(const std::string& text) {
  return run_tool({"spirv-as", "--target-env", "spv1.6", "-o", "-", "-"}, text).output;
}

}  // namespace

TEST_CASE("random modules with slips get spirv-val's verdict, and what --fix calls repaired is valid") {
  require_current_tools();
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", 300); ++seed) {
    Random random(seed);
    std::string text = random_module(random);
    REQUIRE_MESSAGE(rules_in(text).empty(), text);
    for (size_t slips = random.below(3); slips > 0; --slips) text = with_slip(random, text);
    const std::string complaint = complaint_of_tools(text);

    INFO("seed ", seed, "\n", text, complaint, findings_in(text));
    CHECK(rules_in(text).empty() == complaint.empty());
    const std::string fixed = fix_all(text, {}, complaint.empty() ? Safety::Safe : Safety::Unsafe).text;
    if (fixed == text || (!complaint.empty() && !rules_in(fixed).empty())) continue;
    const std::string after = complaint_of_tools(fixed);
    CHECK_MESSAGE(after.empty(), fixed, after);
  }
}

TEST_CASE("arbitrary graphs get spirv-val's verdict") {
  require_current_tools();
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", 300); ++seed) {
    Random random(seed);
    for (const std::string& text : {tangled_module(random), loop_back_module(random)}) {
      const std::string complaint = complaint_of_tools(text);
      CHECK_MESSAGE(rules_in(text).empty() == complaint.empty(), "seed ", seed, "\n", text, complaint);
    }
  }
}

TEST_CASE("a merge block that branches back to its loop may leave by no other way") {
  require_current_tools();
  const std::string text = example_module(R"(
%entry = OpLabel
         OpSelectionMerge %end None
         OpBranchConditional %cond %loop %end
 %loop = OpLabel
         OpLoopMerge %merge %loop None
         OpBranch %merge
%merge = OpLabel
         OpBranchConditional %cond %loop %end
  %end = OpLabel
         OpReturn)");
  CHECK(complaint_of_tools(text) != "");
  CHECK(findings_in(text) == Containing{"%merge is past the end of loop %loop but branches back to it"});
}

TEST_CASE("reflection below a function may name a kernel that is described inside it") {
  require_current_tools();
  const std::string text = R"(; With --target-env spv1.6
OpCapability Shader
%clspv = OpExtInstImport "NonSemantic.ClspvReflection.5"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
%name = OpString "main"
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%main = OpFunction %void None %fn
%entry = OpLabel
%kernel = OpExtInst %void %clspv Kernel %main %name
OpReturn
OpFunctionEnd
%argument = OpExtInst %void %clspv ArgumentSampler %kernel %zero %zero %zero
)";
  CHECK(complaint_of_tools(text) == "");
  CHECK(rules_in(text) == "");
}

TEST_CASE("fixtures get spirv-val's verdict, before and after each fix") {
  require_current_tools();
  for (const Fixture& fixture : fixtures()) {
    const Document document(fixture.module);
    Linter linter(document, settings_for(fixture.module));
    if (const std::string found = rules_in(fixture.module, Severity::Warning);
        found == "no-module" || found == "newer-than-grammar" || found == "text-outside-module")
      continue;
    const std::string complaint = complaint_of_tools(fixture.module);
    const size_t errors = split(rules_in(fixture.module), ' ').size();
    INFO(fixture.path, complaint);
    CHECK((errors == 0) == complaint.empty());
    if (errors > 1) {
      CHECK(complaint_of_tools(fix_all(fixture.module, {}, Safety::Unsafe).text) == "");
      continue;
    }
    for (const std::vector<Fix>& fixes :
         verified_fixes(linter, linter.diagnostics(), errors > 0 ? Severity::Error : Severity::Hint))
      for (const Fix& fix : fixes)
        CHECK_MESSAGE(complaint_of_tools(edited(fixture.module, edits_of(fix))) == "", fix.title);
  }
}

TEST_CASE("near misses are valid") {
  require_current_tools();
  for (const Fixture& fixture : fixtures())
    if (!fixture.near_miss.empty()) CHECK_MESSAGE(complaint_of_tools(fixture.near_miss_module()) == "", fixture.path);
}

TEST_CASE("literals are taken or refused as spirv-as does") {
  require_current_tools();
  const auto literals = split(
      "0 -0 +1 010 08 0x 0XfF 0xffffffff -0x80 128 -129 4294967296 18446744073709551616 -9223372036854775808 "
      "1. .5 . 1e 1E+2 448 449 65535 65536 3.4028235e38 3.4028236e38 1e309 1e-400 1.5f inf 0x1p 0x1P3 0x1.8p+128 0x.8p0 0x1.8 --1",
      ' ');
  for (const char* type :
       {"Int 8 1", "Int 32 0", "Int 64 1", "Float 16", "Float 32", "Float 64", "Float 8 Float8E4M3EXT"})
    for (const std::string& literal : literals) {
      const std::string text =
          fmt::format("OpCapability Shader\n%t = OpType{}\n%c = OpConstant %t {}\n", type, literal);
      const std::string found = rules_in(text);
      const bool is_refused =
          found.find("bad-literal") != std::string::npos || found.find("malformed-operand") != std::string::npos;
      CHECK_MESSAGE(is_refused == binary_of(text).empty(), text);
    }
}

TEST_CASE("every style of spirv-dis gives the same findings") {
  require_current_tools();
  for (const char* rule : {"dead-after-break", "use-not-dominated", "bad-loop-merge"})
    for (const char* style : {"--raw-id", "--no-indent", "--nested-indent", "--comment", "--offsets", "--no-header"})
      CHECK(rules_in(run_tool({"spirv-dis", style, "-"}, binary_of(example_of(rule))).output, Severity::Warning) ==
            rule);
}

TEST_CASE("indenting by nesting leaves what spirv-dis has indented so") {
  require_current_tools();
  for (const Layout layout : {Layout::Functions, Layout::Switch}) {
    const std::string indented =
        run_tool({"spirv-dis", "--nested-indent", "-"}, binary_of(large_module(layout, 200))).output;
    REQUIRE(indented == Containing{"=     OpLabel"});
    CHECK(formatted(indented, Indent::Nested) == indented);
  }
}

TEST_CASE("formatting is idempotent, and keeps the binary, the comments and the line endings") {
  require_current_tools();
  const std::vector<std::string> gaps{" ", " ", " ", " ", " ", " ", " ", "\t", "   ", "\n", " ; a \"comment\n"};
  for (size_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const std::string tidy = replaced(
        random_module(random),
        "%void =", "%s = OpString \"é~~;\n~\\\"\"\n%float = OpTypeFloat 32\n%f = OpConstant %float 1.5e-3\n%void =");
    std::string text;
    for (const char c : tidy.substr(tidy.find("OpCapability")))
      text += c == ' ' ? random.pick(gaps) : std::string(1, c == '~' ? ' ' : c);
    text += "; no newline";
    if (random.one_in(2)) text = replaced(text, "\n", "\r\n");
    const Indent nested = random.one_in(2) ? Indent::Nested : Indent::Flat;
    const std::string once = formatted(text, nested);
    CAPTURE(text);
    CHECK(formatted(once, nested) == once);
    REQUIRE(!binary_of(text).empty());
    CHECK(binary_of(once) == binary_of(text));
    CHECK(replaced(replaced(once, " ", ""), "\t", "") == replaced(replaced(text, " ", ""), "\t", ""));
    const std::string disassembled = run_tool({"spirv-dis", "-"}, binary_of(text)).output;
    CHECK(formatted(run_tool({"spirv-dis", "--no-indent", "-"}, binary_of(text)).output, Indent::Flat) == disassembled);
  }
}

}  // namespace spvflow::testing
