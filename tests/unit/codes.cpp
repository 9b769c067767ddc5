// Each diagnostic code has a case or a fixture. SPVFLOW_UPDATE=1 writes the messages of the cases anew.

#include <set>

#include "analysis/syntax/assembler.h"
#include "rules/engine/analysis.h"
#include "tests/support/cases.h"
#include "tests/support/growing.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

struct Shown {
  std::string code;
  Severity severity;
  std::string words;  // the text that is marked, and the message
};

std::string full_name(const Rule& rule, const DiagnosticCode* code) {
  return code ? fmt::format("{}/{}", rule.name, code->name) : std::string(rule.name);
}

std::vector<Shown> shown_in(const std::string& file, const Settings& settings, const std::string& name = "") {
  Analysis analysis(file, {.name = name}, settings);
  std::vector<Shown> all;
  for (const Diagnostic& one : analysis.linter.diagnostics())
    all.push_back({full_name(one.rule(), one.finding->code), one.severity,
                   fmt::format("{} at `{}`: {}", name_of(one.severity),
                               split(analysis.document.text().slice(one.range) + "\n", '\n')[0], one.message())});
  return all;
}

// The errors, and any finding with this code.
std::vector<Shown> relevant(std::vector<Shown> all, const std::string& code) {
  std::erase_if(all, [&](const Shown& one) { return one.severity != Severity::Error && one.code != code; });
  return all;
}

std::string place_of(const CaseFile& file, const Case& one) {
  return fmt::format("{}:{}: {}", file.path.string(), one.line + 1, one.code);
}

std::string binary_from(const std::string& text, MinorVersion version = 0) {
  const std::vector<uint32_t> words = assemble(built_in_grammar, text, {version}).words;
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

// What no case can show: a binary, a host file, a file without a module, or a huge input.
struct GeneratedInput {
  std::string code;
  std::string contents;
  std::string name = "a.spvasm";
};

std::string generated_shader(std::string_view declarations, std::string_view body = "") {
  return fmt::format(R"(OpCapability Shader
OpCapability Int16
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 64 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%two = OpConstant %uint 2
%cond = OpSpecConstantTrue %bool
%local = OpTypePointer Function %uint
{}
%main = OpFunction %void None %fn
%entry = OpLabel
{}
OpReturn
OpFunctionEnd
)",
                     declarations, body);
}

std::vector<GeneratedInput> inputs_in_other_forms() {
  const auto binary_with = [](std::string_view declarations, std::string_view body = "") {
    return binary_from(generated_shader(declarations, body));
  };
  const std::string shader = generated_shader("");
  return {{"unknown-opcode/number", binary_with("", "OpUnknown(999, 1)")},
          {"unknown-enumerant/number", binary_with("%p = OpTypePointer !999 %uint")},
          {"unknown-enumerant/not-computable", binary_with("%c = OpSpecConstantOp %uint !61 %two")},
          {"unknown-extended-instruction/number", binary_with("", "%x = OpExtInst %uint %glsl !999 %two")},
          {"bad-literal/word-count", binary_with("%long = OpTypeInt 64 0\n%c = OpConstant %long !1")},
          {"bad-literal/high-bits", binary_with("%short = OpTypeInt 16 0\n%c = OpConstant %short !0x10000")},
          {"bad-literal/type-comes-later", binary_with("%c = OpConstant %int !1\n%int = OpTypeInt 32 1")},
          {"bad-shader-command/early-end", "SHADER compute a SPIRV-ASM\n; BLEND\n" + shader + "END\n", "a.amber"},
          {"bad-shader-command/no-end", "SHADER compute a SPIRV-ASM\n" + shader, "a.amber"},
          {"bad-shader-command/unknown-environment", "SHADER compute a SPIRV-ASM TARGET_ENV spv9\n" + shader + "END\n",
           "a.amber"},
          {"undefined-id/no-declarations", shader.substr(shader.find("%main = "))},
          {"no-module/empty", ""},
          {"no-module/bare-cr", replaced("; SPIR-V\n" + shader, "\n", "\r")},
          {"no-module/other-kind-of-file", "#version 450\nvoid main() {}\n"}};
}

