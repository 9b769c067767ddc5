#include "rules/engine/structurizing.h"
#include "server/host/files.h"
#include "tests/fuzz/targets.h"
#include "tests/support/harness.h"
#include "tests/support/interpreter.h"

namespace spvflow::testing {

void exercise_structurizer(const std::string& text, Promises /*promises*/) {
  const std::string before = example_module(text);
  const std::string after = structurize(Document(before), {}).fixed.text;
  if (after == before) return;
  if (can_be_run(before) && !computes_the_same(before, after))
    throw Failure("structurizing changed what this computes:\n" + before);
  if (structurize(Document(after), {}).fixed.text != after)
    throw Failure("structurizing again changed more:\n" + before);
}

}  // namespace spvflow::testing
