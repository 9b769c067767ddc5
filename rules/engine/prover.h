#pragma once

#include "rules/engine/linter.h"

namespace spvflow {

// Tries edits on a copy of a document, and says which findings go and which come. What the user has silenced counts
// too: a fix must not break a rule merely because it is switched off.
class Prover {
 public:
  // A finding, apart from the document that it was made in.
  struct Mark {
    const Rule* rule;
    Severity severity;
    uint32_t offset;  // in the file
    std::string message;
    const Section* section;
    bool yields_to_structure;
    bool is_undefined_id;
  };

  struct Tally {
    size_t new_errors = 0;
    size_t errors = 0;  // old and new, as are the next two
    size_t warnings = 0;
    size_t structural_errors = 0;
  };

  struct Verdict {
    std::vector<bool> stays;  // for each of `marks()`
    std::unordered_map<const Section*, Tally> tallies;
  };

  explicit Prover(Linter& linter) : linter_(linter), document_(linter.document()) {}

  const Document& document() const { return document_; }
  // Of the document as it stands, in text order.
  const std::vector<Mark>& marks();
  bool is_gone(const Diagnostic& diagnostic, const Verdict& verdict);

  // Takes edits of the assembly. None if they cannot be written to the file.
  std::optional<Verdict> attempt(std::vector<Edit> edits);

 private:
  std::vector<Mark> marks_after(std::span<const Edit> in_file) const;

  Linter& linter_;
  const Document& document_;
  std::optional<std::vector<Mark>> marks_;
};

}  // namespace spvflow
