// libFuzzer's entries. SPVFLOW_FUZZ_TARGET chooses the target; `./dev fuzz` sets it.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/mutator.h"
#include "tests/fuzz/targets.h"

namespace {

const spvflow::testing::FuzzTarget& chosen_target() {
  static const char* const name = std::getenv("SPVFLOW_FUZZ_TARGET");
  static const spvflow::testing::FuzzTarget& target = spvflow::testing::fuzz_targets().at(name ? name : "assembly");
  return target;
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen_target().exercise(std::string(data, data + size), spvflow::testing::Promises::Sample);
  return 0;
}

// Half of the changes stay libFuzzer's own, which are what the lexer and the readers need.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  spvflow::testing::Random random(seed);
  if (chosen_target().takes_examples && random.one_in(2)) {
    const std::string before(data, data + size);
    if (const std::string after = nearly_valid_mutation(random, before); after != before && after.size() <= max_size)
      return static_cast<size_t>(std::ranges::copy(after, data).out - data);
  }
  return LLVMFuzzerMutate(data, size, max_size);
}
