// The fuzz targets and their mutator, without libFuzzer.

#include "tests/fuzz/mutator.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {

TEST_CASE("a mutation changes a valid module, keeps it assembly, and often keeps it valid") {
  constexpr size_t count = 120;
  Random random(knob("SPVFLOW_SEED", 0));
  const std::string module = random_module(random);
  size_t valid = 0;
  for (size_t i = 0; i < count; ++i) {
    const std::string mutant = nearly_valid_mutation(random, module);
    CAPTURE(mutant);
    CHECK(mutant != module);
    const Document document(mutant);
    CHECK(std::ranges::none_of(document.modules()[0]->sections(), &Section::has_faults));
    valid += rules_in(mutant).empty() ? 1 : 0;
  }
  CHECK(valid > count / 4);
  CHECK(valid < 3 * count / 4);
}

TEST_CASE("a text with no instruction is left to the fuzzer's own mutations") {
  Random random(0);
  for (const std::string text : {"", "\n", "\"", "Op", "; SPIR-V\n; SPIR-V\n"})
    CHECK(nearly_valid_mutation(random, text) == text);
}

TEST_CASE("no target breaks a promise on a chain of mutations") {
  Random random(knob("SPVFLOW_SEED", 0));
  const std::vector<Fixture> seeds = fixtures();
  for (const auto& [name, target] : fuzz_targets())
    for (size_t round = 0; round < knob("SPVFLOW_CASES", 4) && target.takes_examples; ++round) {
      std::string text = random.pick(seeds).example;
      for (size_t step = 0; step < 6; ++step) {
        text = nearly_valid_mutation(random, text);
        CAPTURE(text);
        CHECK_NOTHROW(target.exercise(text, Promises::Sample));
      }
    }
}

}  // namespace spvflow::testing
