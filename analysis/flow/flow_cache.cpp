#include "analysis/flow/flow_cache.h"

#include "analysis/flow/lockstep/workgroups.h"

namespace spvflow {

const Function& FlowCache::function(const Section& section) {
  if (const Function* current = lent(); current && &current->section() == &section) return *current;
  if (std::exchange(serial_, section.serial) != section.serial ||
      (revision_ != document.revision() && function_->follow_local_edits() == Function::Followed::Lost))
    function_.emplace(document.module_of(section), section);
  function_->take_lookups();
  revision_ = document.revision();
  return *function_;
}

const Function* FlowCache::function_at_hand() const {
  if (const Function* current = lent()) return current;
  return function_ && revision_ == document.revision() ? &*function_ : nullptr;
}

FlowCache::OfModule& FlowCache::kept_of(const Module& module) {
  if (std::exchange(generation_, document.generation()) != document.generation()) modules_.clear();
  return modules_[&module];
}

Divergence& FlowCache::divergence(const Module& module) {
  OfModule& kept = kept_of(module);
  if (std::exchange(kept.divergence_revision, document.revision()) != document.revision() ||
      !kept.divergence.is_whole())
    kept.divergence.refresh(module, function_at_hand());
  return kept.divergence;
}

lockstep::Workgroups& FlowCache::workgroups(const Module& module) {
  OfModule& kept = kept_of(module);
  if (!kept.workgroups) kept.workgroups = std::make_shared<lockstep::Workgroups>(module, lockstep::Purpose::Findings);
  if (std::exchange(kept.workgroups_revision, document.revision()) != document.revision()) kept.workgroups->refresh();
  return *kept.workgroups;
}

uint64_t FlowCache::functions_traced() const {
  uint64_t count = 0;
  for (const auto& [module, kept] : modules_) count += kept.divergence.functions_traced();
  return count;
}

}  // namespace spvflow
