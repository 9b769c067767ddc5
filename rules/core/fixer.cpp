#include "rules/core/fixer.h"

#include "analysis/base/cancellation.h"

namespace spvflow {

// The budget counts instructions read and bytes written, and is enough for a fix of every line.
Fixer::Fixer(const Document& document)
    : document_(document), budget_(size_t{16} * document.text().size() + 4'000'000) {}

std::vector<Fix> Fixer::fixes_of(const Diagnostic& diagnostic) {
  if (!diagnostic.finding->offer_fixes || is_spent() || is_cancelled()) return {};
  std::vector<Fix> fixes = fixes_in(diagnostic.section(), diagnostic.finding->offer_fixes);
  for (Fix& fix : fixes) {
    for (const Edit& edit : fix.change.edits) spend(1 + edit.text.size());
    if (fix.safety == Safety::ChangesBehaviour) fix.title += " (changes behaviour)";
  }
  return fixes;
}

std::vector<Fix> Fixer::fixes_in(const Section& section, const std::function<void(Fixer&)>& offer_fixes) {
  if (!document_.is_editable()) return {};
  section_ = &section;
  const Module& module = document_.module_of(section);
  editor_ = &editors_.try_emplace(&module, document_, module).first->second;
  offer_fixes(*this);
  for (size_t i = 0; i < fixes_.size(); ++i) fixes_[i].change = patches_[i].finish();
  patches_.clear();
  return std::exchange(fixes_, {});
}

Patch& Fixer::offer(std::string title, Safety safety, Verification verification) {
  fixes_.push_back({std::move(title), safety, verification});
  return patches_.emplace_back(*editor_, function());
}

Patch& Fixer::offer_deletion(std::string title, Safety safety) {
  Patch& patch = offer(std::move(title), safety);
  fixes_.back().deletes_code = true;
  return patch;
}

const Function& Fixer::function() {
  if (function_ && &function_->section() == section_) return *function_;
  structure_.reset();
  return function_.emplace(module(), *section_);
}

const Structure& Fixer::structure() {
  const Function& own = function();
  return structure_ ? *structure_ : structure_.emplace(own);
}

}  // namespace spvflow
