#pragma once

#include <deque>

#include "analysis/rewrite/patch.h"
#include "rules/core/finding.h"
#include "rules/core/fix.h"

namespace spvflow {

// Works out the fixes of findings in one state of a document. A fix is never cached, so it may read the whole module.
class Fixer {
 public:
  explicit Fixer(const Document& document);

  // Unproved, best first. Nothing once the work allowed for one document is spent.
  std::vector<Fix> fixes_of(const Diagnostic& diagnostic);

  // For a finding's `offer_fixes`:
  Patch& offer(std::string title, Safety safety, Proof proof = Proof::Confirm);
  const ChunkedText& text() const { return document_.text(); }
  const Module& module() const { return editor_->module(); }
  // The finding's section.
  const Function& function();
  std::span<const Operand> uses(Id id) { return editor_->uses(id); }
  void spend(size_t instructions) { budget_ -= std::min(budget_, instructions); }

 private:
  const Document& document_;
  const Section* section_ = nullptr;
  std::optional<Function> function_;
  std::map<const Module*, ModuleEditor> editors_;
  ModuleEditor* editor_ = nullptr;
  std::vector<Fix> fixes_;
  std::deque<Patch> patches_;  // one for each of `fixes_`
  size_t budget_;
};

}  // namespace spvflow
