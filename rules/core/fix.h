#pragma once

#include "analysis/rewrite/change.h"

namespace spvflow {

enum class Safety : uint8_t {
  Safe,    // reachable instructions and reconvergence stay as they are
  Unsafe,  // guesses what was meant
};

// What the analysis must say of the edited text before a fix is offered.
enum class Proof : uint8_t {
  None,     // a matter of spelling
  Confirm,  // the finding is gone, and no error is new
  Compare,  // the finding is gone, and no other guess leaves fewer errors; ones it had hidden may come to light
};

struct Fix {
  std::string title;
  Safety safety = Safety::Unsafe;
  Proof proof = Proof::Confirm;
  Change change;
};

inline std::vector<Edit> edits_of(const Fix& fix) { return edits_of(fix.change); }

}  // namespace spvflow
