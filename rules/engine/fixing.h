#pragma once

#include "rules/core/fix.h"
#include "rules/engine/linter.h"

namespace spvflow {

struct Fixed {
  std::string text;            // of the file
  size_t count = 0;            // of the findings that were fixed
  std::vector<Edit> edits;     // all passes together, as edits of the original file
  bool was_cut_short = false;  // a bound on the work was reached, so another run may fix more

  // Notes further edits of `text`, and takes what they make of it.
  void add(std::span<const Edit> more, std::string result);
};

// Applies the best fix of every error and warning, again and again until nothing changes. It never applies one that
// changes behaviour, and deletes only code that was surely dead in `document`.
Fixed fix_all(const Document& document, const Settings& settings, Safety boldest);

}  // namespace spvflow
