#include "rules/core/fixer.h"

namespace spvflow {

// A finding is charged the size of its section, so the budget lets every function have its first few dozen fixes.
Fixer::Fixer(const Document& document) : document_(document), budget_(size_t{2} * document.text().size() + 4'000'000) {}

std::vector<Fix> Fixer::fixes_of(const Diagnostic& diagnostic) {
  if (!diagnostic.finding->offer_fixes || !document_.is_editable() || budget_ == 0) return {};
  section_ = &diagnostic.section();
  const Module& module = document_.module_of(*section_);
  editor_ = &editors_.try_emplace(&module, document_, module).first->second;
  for (const Chunk* chunk : section_->chunks) spend(chunk->size());
  diagnostic.finding->offer_fixes(*this);
  for (size_t i = 0; i < fixes_.size(); ++i) spend(64 * (fixes_[i].change = patches_[i].finish()).edits.size());
  patches_.clear();
  return std::exchange(fixes_, {});
}

Patch& Fixer::offer(std::string title, Safety safety, Proof proof) {
  fixes_.push_back({std::move(title), safety, proof});
  return patches_.emplace_back(*editor_, function());
}

const Function& Fixer::function() {
  if (!function_ || &function_->section() != section_) function_.emplace(module(), *section_);
  return *function_;
}

}  // namespace spvflow
