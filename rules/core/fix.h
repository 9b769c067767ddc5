#pragma once

#include "analysis/rewrite/change.h"

namespace spvflow {

enum class Safety : uint8_t {
  Safe,              // results and reconvergence stay as they are
  Unsafe,            // guesses what is missing or unreadable, or adds structure; every branch leads to the same work
  ChangesBehaviour,  // alters what a program that could be run does, so only a person may choose it
};

// What the analysis must say of the edited text before a fix is offered.
enum class Verification : uint8_t {
  None,     // a matter of spelling
  Confirm,  // the finding is gone, and no error is new
  Compare,  // the finding is gone, and no other guess leaves fewer errors; ones it had hidden may come to light
};

struct Fix {
  std::string title;
  Safety safety = Safety::Unsafe;
  Verification verification = Verification::Confirm;
  Change change;
  bool deletes_code = false;         // as dead, which a slip elsewhere may make it seem
  bool only_adds_merge = false;      // so its trial on the graph has shown all that it does
  bool is_deferred = false;          // `change` is still to be worked out
  std::string_view caveat;           // why it is unsafe here, if it would be safe elsewhere
  bool suits_every_version = false;  // though its finding holds only in some
};

inline std::vector<Edit> edits_of(const Fix& fix) { return edits_of(fix.change); }

}  // namespace spvflow
