#pragma once

#include "rules/core/fix.h"
#include "rules/engine/linter.h"

namespace spvflow {

// The fixes, best first, of each of `wanted` that is at least as severe as `least`. A fix is tried on a
// copy of the text first, as its Proof asks. The work is bounded: in a file with very many findings, later ones may
// get no fixes until earlier ones are mended.
std::vector<std::vector<Fix>> proved_fixes(Linter& linter, std::span<const Diagnostic> wanted,
                                           Severity least = Severity::Hint);

struct Fixed {
  std::string text;
  size_t count = 0;
  std::vector<Edit> edits;  // all passes together, as edits of the original text
};

// Applies the best fix of every error and warning, again and again until nothing changes.
Fixed fix_all(std::string text, const Settings& settings, Safety boldest);

}  // namespace spvflow
