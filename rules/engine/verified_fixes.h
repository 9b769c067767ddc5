#pragma once

#include "rules/core/fixer.h"
#include "rules/engine/verifier.h"

namespace spvflow {

enum class Wanted : uint8_t {
  All,
  AllButLargeEdits,  // structurizing is listed by its title alone, as `is_deferred`
  BestAutomatic,     // only the first, and none that changes behaviour
};

// The fixes, best first, of each of `diagnostics` that is at least as severe as `least`. A fix is tried on a copy of
// the text first, as its Verification asks. The work is bounded: in a file with very many findings, later ones may get
// no fixes until earlier ones are mended.
std::vector<std::vector<Fix>> verified_fixes(Linter& linter, std::span<const Diagnostic> diagnostics,
                                             Severity least = Severity::Hint, Wanted wanted = Wanted::All);
std::vector<std::vector<Fix>> verified_fixes(FixVerifier& verifier, std::span<const Diagnostic> diagnostics,
                                             Severity least = Severity::Hint, Wanted wanted = Wanted::All);

// Only the findings' own fixes, without structurizing. `was_cut_short` is set if a bound was reached.
std::vector<std::vector<Fix>> verified_small_fixes(FixVerifier& verifier, Fixer& fixer,
                                                   std::span<const Diagnostic> diagnostics, Severity least,
                                                   Wanted wanted, bool& was_cut_short);

}  // namespace spvflow
