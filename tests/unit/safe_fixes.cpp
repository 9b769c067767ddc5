// A safe fix rests on no guess, and no edit damages what stands around a module.

#include "analysis/query/format.h"
#include "analysis/query/navigation.h"
#include "rules/engine/structurizing.h"
#include "rules/engine/verified_fixes.h"
#include "tests/unit/hosts.h"

namespace spvflow::testing {
namespace {

Settings settings_under(std::string_view environment) { return {.target = {find_environment(environment)}}; }

std::string after_fixes(const std::string& text, Safety boldest, const std::string& name = "a.spvasm",
                        std::string_view environment = "") {
  return spvflow::fix_all(Document(text, FileHint{name}), settings_under(environment), boldest).text;
}

std::string findings_under(const std::string& text, const std::string& name, std::string_view environment) {
  const Document document(text, FileHint{name});
  Linter linter(document, settings_under(environment));
  return rendered(linter);
}

// The text after the first fix of the first finding, which may be a hint.
std::string after_first_fix(const std::string& text) {
  const Document document(text);
  Linter linter(document, {});
  return edited(text, edits_of(verified_fixes(linter, linter.diagnostics()).at(0).at(0)));
}

std::string after_formatting(const std::string& text, const std::string& name) {
  const Document document(text, FileHint{name});
  FlowCache flows(document);
  Reader reader(flows);
  return edited(text, format_edits(reader, Indent::Flat));
}

bool tools_accept(const std::string& module, MinorVersion version) {
  const std::string environment = fmt::format("spv1.{}", version);
  const Finished assembled = run_tool({"spirv-as", "--target-env", environment, "-o", "-", "-"}, module);
  return assembled.status == 0 &&
         run_tool({"spirv-val", "--target-env", environment, "-"}, assembled.output).status == 0;
}

// Valid from SPIR-V 1.4, whose interfaces list Private variables.
std::string storing_module() { return example_module("%entry = OpLabel\nOpStore %out %one\nOpReturn"); }
std::string with_short_interface(const std::string& module) { return replaced(module, "\"main\" %out", "\"main\""); }

const std::string orphan_block = "%orphan = OpLabel\nOpReturn\n";
std::string orphaned_module() { return example_module("%entry = OpLabel\nOpReturn\n" + orphan_block); }

}  // namespace

TEST_CASE("what the tools accept before --fix, under any version, they accept after, in each kind of host") {
  require_current_tools();
  std::vector<std::string> modules{loop_example()};
  for (const Fixture& fixture : fixtures()) modules.push_back(fixture.module);
  for (const Rule* rule : all_rules())
    if (!rule->example.empty()) modules.push_back(example_module(rule->example));
  std::vector<HostKind> hosts = host_kinds;
  hosts.push_back({"a.spvasm"});
  const std::array environments{"", "spv1.0", "spv1.6", "vulkan1.1", "vulkan1.3"};

  // Many hosts give the same text, and the tools take most of the time.
  std::map<std::pair<std::string, MinorVersion>, bool> verdicts;
  const auto accepted = [&](const std::string& module, MinorVersion version) {
    const auto [verdict, is_new] = verdicts.try_emplace({module, version});
    if (is_new) verdict->second = tools_accept(module, version);
    return verdict->second;
  };
  Random random(knob("SPVFLOW_SEED", 0));
  size_t valid_and_changed = 0;
  for (const std::string& original : modules) {
    std::string module = tight(random.one_in(2) ? original : with_short_interface(original));
    if (random.one_in(2)) module = fmt::format("; Version: 1.{}\n{}", random.below(newest_version + 1), module);
    for (const HostKind& host : hosts) {
      const std::string file = host.around(module);
      const std::string environment = random.pick(environments);
      const std::string fixed = after_fixes(file, Safety::Safe, host.name, environment);
      if (fixed == file) continue;
      INFO(host.name, " under ", environment, "\n", file, "\n", fixed);
      CHECK(host.is_editable);
      CHECK(fixed.starts_with(host.before));
      CHECK(fixed.ends_with(host.after));
      const std::string after = replaced(Document(fixed, FileHint{host.name}).text().whole(), "\r", "");
      for (MinorVersion version = 0; version <= newest_version; ++version)
        if (accepted(module, version)) {
          ++valid_and_changed;
          CHECK_MESSAGE(accepted(after, version), "SPIR-V 1.", version);
        }
    }
  }
  CHECK(valid_and_changed > 50);
}

TEST_CASE("a fix that suits only some versions is unsafe") {
  const std::string listed = "; Version: 1.0\n" + storing_module();
  CHECK(after_fixes(listed, Safety::Safe) == listed);
  CHECK(after_fixes(listed, Safety::Unsafe) == with_short_interface(listed));
  const std::string unlisted = with_short_interface(storing_module());
  CHECK(after_fixes(unlisted, Safety::Safe, "a.spvasm", "vulkan1.3") == unlisted);
  CHECK(after_fixes(unlisted, Safety::Unsafe, "a.spvasm", "vulkan1.3") == storing_module());
  const std::string twice = replaced(storing_module(), "\"main\" %out", "\"main\" %out %out");
  CHECK(after_fixes(twice, Safety::Safe, "a.spvasm", "spv1.5") == storing_module());
}

TEST_CASE("a version comment counts for nothing in Amber") {
  const std::string module = "; Version: 1.0\n" + storing_module();
  CHECK(rules_in(module) == "interface-mismatch");
  CHECK(findings_under("SHADER compute a SPIRV-ASM\n" + module + "END\n", "a.amber", "") == "");
  CHECK(findings_under("[compute shader spirv]\n" + module, "a.vkscript", "") == "");
  CHECK(findings_under("SHADER compute a SPIRV-ASM TARGET_ENV vulkan1.2\n" + module + "END\n", "a.amber", "") == "");
  CHECK(findings_under("SHADER compute a SPIRV-ASM TARGET_ENV spv1.3\n" + module + "END\n", "a.amber", "") ==
        Containing{"error[interface-mismatch]"});
}

TEST_CASE("a version comment above the environment's highest is pointed out") {
  const std::string module = "; Version: 1.4\n" + storing_module();
  CHECK(findings_under(module, "a.spvasm", "vulkan1.2") == "");
  CHECK(findings_under(with_short_interface(module), "a.spvasm", "spv1.3") == "");
  const std::string lowered = findings_under(with_short_interface(module), "a.spvasm", "vulkan1.1");
  CHECK(lowered.starts_with("1:12-1:15 warning[wrong-version] vulkan1.1 takes SPIR-V 1.3 at most"));
  CHECK(std::ranges::count(lowered, '\n') == 1);
  CHECK(findings_under(module, "a.spvasm", "vulkan1.1") ==
        Containing{"  1:12-1:15 the module states 1.4, but vulkan1.1 takes 1.3 at most"});
}

TEST_CASE("a fix is unsafe in a test, a program's string, a fragment and a template") {
  const std::string work = "%work = OpLabel\nOpBranch %last\n";
  const std::string last = "%last = OpLabel\nOpReturn\n";
  const std::string module = example_module("%entry = OpLabel\nOpBranch %work\n" + last + std::string(trimmed(work)));
  REQUIRE(after_fixes(module, Safety::Safe) != module);
  const std::vector<std::pair<std::string, std::string>> files = {
      {"a.spvasm", "; RUN: not spirv-val %s\n" + module},
      {"a.spvasm", module + "; CHECK-NOT: OpKill\n"},
      {"a.spvasm", module + ";CHECK: OpLabel\r\n"},
      {"a.amber", "SHADER compute a SPIRV-ASM\n" + module + "END\nEXPECT b IDX 0 EQ 1\n"},
      {"a.vkscript", "[compute shader spirv]\n" + module + "[test]\nprobe ssbo int 0 0 == 1\n"},
      {"a.md", "<!-- RUN: true -->\n```spirv\n" + module + "```\n"},
      {"a.cpp", "run(R\"(" + module + ")\");\n"},
      {"a.spvasm", module.substr(module.find("%main = "))},
      {"a.spvasm", replaced(module, "OpMemoryModel", "${extensions}\nOpMemoryModel")},
      {"a.spvasm", replaced(module, "LocalSize 1", "LocalSize @WIDTH@")},
      {"a.spvasm", "#include \"common.inc\"\n" + module},
      {"a.spvasm", module + "@MORE_FUNCTIONS@\n"},
      {"a.comp", "#version 450\nvoid main() {}\n/* gives:\n" + module + "*/\n"}};
  for (const auto& [name, file] : files) {
    CAPTURE(file);
    CHECK(after_fixes(file, Safety::Safe, name) == file);
    CHECK(after_fixes(file, Safety::Unsafe, name) == replaced(file, last + work, work + last));
  }
  CHECK(rules_in(after_fixes("; RUN: true\n" + orphaned_module(), Safety::Unsafe), Severity::Warning) == "");
  CHECK(spvflow({"check", "-"}, files[0].second).output == Containing{"(unsafe: this test states what it expects)"});
}

TEST_CASE("a title, a word in a comment or a quoted test leaves a fix safe") {
  const std::string module = orphaned_module();
  for (const std::string& file :
       {"tests/a.spvasm\n" + module, module + "SKIP: FAILED\n", "; CHECK this, and RERUN: soon\n" + module,
        replaced(module, "%void = ", "%source = OpString \"f();\n// CHECK: f\n\"\n%void = ")}) {
    CAPTURE(file);
    const std::string fixed = after_fixes(file, Safety::Safe);
    CHECK(replaced(fixed, "\n\n", "\n") == replaced(replaced(file, orphan_block, ""), "\n\n", "\n"));
  }
  CHECK(after_fixes("title\n" + storing_module(), Safety::Unsafe) == "; title\n" + storing_module());
}

TEST_CASE("dead code that was not understood is not deleted by a safe fix") {
  const std::string module =
      replaced(orphaned_module(), "%orphan = OpLabel\n", "%orphan = OpLabel\nOpStore %out %one TimeTravelEXT\n");
  REQUIRE(rules_in(module, Severity::Warning) == "dead-after-break newer-than-grammar");
  CHECK(after_fixes(module, Safety::Safe) == module);
}

TEST_CASE("half of a module in C++ is not closed") {
  const std::string half = "auto a = R\"(" + replaced(storing_module(), "OpFunctionEnd\n", "") + ")\";\n";
  CHECK(after_fixes(half, Safety::Safe, "a.cpp") == half);
  CHECK(lines_and_rules(half + "run(std::string(a));", "a.cpp") == Containing{"unclosed-function"});
  CHECK(lines_and_rules(half + "run(std::string(a) + end);", "a.cpp") == "");
  CHECK(lines_and_rules(half + "run(std::string(a).append(end));", "a.cpp") == "");
}

TEST_CASE("a merge conflict is one error, and nothing in its file is fixed") {
  const std::string plain = orphaned_module();
  const std::string inner = "<<<<<<< HEAD\nOpNop\n||||||| base\n=======\n>>>>>>> theirs\n";
  const std::string within = replaced(plain, "%entry = OpLabel\n", "%entry = OpLabel\n" + inner);
  const std::vector<std::pair<std::string, std::string>> files = {
      {"a.spvasm", "<<<<<<< HEAD\n; SPIR-V\n" + plain + "=======\n; SPIR-V\n" + plain + ">>>>>>> theirs\n"},
      {"a.spvasm", "<<<<<<< HEAD\n; one\n=======\n; other\n>>>>>>> theirs\n" + plain},
      {"a.spvasm", plain + ">>>>>>> theirs\r\n"},
      {"a.spvasm", within},
      {"a.amber", "SHADER compute a SPIRV-ASM\n" + within + "END\n"},
      {"a.cpp", "run(preamble + R\"(" + within.substr(within.find("%main = ")) + ")\");\n"}};
  for (const auto& [name, file] : files) {
    CAPTURE(file);
    const std::string errors = lines_and_rules(file, name, 0, Severity::Error);
    CHECK(errors.substr(errors.find(' ') + 1) == "merge-conflict;");
    CHECK(after_fixes(file, Safety::Unsafe, name) == file);
  }
  const Folder folder;
  folder.write("a.asm.frag", files[0].second);
  CHECK(spvflow({"check", "--all", folder.path.string()}).output == Containing{"error[merge-conflict]"});
  CHECK(rules_in("Results\n=======\n" + storing_module(), Severity::Warning) == "text-outside-module");
}

TEST_CASE("a slip in the first line is no title") {
  for (const std::string slip : {"0pCapability", "pCapability", "OOpCapability", "ОpCapability", "Capability",
                                 "Op Capability", "// OpCapability", "-OpCapability", "OpCapability:"}) {
    CAPTURE(slip);
    CHECK(lines_and_rules(slip + " Int64\n" + storing_module(), "a.spvasm", 0, Severity::Error).starts_with("1 "));
  }
  const std::string module = "OpCapability Int64\n" + storing_module();
  CHECK(after_fixes("0" + module.substr(1), Safety::Unsafe) == module);
  for (const std::string title : {"Capability tests", "missing the capability Int64", "OpPhi tests", "top/Label"})
    CHECK(rules_in(title + "\n" + storing_module(), Severity::Warning) == "text-outside-module");
}

TEST_CASE("an OpLine above a label stays with its block") {
  const auto module = [](const std::string& code) {
    return replaced(example_module(code), "%void = ", "%file = OpString \"a.comp\"\n%void = ");
  };
  const std::string entry = "%entry = OpLabel\nOpBranch %work\n";
  const std::string dead = "OpLine %file 1 1\n%dead = OpLabel\nOpBranch %work\n";
  const std::string work = "OpLine %file 2 1\n%work = OpLabel\nOpBranch %last\n";
  const std::string last = "OpLine %file 3 1\n%last = OpLabel\nOpReturn\n";
  const std::string right = module(entry + work + last + "OpNoLine");
  CHECK(after_fixes(module(entry + dead + work + last + "OpNoLine"), Safety::Safe) == right);
  CHECK(after_fixes(module(entry + last + work), Safety::Safe) == module(entry + work + last));

  const std::string main = "%main = OpFunction %void None %fn\n" + entry + work + last + "OpFunctionEnd";
  const std::string unused =
      "OpLine %file 4 1\n%f = OpFunction %void None %fn\n%g = OpLabel\nOpReturn\nOpFunctionEnd\n";
  CHECK(after_first_fix(module(unused + main)) == module(main));
}

TEST_CASE("cases with one value keep their order") {
  const auto module = [](const std::string& cases, const std::string& end_of_b) {
    return example_module(
        "%entry = OpLabel\nOpSelectionMerge %end None\nOpSwitch %n %end " + cases +
        "\n%a = OpLabel\nOpStore %out %one\nOpBranch %end\n%b = OpLabel\nOpStore %out %zero\nOpBranch " + end_of_b +
        "\n%end = OpLabel\nOpReturn");
  };
  for (const std::string& text : {module("1 %a 2 %b 0x2 %a", "%end"), module("1 %a 1 %b", "%a")}) {
    CAPTURE(text);
    CHECK(after_fixes(text, Safety::Unsafe) == text);
    CHECK(structurize(Document(text), {}).fixed.edits.empty());
  }
  CHECK(after_fixes(module("1 %a 1 %b 2 %a", "%end"), Safety::Safe) == module("1 %a 2 %a 1 %b", "%end"));
}

TEST_CASE("a function that a decoration group exports is used") {
  const std::string module = replaced(
      replaced(storing_module(), "OpMemoryModel", "OpCapability Linkage\nOpMemoryModel"), "%void = ",
      "OpDecorate %group LinkageAttributes \"f\" Export\n%group = OpDecorationGroup\nOpGroupDecorate %group %f\n%void = ");
  const std::string function = "%f = OpFunction %void None %fn\n%start = OpLabel\nOpReturn\nOpFunctionEnd\n";
  CHECK(rules_in(module + function, Severity::Hint) == "");
  CHECK(rules_in(replaced(module, "LinkageAttributes \"f\" Export", "RelaxedPrecision") + function, Severity::Hint) ==
        "unused-function");
}

TEST_CASE("an id that another piece defines is not renamed from a use") {
  const std::string file = "auto a = R\"(" + host_declarations + ")\";\nrun(a + b + R\"(" + sound_function + ")\");\n";
  const Document document(file, FileHint{"a.cpp"});
  FlowCache flows(document);
  const Reader reader(flows);
  const auto renaming = [&](std::string_view use) {
    return rename_at(reader, document.from_file(static_cast<uint32_t>(file.rfind(use) + 1)), "other");
  };
  CHECK(renaming("%c %then").refusal == Containing{"another piece defines %c"});
  CHECK(edited(file, document.file_edits(renaming("%then").edits).value()) == replaced(file, "%then", "%other"));
}

TEST_CASE("a diff is not formatted, and the blocks beside it are") {
  const std::string diff = " %a = OpLabel\n-OpBranch %b\n+OpBranch %c\n %c = OpLabel\n OpReturn\n OpFunctionEnd\n";
  const std::string whole = "```spirv\n" + storing_module() + "```\n";
  REQUIRE(after_formatting(whole, "a.md") != whole);
  for (const std::string language : {"diff", "", "spirv"}) {
    const std::string fence = "```" + language + "\n" + diff + "```\n";
    CHECK(after_formatting(fence + whole, "a.md") == fence + after_formatting(whole, "a.md"));
  }
  const std::string patch = "--- a\n+++ b\n@@ -1,6 +1,6 @@\n OpCapability Shader\n" + diff;
  CHECK(after_formatting(patch, "-") == patch);
}

}  // namespace spvflow::testing
