#pragma once

#include <deque>

#include "analysis/blame/structure.h"
#include "analysis/rewrite/patch.h"
#include "rules/core/finding.h"
#include "rules/core/fix.h"

namespace spvflow {

// Works out the fixes of findings in one state of a document. A fix is never cached, so it may read the whole module.
class Fixer {
 public:
  explicit Fixer(const Document& document);

  // Unverified, best first. Nothing once the work allowed for one document is spent.
  std::vector<Fix> fixes_of(const Diagnostic& diagnostic);

  // Whatever `offer_fixes` offers in this section, with no bound on the work.
  std::vector<Fix> fixes_in(const Section& section, const std::function<void(Fixer&)>& offer_fixes);
  bool is_spent() const { return budget_ == 0; }

  // For a finding's `offer_fixes`:
  Patch& offer(std::string title, Safety safety, Verification verification = Verification::Confirm);
  // The command line makes it only if it is safe, and the code is surely dead.
  Patch& offer_deletion(std::string title, Safety safety = Safety::Safe);
  Fix& last_offered() { return fixes_.back(); }
  ModuleEditor& editor() const { return *editor_; }
  const ChunkedText& text() const { return document_.text(); }
  const Module& module() const { return editor_->module(); }
  // The finding's section.
  const Function& function();
  const Structure& structure();
  std::span<const Operand> uses(Id id) { return editor_->uses(id); }
  // An offer that reads more than the instructions that it changes says so here.
  void spend(size_t instructions) { budget_ -= std::min(budget_, instructions); }

 private:
  const Document& document_;
  const Section* section_ = nullptr;
  std::optional<Function> function_;
  std::optional<Structure> structure_;
  std::map<const Module*, ModuleEditor> editors_;
  ModuleEditor* editor_ = nullptr;
  std::vector<Fix> fixes_;
  std::deque<Patch> patches_;  // one for each of `fixes_`
  size_t budget_;
};

}  // namespace spvflow
