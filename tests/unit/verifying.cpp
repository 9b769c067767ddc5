// The short cuts in proving fixes give what the long way gives.

#include "rules/engine/verified_fixes.h"

#include "tests/support/growing.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

std::string listed(std::span<const Fix> fixes) {
  std::string text;
  for (const Fix& fix : fixes) {
    text += fmt::format("{} ({}):", fix.title, static_cast<int>(fix.safety));
    for (const Edit& edit : edits_of(fix))
      text += fmt::format(" {}-{} {}", edit.range.begin, edit.range.end, edit.text);
  }
  return text;
}

// A function that nothing calls, so large that any other is worth a slice.
std::string ballast() {
  std::string text = "%ballast = OpFunction %void None %fn\n%ballast_entry = OpLabel\n";
  for (size_t line = 0; line < 200; ++line) text += "OpNop ;" + std::string(100, '.') + "\n";
  return text + "OpReturn\nOpFunctionEnd\n";
}

// How many of its findings had fixes, and were proved without parsing the whole.
size_t compare_slices_with_whole(const std::string& text, const std::string& name) {
  CAPTURE(text);
  const Document document(text, FileHint{name});
  Linter linter(document, settings_for(text));
  size_t sliced = 0;
  for (const Diagnostic& diagnostic : linter.diagnostics()) {
    FixVerifier near(linter, &diagnostic.section());
    FixVerifier whole(linter);
    const std::vector<Fix> fixes = verified_fixes(near, {&diagnostic, 1})[0];
    CHECK(listed(fixes) == listed(verified_fixes(whole, {&diagnostic, 1})[0]));
    sliced += !fixes.empty() && near.bytes_parsed() < whole.bytes_parsed() / 2 ? 1 : 0;
  }
  return sliced;
}

}  // namespace

TEST_CASE("a slice proves the same fixes as the whole file") {
  size_t sliced = 0;
  for (const Fixture& fixture : fixtures()) sliced += compare_slices_with_whole(fixture.module + ballast(), "a.spvasm");
  CHECK(sliced > fixtures().size() / 3);
  for (size_t seed = 0; seed < knob("SPVFLOW_CASES", 10); ++seed) {
    Random random(knob("SPVFLOW_SEED", 0) + seed);
    const std::string module = with_slip(random, random_module(random));
    compare_slices_with_whole(module + ballast(), "a.spvasm");
    compare_slices_with_whole("a(R\"(" + ballast() + ")\");\nb(R\"(" + module + ")\");", "a.cpp");
  }
}

TEST_CASE("a quick fix parses one function, whatever is silenced elsewhere") {
  std::string text = "; spvflow: allow-file(unused-function)\n" + large_module(Layout::Functions, 5000);
  text.insert(text.find("OpSelectionMerge", text.size() / 2), "; ");
  const Document document(text);
  Linter linter(document, {});
  const auto error = std::ranges::find(linter.diagnostics(), Severity::Error, &Diagnostic::severity);
  FixVerifier verifier(linter, &error->section());
  CHECK(listed(verified_fixes(verifier, {error, 1})[0]) == Containing{"Declare a selection"});
  CHECK(verifier.bytes_parsed() < text.size() / 5);
}

TEST_CASE("a fix that only the rest of the module refutes is not offered") {
  const std::string text =
      "; Version: 1.4\n" + replaced(example_module("%entry = OpLabel\nOpStore %othr %one\nOpReturn"),
                                    "%main = ", "%other = OpVariable %private Private\n%main = ");
  compare_slices_with_whole(text + ballast(), "a.spvasm");
}

TEST_CASE("the fixes of a long report are proved in one trial") {
  const std::string text = replaced(large_module(Layout::Functions, 20'000), "OpSelectionMerge", "; OpSelectionMerge");
  const Document document(text);
  Linter linter(document, {});
  FixVerifier verifier(linter);
  const std::vector<std::vector<Fix>> fixes = verified_fixes(verifier, linter.diagnostics());
  CHECK(std::ranges::count(fixes, 1, &std::vector<Fix>::size) == std::ssize(linter.diagnostics()));
  CHECK(verifier.bytes_parsed() < 2 * text.size());
}

TEST_CASE("one run makes hundreds of fixes that insert at one place") {
  constexpr size_t count = 300;
  const std::string variables =
      example_module("%entry = OpLabel\nOpStore %out %one\n" +
                     for_each_index(count, "%v{0} = OpVariable %local Function\n") + "OpReturn");
  const std::string outputs =
      "; With --target-env vulkan1.2\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n"
      "OpEntryPoint Vertex %main \"main\"" +
      for_each_index(count, " %v{0}") +
      "\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%float = OpTypeFloat 32\n"
      "%output = OpTypePointer Output %float\n" +
      for_each_index(count, "%v{0} = OpVariable %output Output\n") +
      "%main = OpFunction %void None %fn\n%entry = OpLabel\nOpReturn\nOpFunctionEnd\n";
  for (const std::string& text : {variables, outputs}) {
    REQUIRE(rules_in(text) != "");
    const Fixed fixed = fix_all(text, settings_for(text), Safety::Unsafe);
    CHECK(!fixed.was_cut_short);
    CHECK(rules_in(fixed.text) == "");
  }
}

TEST_CASE("a report of very many lost merges parses nothing again, and its fixes restore them") {
  const std::string valid = large_module(Layout::Functions, 18'000);
  const std::string text = replaced(valid, "               OpSelectionMerge", "; OpSelectionMerge");
  const Document document(text);
  Linter linter(document, {});
  std::vector<Diagnostic> found = linter.diagnostics();
  std::erase_if(found, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::Error; });
  REQUIRE(found.size() > 500);
  FixVerifier verifier(linter);
  std::vector<Edit> edits;
  for (const std::vector<Fix>& fixes : verified_fixes(verifier, found)) {
    REQUIRE(fixes.size() == 1);
    std::ranges::copy(edits_of(fixes[0]), std::back_inserter(edits));
  }
  CHECK(verifier.bytes_parsed() == 0);
  CHECK(rules_in(edited(text, edits)) == "");
}

}  // namespace spvflow::testing
