// Files as people keep them, and files at the limits.

#include "rules/engine/verified_fixes.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {

TEST_CASE("line endings, a BOM, tabs and a missing last newline change no finding") {
  for (const Fixture& fixture : fixtures()) {
    CAPTURE(fixture.path);
    const std::string clean = findings_in(fixture.module);
    CHECK(findings_in(replaced(fixture.module, "\n", "\r\n")) == clean);
    CHECK(findings_in("\xEF\xBB\xBF" + fixture.module) == clean);
    CHECK(findings_in(fixture.module.substr(0, fixture.module.size() - 1)) == clean);
    CHECK(rules_in(replaced(fixture.module, "  ", "\t"), Severity::Hint) == rules_in(fixture.module, Severity::Hint));
  }
}

TEST_CASE("each module of a file is checked by itself, and the text around them is a warning") {
  const std::string good = loop_example();
  const std::string bad = "; SPIR-V\n" + example_of("undefined-id");
  CHECK(rules_in("OpPhi tests \"\n\n" + good + bad + good + "error: in\n  %done = OpLabel\n", Severity::Warning) ==
        "text-outside-module dead-after-break undefined-id dead-after-break text-outside-module");
  CHECK(rules_in("a title\n" + example_of("redundant-phi"), Severity::Warning) == "text-outside-module");
  CHECK(rules_in(replaced(good, "%void =", "%text = OpString \"\n; SPIR-V\n\"\n%void =")).empty());
}

TEST_CASE("what is not assembly gets one message") {
  using namespace std::string_literals;
  CHECK(findings_in("\x03\x02\x23\x07\0\0\1\0"s) == Containing{"error[damaged-binary] this binary is cut short"});
  std::string wide;
  for (const char c : loop_example()) wide += {c, '\0'};
  CHECK(rules_in(wide) == "not-text");
  CHECK(findings_in(wide) == Containing{"UTF-16"});
  CHECK(rules_in("OpStore %a") == "missing-operand");
  CHECK(findings_in("") == "1:1-1:1 warning[no-module] this file is empty\n");
  CHECK(rules_in("SKIP: FAILED\n\n%1 = func():void {\n  OpStore %a\n", Severity::Hint) == "no-module");
  CHECK(findings_in(replaced(loop_example(), "\n", "\r")) == Containing{"bare CR"});
}

TEST_CASE("limits of the format are one error each") {
  CHECK(rules_in(deep_module(1023)).empty());
  CHECK(rules_in(deep_module(1024)) == "nesting-too-deep");
  CHECK(rules_in(deep_module(100'000)) == "nesting-too-deep");
  const auto with_string = [](size_t bytes) {
    return fmt::format(
        "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical Simple\n%s = OpString \"{}\"\n",
        std::string(bytes, 'x'));
  };
  CHECK(rules_in(with_string(65533 * 4 - 1)).empty());
  CHECK(rules_in(with_string(65533 * 4)) == "instruction-too-long");
}

TEST_CASE("hundreds of errors in one function are each traced and repaired") {
  const std::string original = large_module(Layout::Flat, 6000);
  std::vector<std::string> lines = split(original, '\n');
  const size_t removed =
      std::erase_if(lines, [](const std::string& line) { return line.find("OpSelectionMerge") != std::string::npos; });
  const std::string broken = fmt::format("{}\n", fmt::join(lines, "\n"));
  CHECK(split(rules_in(broken), ' ') == std::vector<std::string>(removed, "missing-selection-merge"));
  CHECK((fix_all(broken, {}, Safety::Unsafe).text == original));
}

TEST_CASE("fixing deletes no code that a slip has cut off") {
  const std::string original = example_module(R"(
%entry = OpLabel
         OpBranch %work
 %work = OpLabel
    %x = OpPhi %int %one %entry
         OpSelectionMerge %done None
         OpBranchConditional %cond %then %else
 %then = OpLabel
         OpBranch %done
 %else = OpLabel
         OpStore %out %x
         OpBranch %done
 %done = OpLabel
         OpReturn)");
  for (const std::string& broken : {replaced(original, "OpBranch %work", "OpBranch %done"),
                                    replaced(original, " %else = OpLabel\n         OpStore", "         OpStroe")}) {
    CHECK(fix_all(broken, {}, Safety::Safe).text == broken);
    // Where the slipped branch should lead is for a person to say.
    CHECK(fix_all(broken, {}, Safety::Unsafe).text ==
          (broken.find("OpStroe") == std::string::npos ? broken : original));
  }
}

TEST_CASE("a glslang listing is checked at its own lines, and never fixed") {
  const std::string listing = read_file(SPVFLOW_SOURCE "/tests/fixtures/listing.out");
  CHECK(findings_in(listing) == Containing{"37:16-39:41 warning[dead-after-break] %9 never runs"});
  CHECK(rules_in(listing + listing, Severity::Warning) == "dead-after-break dead-after-break");
  CHECK(findings_in(replaced(listing, "\n", "\r\n")) == findings_in(listing));
  const std::string broken = replaced(listing, "case 1: 14", "case 1: 41");
  CHECK(findings_in(broken) == Containing{"31:48-31:50 error[undefined-id]"});
  CHECK(fix_all(broken, {}, Safety::Unsafe).count == 0);
}

TEST_CASE("fixes keep comments, line endings, the BOM and the bound") {
  const auto numbered = [](const std::string& text) {
    return replaced(replaced(text, "%entry", "%40"), "%next ", "%41 ");
  };
  std::string text = numbered(replaced(loop_example(), "; Version: 1.3", "; Version: 1.3\n; Bound: 42"));
  text = "\xEF\xBB\xBF" + replaced(replaced(text, "%i %one\n", "%i %one ; caf\xE9\n"), "\n", "\r\n");
  const Fixed fixed = fix_all(text, {}, Safety::Safe);
  std::string expected = replaced(text, "Bound: 42", "Bound: 43");
  expected = replaced(expected, "%41 = OpIAdd %int %i %one ", "");
  expected = replaced(expected, "%40 %41 %increment", "%40 %42 %increment");
  expected = replaced(expected, "Private\r\n\r\n", "Private\r\n         %42 = OpUndef %int\r\n\r\n");
  CHECK(fixed.text == expected);
  CHECK(edited(text, fixed.edits) == fixed.text);
}

}  // namespace spvflow::testing
