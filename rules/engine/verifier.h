#pragma once

#include "rules/engine/linter.h"

namespace spvflow {

// Tries edits on a copy of a document, and says which findings go and which come. What the user has silenced counts
// too: a fix must not break a rule merely because it is switched off.
class FixVerifier {
 public:
  // A finding, apart from the document that it was made in.
  struct Mark {
    const Rule* rule;
    Severity severity;
    uint32_t offset;  // in the file
    std::string message;
    const Section* section;
    bool yields_to_structure;
    bool needs_distinct_targets;
    bool is_undefined_id;
  };

  struct Tally {
    size_t new_errors = 0;
    size_t errors = 0;  // old and new, as are the next two
    size_t warnings = 0;
    size_t structural_errors = 0;
  };

  struct Verdict {
    std::vector<std::pair<uint32_t, const Rule*>> gone;  // by place in the file, sorted
    std::unordered_map<const Section*, Tally> tallies;
  };

  // With a `focus`, only that function is of interest, and edits that stay within it are tried on a Slice.
  explicit FixVerifier(Linter& linter, const Section* focus = nullptr);
  FixVerifier(const FixVerifier&) = delete;
  FixVerifier& operator=(const FixVerifier&) = delete;
  ~FixVerifier();

  const Document& document() const { return document_; }
  // Of the document as it stands, or at least of the focus, in text order.
  const std::vector<Mark>& marks();
  bool is_gone(const Diagnostic& diagnostic, const Verdict& verdict) const;

  // Takes edits of the assembly. None if they cannot be written to the file, or the work is cancelled.
  std::optional<Verdict> attempt(const std::vector<Edit>& edits);
  // Of the text that its attempts have parsed.
  size_t bytes_parsed() const { return bytes_parsed_; }

 private:
  struct Nearby;

  Nearby* nearby();
  std::optional<Verdict> attempt_nearby(std::span<const Edit> edits);
  const std::vector<Mark>& all_marks();
  std::vector<Mark> marks_in(const Document& after, std::span<const Edit> in_file);
  Verdict compare_with(const Document& edited, std::span<const Edit> in_file);

  Linter& linter_;
  const Document& document_;
  const Section* focus_;  // none once a slice has proved of no use
  std::unique_ptr<Nearby> nearby_;
  std::optional<std::vector<Mark>> marks_;
  size_t bytes_parsed_ = 0;
};

// A copy of a file after some edits of it, with its findings.
struct Linted {
  Linted(const Document& original, std::span<const Edit> edits, const Settings& settings)
      : document(original.after(edits)), linter(*document, settings), verifier(linter) {}

  std::unique_ptr<Document> document;
  Linter linter;
  FixVerifier verifier;
};

bool fits_after(const Document& document, std::span<const Edit> in_file);

}  // namespace spvflow
