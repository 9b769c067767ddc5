#pragma once

#include "rules/core/finding.h"
#include "rules/core/fix.h"

namespace spvflow {

// A safe fix rests on no guess. A rule answers for what its fix does to the module; this answers for all that the
// module's text cannot show, such as the version that it will be assembled for and what else reads the file.
class Guesses {
 public:
  explicit Guesses(const Document& document);

  // Only a person knows which side of a merge conflict will stay, so such a file gets no fix at all.
  bool has_conflict() const { return has_conflict_; }
  // Makes a safe fix unsafe if it rests on one, and gives it the reason as its `caveat`.
  void weigh(const Diagnostic& diagnostic, Fix& fix);

 private:
  std::string_view behind(const Diagnostic& diagnostic, const Fix& fix);
  bool replaces_unread_text(const Edit& edit) const;

  const Document& document_;
  bool has_conflict_ = false;
  bool has_other_code_ = false;
  std::optional<bool> is_test_;  // none until it is needed
};

}  // namespace spvflow
