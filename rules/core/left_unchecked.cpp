#include "rules/core/left_unchecked.h"

namespace spvflow {

const Rule rule::left_unchecked{
    "left-unchecked", Severity::Warning, "A check that stopped at a bound on its work.",
    "The message says what was not checked, and why; spirv-val may still refuse the module. It is only a hint where a "
    "lint stopped, or in a template.",
    ""};

}  // namespace spvflow