std::vector<GeneratedInput> huge_inputs() {
  constexpr size_t count = 500;
  const std::string variables = for_each_index(count, "%x{0} = OpVariable %local Function\n");
  const std::string stores = for_each_index(count, "OpStore %x{0} %two\n");
  const std::string loads = for_each_index(count, "%v{0} = OpLoad %uint %x{0}\n");
  const std::string opening = "OpSelectionMerge %m{0} None\nOpBranchConditional %cond %t{0} %m{0}\n%t{0} = OpLabel\n";
  const std::string closing = "OpBranch %m{0}\n%m{0} = OpLabel\n";
  const std::string stores_in_both_arms =
      "OpSelectionMerge %both None\nOpBranchConditional %cond %one %other\n%one = OpLabel\n" + stores +
      "OpBranch %both\n%other = OpLabel\n" + stores + "OpBranch %both\n%both = OpLabel\n";
  std::string deep_stores = for_each_index(count, opening) + stores + "OpControlBarrier %two %two %two\n";
  for (size_t depth = count; depth-- > 0;) deep_stores += fmt::format(fmt::runtime(closing), depth);
  return {
      {"instruction-too-long/words", generated_shader("%s = OpString \"" + std::string(size_t{1} << 18, 'x') + '"')},
      {"instruction-too-long/cases", generated_shader("", "OpSelectionMerge %m None\nOpSwitch %two %m" +
                                                              for_each_index(16'384, " {0} %m") + "\n%m = OpLabel")},
      {"left-unchecked/uninitialized-reads",
       generated_shader("", variables + stores_in_both_arms + for_each_index(count, opening + closing) + loads)},
      {"left-unchecked/divergence", generated_shader("", variables + deep_stores + loads)},
      {"left-unchecked/constructs",
       generated_shader("", for_each_index(count, "${{code}}\nOpNop\nOpBranch %b{0}\n%b{0} = OpLabel\n") +
                                "OpSwitch %two %one 0 %other\n%one = OpLabel\nOpReturn\n%other = OpLabel")}};
}

std::vector<GeneratedInput> generated_inputs() {
  std::vector<GeneratedInput> all = inputs_in_other_forms();
  std::ranges::move(huge_inputs(), std::back_inserter(all));
  return all;
}

}  // namespace

TEST_CASE("each generated input shows its code") {
  for (const GeneratedInput& input : generated_inputs()) {
    CAPTURE(input.code);
    CHECK(std::ranges::count(shown_in(input.contents, {}, input.name), input.code, &Shown::code) == 1);
  }
}

TEST_CASE("no finding lacks a code if its rule has codes") {
  std::set<std::string_view> with_codes;
  for (const DiagnosticCode* code : DiagnosticCode::all()) with_codes.insert(code->rule.name);
  const auto check_findings = [&](const std::string& module) {
    for (const Shown& one : shown_in(module, settings_for(module)))
      CHECK_MESSAGE(!with_codes.contains(one.code), one.code, ": ", one.words);
  };
  for (const CaseFile& file : case_files())
    for (const Case& one : file.cases) check_findings(one.wrong);
  for (const Fixture& fixture : fixtures()) check_findings(fixture.module);
}

TEST_CASE("each case gives its one finding, and none without the slip") {
  for (CaseFile& file : case_files()) {
    for (Case& one : file.cases) {
      INFO(place_of(file, one));
      const std::vector<Shown> wrong = relevant(shown_in(one.wrong, settings_for(one.wrong)), one.code);
      const bool is_just_that = wrong.size() == 1 && wrong[0].code == one.code;
      CHECK_MESSAGE(is_just_that, findings_in(one.wrong));
      CHECK_MESSAGE(relevant(shown_in(one.right, settings_for(one.right)), one.code).empty(), findings_in(one.right));
      if (is_just_that && knob("SPVFLOW_UPDATE", 0) != 0) one.message = wrong[0].words;
      if (is_just_that) CHECK(wrong[0].words == one.message);
    }
    if (knob("SPVFLOW_UPDATE", 0) != 0) file.update();
  }
}

TEST_CASE("a case's binary has the verdict of its text, and needs no text if it is valid") {
  for (const CaseFile& file : case_files())
    for (const Case& one : file.cases) {
      INFO(place_of(file, one));
      Settings settings = settings_for(one.wrong);
      settings.least_shown = Severity::Warning;
      const MinorVersion version = settings.target.environment->highest;
      if (const std::string wrong = binary_from(one.wrong, version); !wrong.empty())
        CHECK(relevant(shown_in(wrong, settings), "").empty() != one.message.starts_with("error"));
      Analysis right(binary_from(one.right, version), {}, settings);
      if (right.linter.diagnostics().empty()) CHECK(!right.document.has_text());
    }
}

TEST_CASE("every code is shown by a case, a fixture or a generated input") {
  std::set<std::string> shown;
  for (const char* folder : {"cases", "pipelines"})
    for (const CaseFile& file : case_files(folder))
      for (const Case& one : file.cases) shown.insert(one.code);
  for (const Fixture& fixture : fixtures())
    for (const Shown& one : shown_in(fixture.module, settings_for(fixture.module))) shown.insert(one.code);
  for (const GeneratedInput& input : generated_inputs()) shown.insert(input.code);
  std::set<std::string> defined;
  for (const DiagnosticCode* code : DiagnosticCode::all()) {
    const std::string name = full_name(code->rule, code);
    CAPTURE(name);
    CHECK(defined.insert(name).second);
    CHECK(shown.contains(name));
  }
}

TEST_CASE("the tools refuse each case that is an error, and no other, and cite no other VUID") {
  require_current_tools();
  for (const CaseFile& file : case_files())
    for (const Case& one : file.cases) {
      INFO(place_of(file, one));
      const std::string complaint = complaint_of_tools(one.wrong);
      CHECK_MESSAGE(complaint.empty() != one.message.starts_with("error"), complaint);
      CHECK(complaint_of_tools(one.right) == "");
      const std::vector<std::string> theirs = vuids_in(complaint);
      for (const std::string& vuid : theirs | std::views::take(1))
        CHECK_MESSAGE((one.message == Containing{vuid}), one.message, "\n", complaint);
    }
}

}  // namespace spvflow::testing
