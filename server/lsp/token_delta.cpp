#include "server/lsp/token_delta.h"

#include <algorithm>

namespace spvflow {
namespace {

using Tokens = std::span<const SemanticToken>;

// Where tokens were most likely added or removed: pairing from the front before it, and from the back after it, leaves
// the fewest differences.
size_t place_of_growth(Tokens before, Tokens after) {
  const size_t paired = std::min(before.size(), after.size());
  const Tokens old_tail = before.last(paired);
  const Tokens new_tail = after.last(paired);
  size_t best = 0;
  ptrdiff_t gain = 0;
  ptrdiff_t best_gain = 0;
  for (size_t i = 0; i < paired; ++i) {
    gain += (before[i] == after[i] ? 1 : 0) - (old_tail[i] == new_tail[i] ? 1 : 0);
    if (gain < best_gain) continue;
    best_gain = gain;
    best = i + 1;
  }
  return best;
}

}  // namespace

std::vector<TokenEdit> token_edits(Tokens before, Tokens after) {
  // An edit's own JSON is as long as this many tokens.
  constexpr size_t longest_run_resent = 3;
  std::vector<TokenEdit> edits;
  const auto replace = [&](size_t start, size_t removed, Tokens added) {
    if (edits.empty() || start > edits.back().start + edits.back().removed + longest_run_resent)
      return edits.push_back({start, removed, added});
    TokenEdit& last = edits.back();
    last.removed = start + removed - last.start;
    last.added = {last.added.data(), added.data() + added.size()};
  };
  const size_t paired = std::min(before.size(), after.size());
  const size_t gone = before.size() - paired;
  const size_t come = after.size() - paired;
  const size_t place = place_of_growth(before, after);
  for (size_t i = 0; i < place; ++i)
    if (before[i] != after[i]) replace(i, 1, after.subspan(i, 1));
  if (gone + come > 0) replace(place, gone, after.subspan(place, come));
  for (size_t i = place; i < paired; ++i)
    if (before[i + gone] != after[i + come]) replace(i + gone, 1, after.subspan(i + come, 1));
  return edits;
}

}  // namespace spvflow
