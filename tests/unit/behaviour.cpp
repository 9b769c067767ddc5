// Valid is not enough: each program is run before and after. SPVFLOW_CASES and SPVFLOW_SEED make a longer or another
// run.

#include "rules/engine/structurizing.h"
#include "rules/engine/verified_fixes.h"
#include "tests/support/gotos.h"
#include "tests/support/interpreter.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {
namespace {

void for_each_seed(size_t usual_count, const std::function<void(Random&)>& test) {
  const size_t first = knob("SPVFLOW_SEED", 0);
  for (size_t seed = first; seed < first + knob("SPVFLOW_CASES", usual_count); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    test(random);
  }
}

void check_automatic_fixes(const std::string& text) {
  CAPTURE(text);
  for (const Safety boldest : {Safety::Safe, Safety::Unsafe}) {
    const std::string fixed = fix_all(text, {}, boldest).text;
    CHECK_MESSAGE(computes_the_same(text, fixed), fixed);
  }
  const Document document(text);
  Linter linter(document, {});
  for (const std::vector<Fix>& fixes : verified_fixes(linter, linter.diagnostics()))
    for (const Fix& fix : fixes)
      if (fix.safety != Safety::ChangesBehaviour)
        CHECK_MESSAGE(computes_the_same(text, edited(text, edits_of(fix))), fix.title);
}

}  // namespace

TEST_CASE("the interpreter follows branches and phis, and tells programs apart") {
  const std::string counting = example_module(R"(
%entry = OpLabel
         OpBranch %loop
 %loop = OpLabel
    %i = OpPhi %int %zero %entry %next %loop
         OpStore %out %i
 %next = OpIAdd %int %i %one
 %more = OpSLessThan %bool %next %n
         OpBranchConditional %more %loop %done
 %done = OpLabel
         OpReturn)");
  CHECK(run_program(counting, 3) == Run{{0, 1, 2}});
  CHECK(run_program(counting, 1000).ending == Run::Ending::Endless);
  CHECK(!can_be_run(replaced(counting, "%zero %entry", "")));
  CHECK(!can_be_run(replaced(counting, "OpStore %out %i", "OpUnreachable")));
  CHECK(!computes_the_same(counting, replaced(counting, "%loop %done", "%done %loop")));
  CHECK(!computes_the_same(counting, replaced(counting, "OpReturn", "OpKill")));
  const std::string meaningless = replaced(counting, "OpStore %out %i", "OpUnreachable");
  CHECK(!computes_the_same(meaningless, counting));
  CHECK(!computes_the_same(meaningless, meaningless));
}

TEST_CASE("no fix that the command line may apply changes what a slipped program computes") {
  size_t tried = 0;
  size_t runnable = 0;
  for_each_seed(200, [&](Random& random) {
    ++tried;
    std::string text = random_module(random);
    for (size_t slips = 1 + random.below(3); slips > 0; --slips) text = with_slip(random, text);
    if (!can_be_run(text)) return;
    ++runnable;
    check_automatic_fixes(text);
  });
  CHECK(runnable >= tried / 3);
}

TEST_CASE("nor what a fixture computes") {
  size_t runnable = 0;
  for (const Fixture& fixture : fixtures()) {
    if (!can_be_run(fixture.module)) continue;
    ++runnable;
    check_automatic_fixes(fixture.module);
  }
  CHECK(runnable >= 80);
}

TEST_CASE("--unsafe-fixes makes any graph valid, and keeps what it computes") {
  for_each_seed(60, [](Random& random) {
    const std::string text = goto_module(random, 2 + random.below(10));
    const std::string fixed = fix_all(text, {}, Safety::Unsafe).text;
    INFO(text, fixed);
    CHECK(rules_in(fixed) == "");
    CHECK(computes_the_same(text, fixed));
  });
}

TEST_CASE("structurizing makes any graph valid, keeps what it computes, and then leaves it alone") {
  require_current_tools();
  for_each_seed(200, [](Random& random) {
    const std::string text = goto_module(random, 2 + random.below(random.one_in(8) ? 40 : 12));
    const Structurized made = structurize(Document(text), {});
    INFO(text, made.fixed.text);
    REQUIRE(can_be_run(text));
    CHECK(made.remarks.empty());
    CHECK(complaint_of_tools(made.fixed.text) == "");
    CHECK(computes_the_same(text, made.fixed.text));
    CHECK(structurize(Document(made.fixed.text), {}).fixed.edits.empty());
  });
}

}  // namespace spvflow::testing
