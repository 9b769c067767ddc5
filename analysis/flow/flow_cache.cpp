#include "analysis/flow/flow_cache.h"

namespace spvflow {

const Function& FlowCache::function(const Section& section) {
  if (const auto [lent, revision] = lent_; lent && revision == document.revision() && &lent->section() == &section)
    return *lent;
  if (std::exchange(serial_, section.serial) != section.serial ||
      (revision_ != document.revision() && function_->follow_local_edits() == Function::Followed::Lost))
    function_.emplace(document.module_of(section), section);
  function_->take_lookups();
  revision_ = document.revision();
  return *function_;
}

Divergence& FlowCache::divergence(const Module& module) {
  if (std::exchange(generation_, document.generation()) != document.generation()) divergences_.clear();
  KeptDivergence& kept = divergences_[&module];
  if (std::exchange(kept.revision, document.revision()) != document.revision() || !kept.divergence.is_whole())
    kept.divergence.refresh(module);
  return kept.divergence;
}

uint64_t FlowCache::functions_traced() const {
  uint64_t count = 0;
  for (const auto& [module, kept] : divergences_) count += kept.divergence.functions_traced();
  return count;
}

}  // namespace spvflow
