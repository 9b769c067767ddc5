#include "tests/fuzz/targets.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

struct Work {
  uint64_t chunks;
  uint64_t sections;
};

class Editing {
 public:
  explicit Editing(const std::string& text) : document(text), linter(document, settings_for(text)) {
    linter.diagnostics();
  }

  // Replaces the first `from` past this share of the text.
  Work replace(double share, std::string_view from, std::string_view to) {
    const std::string text = document.text().whole();
    const auto at =
        static_cast<uint32_t>(text.find(from, static_cast<size_t>(share * static_cast<double>(text.size()))));
    const Work before{document.chunks_lexed(), linter.sections_checked()};
    document.replace({at, at + static_cast<uint32_t>(from.size())}, to);
    CHECK(rendered(linter) == findings_in(document.text().whole()));
    return {document.chunks_lexed() - before.chunks, linter.sections_checked() - before.sections};
  }

  Document document;
  Linter linter;
};

}  // namespace

TEST_CASE("after any run of edits, diagnostics and hovers equal those of a fresh open") {
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", 150); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::string text = random_module(random);
    if (random.one_in(3)) text += random_module(random);
    if (random.one_in(4)) text = replaced(text, "\n", "\r\n");
    REQUIRE_NOTHROW(exercise_edits(text));
  }
  for (const Fixture& fixture : fixtures()) REQUIRE_NOTHROW(exercise_edits(fixture.example));
}

TEST_CASE("the fuzz targets hold on the fixtures") {
  for (const Fixture& fixture : fixtures()) CHECK_NOTHROW(exercise_assembly(fixture.example));
  // A fix that needs an OpUndef, in a function without blocks.
  CHECK_NOTHROW(
      exercise_assembly(replaced(std::string(find_rule("id-from-other-function")->example), "%start = OpLabel", "")));
  CHECK_NOTHROW(exercise_listing(read_file(SPVFLOW_SOURCE "/tests/fixtures/listing.out")));
  CHECK_NOTHROW(exercise_framing(read_file(SPVFLOW_SOURCE "/tests/fuzz/seeds/session.lsp")));
}

TEST_CASE("an edit costs only what depends on it") {
  Editing editing(large_module(Layout::Functions, 5000));
  const size_t sections = editing.document.modules()[0]->sections().size();
  SUBCASE("a branch: its own function") {
    const Work work = editing.replace(0.5, "OpBranch %", "OpBranch %x");
    CHECK(work.chunks == 1);
    CHECK(work.sections == 1);
  }
  SUBCASE("a stray quote: its own function") {
    const Work work = editing.replace(0.5, "OpStore", "OpStore \"");
    CHECK(work.chunks == 1);
    CHECK(work.sections == 1);
    CHECK(editing.linter.diagnostics().size() == 1);
  }
  SUBCASE("a global that nothing uses: the globals") { CHECK(editing.replace(0, "%true =", "%yes =").sections == 1); }
  SUBCASE("a type: all that use it") {
    CHECK(editing.replace(0, "OpTypeInt 32", "OpTypeInt 16").sections == sections - 1);
  }
  SUBCASE("a function's type: its callers too") {
    CHECK(editing.replace(0.5, "OpFunction %void", "OpFunction %int").sections == 2);
  }
  SUBCASE("a capability: everything") { CHECK(editing.replace(0, " Shader", " Kernel").sections == sections); }
}

TEST_CASE("the declarations are checked again only when they or a summary change") {
  Editing editing(large_module(Layout::Functions, 2000));
  const auto runs_after = [&](double share, std::string_view from, std::string_view to) {
    const uint64_t before = editing.linter.declarations_checked();
    editing.replace(share, from, to);
    return editing.linter.declarations_checked() - before;
  };
  CHECK(runs_after(0.5, "OpStore", "OpNop\nOpStore") == 0);
  CHECK(runs_after(0.5, "OpReturn", "OpKill") == 1);
  CHECK(runs_after(0, "LocalSize 1", "LocalSize 0") == 1);
}

TEST_CASE("with any line of a fixture taken out and put back, findings equal those of a fresh open") {
  for (const char* rule : {"vulkan-block-layout", "vulkan-resource", "vulkan-location", "vulkan-recursion",
                           "wrong-stage", "interface-mismatch", "duplicate-type"}) {
    const std::string text = example_of(rule);
    Editing editing(text);
    for (const std::string& line : split(text, '\n')) {
      if (line.empty() || line.starts_with(';')) continue;
      CAPTURE(line);
      editing.replace(0, line + "\n", "; gone\n");
      editing.replace(0, "; gone\n", line + "\n");
    }
  }
}

TEST_CASE("an edit in a giant function parses one neighbourhood") {
  Editing editing(large_module(Layout::Flat, 5000));
  REQUIRE(editing.document.text().count() > 15);
  CHECK(editing.replace(0.5, "OpStore", "OpNop\nOpStore").chunks <= 2);
}

TEST_CASE("typing and deleting names leaves neither ids nor chunks behind") {
  Document document(example_module("%entry = OpLabel\nOpBranch %x\n%x = OpLabel\nOpReturn"));
  const auto at = static_cast<uint32_t>(document.text().whole().find("%x") + 2);
  for (int i = 0; i < 10'000; ++i) {
    const std::string typed = std::to_string(i);
    document.replace({at, at}, typed);
    document.replace({at, at + static_cast<uint32_t>(typed.size())}, "");
  }
  CHECK(document.modules()[0]->ids.size() < 5000);
  CHECK(document.text().count() == 2);
}

}  // namespace spvflow::testing
